import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { build, createServer } from "vite";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import type * as Api from "../../src/api/browser/index.js";
import { expectChart } from "../graphics/chart.js";
import { compile, dalgona, hotSpot, ROOT } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { launchChromium } from "./chromium.js";
import { launchFirefox } from "./firefox.js";
import { StaticHost } from "./static-host.js";

/** Within a page. */
declare const api: typeof Api, jvm: Api.Jvm, weak: Api.JavaObject;

const IS_FIREFOX = process.env.MODE === "firefox";
const MB = 1_000_000;
const HELLO = readFileSync(join(ROOT, "examples/Hello.java"), "utf8");

const scratch = scratchFolder({
  "site/blank.html": `<script type="module">import * as api from "./dalgona/dalgona.js"; window.api = api;</script>`,
  "foreign/manifest.json": '{ "name": "An application" }',
  "vite/index.html": '<script type="module" src="/main.js"></script>',
  "vite/main.js": `import { runJava } from "dalgona";
    runJava({ jar: "/hello.jar" }).then(({ stdout }) => stdout, String).then((text) => (document.body.innerHTML = "<p>" + text));`,
});
const site = join(scratch, "site");
const host = new StaticHost(site);
let browser: Browser;
/** Its cache fills as the tests go. */
let page: Page;

async function makeJar(name: string, source: string, mainClass: string): Promise<void> {
  const classes = join(scratch, name);
  await compile(classes, [source]);
  expect((await hotSpot("jar", ["cfe", join(site, name), mainClass, "-C", classes, "."])).status).toBe(0);
}

/** It has caches of its own. */
async function newPage(url = `${host.url}blank.html`): Promise<Page> {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(url);
  return page;
}

function run(options: Omit<Api.RunOptions, "folders">, where = page) {
  return where.evaluate(
    (options) =>
      api.runJava(options).then(
        ({ exitCode, stdout, stderr }) => ({ exitCode, stdout, stderr }),
        ({ name, code, message, stdout }: Api.DalgonaError) => ({ name, code, message, stdout }),
      ),
    options,
  );
}

const guest = (what: string, options?: Api.RunOptions) => run({ jar: "guest.jar", args: [what], ...options });
const printed = (stdout: string) => ({ exitCode: 0, stdout, stderr: "" });

beforeAll(async () => {
  cpSync(join(ROOT, "examples/web-page"), site, { recursive: true });
  const [assets] = await Promise.all([
    dalgona(["web-assets", join(site, "dalgona")], { timeoutMs: 500_000 }),
    makeJar("hello.jar", "examples/Hello.java", "Hello"),
    makeJar("chart.jar", "examples/Chart.java", "Chart"),
    makeJar("guest.jar", "test/browser/Guest.java", "Guest"),
    host.start(),
  ]);
  expect(assets).toMatchObject({ status: 0, stderr: "" });
  browser = await (IS_FIREFOX ? launchFirefox() : launchChromium());
  page = await newPage();
});

afterAll(async () => {
  host.stop();
  await browser?.close();
});

beforeEach(() => host.reset());

