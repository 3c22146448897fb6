#!/usr/bin/env node
// Runs Dalgona as `java`, on the library package that the project itself depends on, if it has one.
"use strict";

const { existsSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join, sep } = require("node:path");

const manifest = join(__dirname.split(`${sep}node_modules${sep}`)[0], "package.json");
if (!process.env.DALGONA_JAVA_HOME && existsSync(manifest)) {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(manifest, "utf8").replace(/^\uFEFF/, ""));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  const latest = names
    .filter((name) => /^dalgona-library-\d+$/.test(name))
    .sort()
    .at(-1);
  if (latest) process.env.DALGONA_JAVA_HOME = createRequire(manifest)(latest);
}

process.argv.splice(2, 0, "java");
require(join(require.resolve("dalgona/package.json"), "../bin/dalgona"));
