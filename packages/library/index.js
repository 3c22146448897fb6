// The folder of the class library for this system.
"use strict";

const holder = `dalgona-library-$RELEASE-${process.platform === "win32" ? "windows" : "linux"}`;
module.exports = require("node:path").join(require.resolve(`${holder}/package.json`), "../library");