describe("the class library", () => {
  test.for([
    { most: 3.3, sendsBrotli: false },
    { most: 2, sendsBrotli: true },
  ])(
    "hello world transfers at most $most MB, with progress, and no piece a second time",
    async ({ most, sendsBrotli }, { annotate }) => {
      host.sendsBrotli = sendsBrotli;
      const page = await newPage();
      const hello = () =>
        page.evaluate(async () => {
          const events: Api.Progress[] = [];
          const started = performance.now();
          const { stdout } = await api.runJava({ jar: "hello.jar", onProgress: (event) => events.push(event) });
          return { stdout, events, isIsolated: crossOriginIsolated, ms: performance.now() - started };
        });
      const { stdout, events, isIsolated } = await hello();
      expect({ stdout, isIsolated }).toEqual({ stdout: "Hello, world!\n", isIsolated: false });
      await annotate(`${host.sentBytes} bytes in ${host.requests.length} requests`);
      expect(host.sentBytes).toBeLessThanOrEqual(most * MB);
      const loaded = events.map(({ loadedBytes }) => loadedBytes);
      expect(loaded.length).toBeGreaterThan(5);
      expect(loaded).toEqual(loaded.toSorted((a, b) => a - b));
      const { totalBytes } = events.at(-1)!;
      expect(events.at(-1)).toEqual({ loadedBytes: totalBytes, downloadedBytes: totalBytes, totalBytes });

      await page.reload();
      host.reset();
      const second = await hello();
      await annotate(`${second.ms.toFixed()} ms on the second visit`);
      expect(second.events.at(-1)).toEqual({ loadedBytes: totalBytes, downloadedBytes: 0, totalBytes });
      const kept = await page.evaluate(async () =>
        (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url),
      );
      expect(kept.filter((url) => url.includes("/made?"))).toHaveLength(1);
      expect(host.requests.filter((path) => path.endsWith(".bin"))).toEqual([]);
      await page.close();
    },
  );

  test("compiling and running hello world transfers at most 12 MB", async ({ annotate }) => {
    await page.reload();
    expect(await run({ source: HELLO })).toEqual(printed("Hello, world!\n"));
    await annotate(`${host.sentBytes} bytes in ${host.requests.length} requests`);
    expect(host.sentBytes).toBeLessThanOrEqual(12 * MB);
    const started = performance.now();
    expect(await run({ source: HELLO })).toEqual(printed("Hello, world!\n"));
    await annotate(`${(performance.now() - started).toFixed()} ms on the second visit`);
  });

  test("a checkpoint starts a copy in another worker", async () => {
    const model = await page.evaluate(async () => {
      const first = await api.createJvm();
      await (await first.type("java.lang.System")).setProperty("model", "loaded");
      const copy = await api.createJvm({ checkpoint: await first.checkpoint() });
      const value: unknown = await (await copy.type("java.lang.System")).getProperty("model");
      for (const each of [first, copy]) each.dispose();
      return value;
    });
    expect(model).toBe("loaded");
  });

  test("other parts come on demand, once, and a failure names the piece", async () => {
    host.broken = /block/;
    expect(await guest("zones")).toMatchObject({ message: expect.stringMatching(/block-\d+\.bin: HTTP status 503/) });
    for (const isCached of [false, true]) {
      host.reset();
      expect(await guest("zones")).toEqual(printed("1970-01-01T09:00+09:00[Asia/Seoul]\n"));
      expect(host.requests.some((path) => path.endsWith(".bin"))).toBe(!isCached);
    }
  });
});

