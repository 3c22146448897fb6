// Each runs in a process of its own, against the built package.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, run } from "../support/processes.js";

const node = (...args: string[]) => run(process.execPath, args);
const script = (code: string) => node("--input-type=module", "--eval", code);
const printed = (lines: string[]) => ({ status: 0, stdout: lines.map((line) => `${line}\n`).join(""), stderr: "" });

describe.concurrent("the built API", () => {
  const snippets = [...readFileSync(join(ROOT, "docs/api.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms)];

  test.each(snippets.map(([, code]) => code))(
    "snippet %# of docs/api.md prints what its comments say",
    async (code) => {
      const comments = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, comment]) => comment);
      expect(await script(code)).toEqual(printed(comments));
    },
  );

  test("the library call example", async () => {
    expect(await node("examples/library-call/library-call.js")).toEqual(
      printed([
        "0.1 + 0.2 = 0.3",
        "SHA-1 of abc = a9993e364706816aba3e25717850c26c9cd0d89d",
        "20! = 2432902008176640000",
      ]),
    );
  });

  test("a VM keeps the process alive for an asynchronous call, and not for a waiting thread", async () => {
    const code = `
      import { createJvm } from "dalgona";
      for (const host of ["sandbox", "node"]) {
        const jvm = await createJvm({ host });
        new (jvm.type("java.util.Timer"))();
        await jvm.async(jvm.type("java.lang.Thread")).sleep(50);
        console.log(host, process.listenerCount("SIGINT"));
      }`;
    expect(await script(code)).toEqual(printed(["sandbox 0", "node 0"]));
  });
});
