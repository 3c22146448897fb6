// Loads the bundle with V8's code cache, which spares each start the parsing and compiling of the VM's own source.
// The command, the API and the sandbox's worker all begin here.
"use strict";

const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { Script } = require("node:vm");

const bundle = join(__dirname, "../dist/dalgona.cjs");

if (!existsSync(bundle)) {
  module.exports = null;
} else if (process.env.DALGONA_DEBUG) {
  process.setSourceMapsEnabled(true);
  Error.stackTraceLimit = 50;
  module.exports = require(bundle);
} else {
  const source = readFileSync(bundle, "latin1");
  // V8 refuses another V8's cache, but of the source it checks only the length. So the bundle's first line names its cache.
  // Nor does it refuse one from another system, on which it then crashes.
  const name = `${process.platform}-${process.arch}-${source.slice("// ".length, source.indexOf("\n"))}`;
  const cache = join(bundle, "..", name);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(`(function (module, require, __filename, __dirname) {${source}\n})`, {
    filename: bundle,
    cachedData,
  });
  // For the build.
  const newCache = process.env.DALGONA_WRITE_CODE_CACHE;
  if (newCache) process.on("exit", () => writeFileSync(newCache, script.createCachedData()));
  script.runInThisContext()(module, require, bundle, dirname(bundle));
}