describe("runJava", () => {
  test("has files, streams, properties and an exit code", async () => {
    const outcome = await page.evaluate(async () => {
      let streamed = "";
      const { files, ...result } = await api.runJava({
        ...{ mainClass: "Guest", classPath: ["guest.jar"], args: ["copy"], properties: { greeting: "hi" } },
        ...{ files: { "in.txt": "sugar" }, stdin: "달고나", onStdout: (text) => (streamed += text) },
      });
      return { ...result, streamed, written: new TextDecoder().decode(files["out.txt"]) };
    });
    expect(outcome).toEqual({ exitCode: 3, stdout: "", stderr: "hi", streamed: "달고나", written: "SUGAR" });
  });

  test("a running program has web streams, the user's files, and options", async () => {
    const outcome = await page.evaluate(async () => {
      const folder = await navigator.storage.getDirectory();
      const writable = await (await folder.getFileHandle("guest.jar", { create: true })).createWritable();
      await (await fetch("guest.jar")).body!.pipeTo(writable);
      const folders = { "/lib": folder, "in.txt": new File(["sugar"], "a") };
      const java = api.startJava({ jar: "/lib/guest.jar", args: ["copy"], jvmOptions: ["-Dgreeting=hi"], folders });
      const [, { size }, { exitCode, stderr, files }] = await Promise.all([
        new Blob([new Uint8Array(3e6)]).stream().pipeTo(java.stdin),
        new Response(java.stdout).blob(),
        java.wait(),
      ]);
      const endless = api.startJava({ jar: "guest.jar", args: ["forever"] });
      await endless.stdout.getReader().read();
      await endless[Symbol.asyncDispose]();
      return [size, exitCode, stderr, new TextDecoder().decode(files["out.txt"]), (await endless.wait()).exitCode];
    });
    expect(outcome).toEqual([3e6, 3, "hi", "SUGAR", 143]);
  });

  test("threads that spin are pre-empted", async () => {
    expect(await guest("threads")).toEqual(printed("true 40\n"));
  });

  test("the collector makes room for 200 MB in 16", async () => {
    expect(await guest("garbage", { maxHeap: "16m" })).toEqual(printed("199000 true\n"));
  });

  test("the JIT compiles", async () => {
    expect(await guest("loop")).toEqual(printed("899999997 true\n"));
  });

  test("endless recursion is Java's error, not the worker's", async () => {
    expect(await guest("recursion")).toEqual(printed("overflow\n"));
  });

  test("a time-out and an abort end the worker", async () => {
    expect(await guest("forever", { timeoutMs: 300 })).toMatchObject({ name: "DalgonaError", code: "TIMEOUT" });
    const error = await page.evaluate(() => {
      const controller = new AbortController();
      const options = { jar: "guest.jar", args: ["forever"], signal: controller.signal };
      return api
        .runJava({ ...options, onStdout: () => controller.abort() })
        .catch(({ code }: Api.DalgonaError) => code);
    });
    expect(error).toBe("ABORTED");
    await expect.poll(() => page.workers(), { timeout: 30_000 }).toEqual([]);
  });

  test.for<[Api.RunOptions, RegExp]>([
    [{ jar: "none.jar" }, /Cannot find the jar none\.jar/],
    [{ jar: "hello.jar", assets: "elsewhere" }, /elsewhere\/manifest\.json.*npx dalgona web-assets/],
    [{ jar: "hello.jar", assets: 1 as never }, /"assets" must be a string or a URL/],
    [{ jar: "hello.jar", maxHeap: "much" }, /"maxHeap" must be/],
    [{ jar: "hello.jar", host: "node" }, /only in Node/],
    [{ mainClass: "Hello", classPath: ["lib/*"] }, /lib\/\*.*cannot be listed/],
  ])("refuses %j", async ([options, message]) => {
    expect(await run(options)).toMatchObject({ message: expect.stringMatching(message) });
  });
});

