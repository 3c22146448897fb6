// For `node --require`: koffi seems not to be installed. With `TELL_OF_KOFFI` set, asking for it is also reported.
const Module = require("node:module");
const process = require("node:process");

const load = Module._load;
Module._load = (name, ...rest) => {
  if (name === "koffi" && process.env.TELL_OF_KOFFI) require("node:fs").writeSync(2, "koffi was asked for\n");
  return load(name === "koffi" ? "absent-package" : name, ...rest);
};
