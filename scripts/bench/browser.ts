import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type * as Api from "../../src/api/browser/index.js";
import { launchChromium } from "../../test/browser/chromium.js";
import { StaticHost } from "../../test/browser/static-host.js";
import { median, run, scratch } from "./measure.js";
import { DALGONA, ROOT } from "./suites.js";

/** Within the page. */
declare const api: typeof Api;

const VISITS = 9;

/** From the call of `runJava` in Chromium to its result, in milliseconds. The host is on loopback. */
export async function* measureBrowser(): AsyncGenerator<[what: string, ms: number]> {
  const site = join(scratch, "site");
  mkdirSync(site);
  writeFileSync(
    join(site, "blank.html"),
    '<script type="module">import * as api from "./dalgona/dalgona.js"; window.api = api;</script>',
  );
  run(DALGONA, ["web-assets", join(site, "dalgona")]);
  run(DALGONA, ["jar", "cfe", join(site, "hello.jar"), "Hello", "-C", scratch, "Hello.class"]);
  const programs = {
    "hello world": { jar: "hello.jar" },
    "compiling and running": { source: readFileSync(join(ROOT, "examples/Hello.java"), "utf8") },
  };
  const host = new StaticHost(site);
  const [browser] = await Promise.all([launchChromium(), host.start()]);
  try {
    for (const [what, options] of Object.entries(programs)) {
      const page = await browser.newPage();
      const times = [];
      for (let visit = 0; visit <= VISITS; visit++) {
        await page.goto(`${host.url}blank.html`);
        times.push(
          await page.evaluate(async (given) => {
            const started = performance.now();
            const { exitCode, stderr } = await api.runJava(given);
            if (exitCode !== 0) throw new Error(stderr);
            return performance.now() - started;
          }, options),
        );
      }
      yield [`${what}, first visit`, times[0]];
      yield [`${what}, later visit`, median(times.slice(1))];
      await page.close();
    }
  } finally {
    host.stop();
    await browser.close();
  }
}
