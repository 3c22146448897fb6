import { expect, test } from "vitest";
import { run } from "../support/processes.js";

const REPORT = `
  const vm = require("node:vm");
  vm.Script = class extends vm.Script {
    constructor(...args) {
      super(...args);
      console.log(this.cachedDataRejected);
      process.exit();
    }
  };
  require("./bin/dalgona");`;

test("V8 accepts the code cache that the build has written", async () => {
  expect(await run(process.execPath, ["-e", REPORT], { env: { DALGONA_DEBUG: "" } })).toEqual({
    status: 0,
    stdout: "false\n",
    stderr: "",
  });
});