describe("createJvm", () => {
  beforeAll(() =>
    page.evaluate(async () => {
      const natives = { "Guest.twice": (value: bigint) => 2n * value };
      Object.assign(window, { jvm: await api.createJvm({ classPath: ["guest.jar"], natives }) });
    }),
  );

  test("calls methods, with a function as a lambda, and iterates", async () => {
    const items = await page.evaluate(async () => {
      const list = await new (await jvm.type("java.util.ArrayList"))();
      await list.add("b");
      await list.add("a");
      await list.sort((x, y) => x.localeCompare(y));
      const items = [];
      for await (const item of list) items.push(item);
      return items;
    });
    expect(items).toEqual(["a", "b"]);
  });

  test("has longs, typed arrays, fields, native methods, interfaces, identity and files", async () => {
    const outcome = await page.evaluate(async () => {
      const [Guest, Arrays, Long, Thread, Objects, Files, Path] = await Promise.all(
        ["Guest", "java.util.Arrays", "java.lang.Long", "java.lang.Thread", "java.util.Objects"]
          .concat("java.nio.file.Files", "java.nio.file.Path")
          .map((name) => jvm.type(name)),
      );
      const numbers = Int32Array.of(3, 1, 2);
      await Arrays.sort(numbers);
      await jvm.set(Guest, "level", 7);
      let runs = 0;
      const thread = await new Thread({ run: () => runs++ });
      await thread.start();
      await thread.join();
      await jvm.writeFile("a.txt", "sugar");
      await Files.copy(await Path.of("a.txt"), await Path.of("b.txt"));
      return {
        numbers: [...numbers],
        longs: [await Long.MAX_VALUE, await Guest.twice(2n ** 60n + 1n)].map(String),
        level: await (Guest.level as unknown),
        runs,
        isSame: (await Objects.requireNonNull(thread)) === thread,
        copy: new TextDecoder().decode((await jvm.readFiles())["b.txt"]),
      };
    });
    const longs = ["9223372036854775807", "2305843009213693954"];
    expect(outcome).toEqual({ numbers: [1, 2, 3], longs, level: 7, runs: 1, isSame: true, copy: "sugar" });
  });

  test("copies collections, dates and promises, and closes what is disposed of", async () => {
    const outcome = await page.evaluate(async () => {
      const later = Promise.resolve(new Set([1]));
      const map = await new (await jvm.type("java.util.TreeMap"))({ b: [new Date(5)], a: new Map([[1, later]]) });
      const { a, b } = await jvm.toJs(map, { objects: true });
      const reader = await new (await jvm.type("java.io.StringReader"))("");
      const buffered = await new (await jvm.type("java.io.BufferedReader"))(reader);
      await buffered[Symbol.asyncDispose]();
      const other = await api.createJvm();
      await other.close();
      const failures = [reader.read(), other.type("int")].map((call) => call.catch(({ message }) => message));
      return [[...(await a.get(1))], b[0].getTime(), ...(await Promise.all(failures))];
    });
    expect(outcome).toEqual([[1], 5, "java.io.IOException: Stream closed", "The VM has been disposed of"]);
  });

  test("errors cross in both directions", async () => {
    const outcome = await page.evaluate(async () => {
      const [Integer, Optional] = [await jvm.type("java.lang.Integer"), await jvm.type("java.util.Optional")];
      const java = await Integer.parseInt("x").catch((error) => error);
      const mine = new RangeError("mine");
      const back = await (await Optional.of("a")).map(() => Promise.reject(mine)).catch((error: unknown) => error);
      return {
        java: [java instanceof api.JavaException, java.className, await java.throwable.getMessage()],
        hasTrace: java.stack.includes("java.lang.Integer.parseInt"),
        isMine: back === mine,
        missing: await jvm.type("no.Such").catch(({ code }) => code),
        unfit: await Integer.parseInt(true).catch(({ name }) => name),
      };
    });
    const java = [true, "java.lang.NumberFormatException", 'For input string: "x"'];
    expect(outcome).toEqual({ java, hasTrace: true, isMine: true, missing: "NOT_FOUND", unfit: "TypeError" });
  });

  // Firefox gives a page no way to ask for a collection.
  test.skipIf(IS_FIREFOX)("an object that the page drops is collected", async () => {
    await page.evaluate(async () => {
      const object = await new (await jvm.type("java.lang.Object"))();
      Object.assign(window, { weak: await new (await jvm.type("java.lang.ref.WeakReference"))(object) });
    });
    const isCleared = async () => {
      await page.evaluate("gc()");
      for (const worker of page.workers()) await worker.evaluate("gc()");
      return page.evaluate(async () => {
        await (await jvm.type("java.lang.System")).gc();
        return weak.refersTo(null);
      });
    };
    await expect.poll(isCleared, { timeout: 60_000 }).toBe(true);
  });

  test("dispose fails the calls in progress, and ends the worker", async () => {
    const codes = await page.evaluate(async () => {
      const Guest = await jvm.type("Guest");
      const running = Guest.main(["forever"]);
      jvm.dispose();
      return Promise.all([running, Guest.twice(1n)].map((call) => call.catch(({ code }) => code)));
    });
    expect(codes).toEqual(["DISPOSED", "DISPOSED"]);
    await expect.poll(() => page.workers(), { timeout: 30_000 }).toEqual([]);
  });
});

