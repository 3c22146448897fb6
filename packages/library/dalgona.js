#!/usr/bin/env node
// The command `dalgona`, on this package's class library.
"use strict";

process.env.DALGONA_JAVA_HOME = require("./index.js");
require(require("node:path").join(require.resolve("dalgona/package.json"), "../bin/dalgona"));
