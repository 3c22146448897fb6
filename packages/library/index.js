// The folder of this package's class library.
"use strict";

module.exports = require("node:path").join(__dirname, "library");