test.skipIf(IS_FIREFOX)(
  "an engine that grants only 2 GiB runs programs, and refuses a heap that does not fit",
  async () => {
    const small = await launchChromium(`--wasm-max-mem-pages=${2 ** 15}`);
    onTestFinished(() => small.close());
    const page = await small.newPage();
    await page.goto(`${host.url}blank.html`);
    await expect(page.evaluate(() => new WebAssembly.Memory({ initial: 2 ** 15 + 1 }))).rejects.toThrow("RangeError");
    expect(await run({ source: HELLO, maxHeap: "640m" }, page)).toEqual(printed("Hello, world!\n"));
    expect(await run({ jar: "hello.jar", maxHeap: "1g" }, page)).toMatchObject({
      message: expect.stringContaining("only 2 GiB"),
    });
  },
);

test("the example page compiles and runs its program", async () => {
  const example = await newPage(host.url);
  await example.click("#run");
  await example.waitForSelector("#run:enabled");
  expect(await example.textContent("#output")).toMatch(/^Hello from Java \d+!\n$/);
  expect(await example.textContent("#status")).toBe("Exit code 0");
  expect(await example.getAttribute("#progress", "value")).toBe("1");
  await example.close();
});

describe("dalgona web-assets", () => {
  test("writes the licences, and leaves a current folder alone", async () => {
    const assets = join(site, "dalgona");
    const [folder] = readdirSync(assets).filter((name) => !name.includes("."));
    expect(readFileSync(join(assets, folder, "NOTICES.txt"), "utf8")).toContain("Classpath Exception");
    expect(readdirSync(join(assets, folder, "legal"))).toContain("java.base");
    expect(await dalgona(["web-assets", assets])).toMatchObject({ status: 0, stdout: `${assets} is up to date\n` });
  });

  test("wants one folder, and keeps another program's manifest", async () => {
    expect(await dalgona(["web-assets"])).toMatchObject({ status: 1, stderr: "Usage: dalgona web-assets <folder>\n" });
    const { status, stderr } = await dalgona(["web-assets", join(scratch, "foreign")]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("manifest.json is not Dalgona's")]);
  });
});

describe("Vite", () => {
  const root = join(scratch, "vite");
  const config = { root, configFile: false, logLevel: "warn" } as const;

  beforeAll(() => {
    // A copy, since Vite treats a linked package as the project's own source.
    const installed = join(root, "node_modules/dalgona");
    cpSync(join(ROOT, "dist/browser"), join(installed, "dist/browser"), { recursive: true });
    cpSync(join(ROOT, "package.json"), join(installed, "package.json"));
    writeFileSync(join(root, "package.json"), '{ "type": "module" }');
    mkdirSync(join(root, "public"));
    renameSync(join(site, "dalgona"), join(root, "public/dalgona"));
    symlinkSync(join(root, "public/dalgona"), join(site, "dalgona"));
    cpSync(join(site, "hello.jar"), join(root, "public/hello.jar"));
  });

  async function expectHello(url: string): Promise<void> {
    const page = await newPage(url);
    expect(await page.textContent("p")).toBe("Hello, world!\n");
    await page.close();
  }

  test("its development server", async () => {
    const server = await createServer({ ...config, server: { host: "127.0.0.1", port: 0, watch: null } });
    await server.listen();
    await expectHello(server.resolvedUrls!.local[0]).finally(() => server.close());
  });

  test("its build", async () => {
    await build(config);
    const built = new StaticHost(join(root, "dist"));
    await built.start();
    await expectHello(built.url).finally(() => built.stop());
  });
});

test("a program draws a chart with text", async () => {
  const png = await page.evaluate(async () => [...(await api.runJava({ jar: "chart.jar" })).files["chart.png"]]);
  expectChart(Buffer.from(png));
});
