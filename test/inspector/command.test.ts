// `dalgona inspect`: what its server gives out, and what it refuses.
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { spawn } from "node:child_process";
import { delimiter, join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { SizingPolicy } from "../../src/heap/sizing.js";
import { DEFAULT_SETTINGS, GIVEN_CLASSES } from "../../src/inspector/project.js";
import { snapshotName } from "../../src/inspector/site.js";
import { decodeSnapshot } from "../../src/vm/snapshot/snapshot.js";
import { compile, dalgona, ROOT } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { serveInspector } from "./server.js";

const folder = scratchFolder({
  "첫 폴더/Main.java":
    "package app;\r\nclass Main { public static void main(String[] args) {} }\r\nclass Helper {}\r\n",
  "Other.java": "class Other {}",
  "secret.txt": "open sesame",
  "out/secret.txt": "open sesame",
  "out/.env": "open sesame",
  "Binary.java": "\0\0\0",
  "Fake.class": "not a class",
  "fake.jar": "not a jar",
  "bin/xdg-open": '#!/bin/sh\nprintf %s "$1" > "$0.tmp" && mv "$0.tmp" "$0.url"\n',
});

beforeAll(() => compile(join(folder, "out"), [join(folder, "첫 폴더/Main.java")]));

async function serve(...args: string[]): Promise<string> {
  const { url, stop } = await serveInspector(args, folder);
  onTestFinished(stop);
  return url;
}

/** Unlike `fetch`, this sends the path and the Host header as they are given. */
function statusOf(url: string, path: string, host = new URL(url).host): Promise<number | undefined> {
  const { hostname, port } = new URL(url);
  return new Promise((resolve, reject) =>
    get({ hostname, port, path, headers: { host } }, (response) => resolve(response.resume().statusCode)).on(
      "error",
      reject,
    ),
  );
}

const givenAt = async (url: string) => (await fetch(`${url}given.json`)).json();

test("it serves on loopback, and needs its token and its own Host", async () => {
  const url = await serve("첫 폴더/Main.java");
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const root = new URL(url).pathname;
  expect([await statusOf(url, root), await statusOf(url, `${root}given/0`)]).toEqual([200, 200]);
  for (const path of ["/", "/given/0", `/${"0".repeat(32)}/given/0`, root.slice(0, 10)])
    expect(await statusOf(url, path), path).toBe(403);
  expect(await statusOf(url, root, "elsewhere.example")).toBe(403);
  for (const path of [
    "secret.txt",
    "../secret.txt",
    "given/../../secret.txt",
    "given/1",
    "%2e%2e/package.json",
    "__proto__",
  ])
    expect(await statusOf(url, root + path), path).toBe(404);
  expect((await fetch(url, { method: "POST" })).status).toBe(405);
});

test("it serves a snapshot and the classes of the sources, so that the page need make neither", async () => {
  const url = await serve("Other.java");
  const { youngReservation } = new SizingPolicy({ maxSize: DEFAULT_SETTINGS.maxHeapSize });
  const name = snapshotName({
    layer: { main: null, added: [] },
    systemAssertions: false,
    previewEnabled: false,
    youngReservation,
  });
  const snapshot = await fetch(url + name);
  // Only the library that comes with Dalgona is sure to have one.
  if (!process.env.DALGONA_JAVA_HOME)
    expect(decodeSnapshot(new Uint8Array(await snapshot.arrayBuffer())).state.kind).toBe("boot");
  expect(await (await fetch(url + GIVEN_CLASSES)).json()).toMatchObject({
    names: ["Other.java"],
    classes: [expect.any(Array)],
  });
});

test("sources, options and arguments reach the page", async () => {
  const url = await serve(
    "-Xmn2m",
    "-XX:MaxTenuringThreshold=4",
    "-Dcolour=red",
    "-ea",
    "첫 폴더/Main.java",
    "Other.java",
    "one",
    "two.java",
  );
  expect(await givenAt(url)).toMatchObject({
    files: ["Main.java", "Other.java"],
    settings: {
      args: ["one", "two.java"],
      youngSize: 2 << 20,
      tenuringThreshold: 4,
      properties: { colour: "red" },
      assertions: true,
    },
  });
});

test.each([[["-cp", "out", "app.Main"]], [["out/app/Main.class"]]])(
  "%j serves class files, and resources only of a folder that it names",
  async (args) => {
    const { files, extras, settings } = await givenAt(await serve(...args));
    expect(extras).toEqual(args[0] === "-cp" ? ["secret.txt"] : []);
    expect([[...new Set(files)].sort(), settings.main]).toEqual([["app/Helper.class", "app/Main.class"], "app.Main"]);
  },
);

test.each([
  [["secret.txt"], "secret.txt is not a .java, .class or .jar file"],
  [["Binary.java"], "Binary.java is not Java source"],
  [["Fake.class"], "Fake.class is not a class file"],
  [["fake.jar"], "fake.jar is not a jar"],
  [["Absent.java"], "Cannot find the file Absent.java"],
  [["Absent"], "Cannot find the class Absent"],
  [["--port", "many"], "--port needs a number"],
  [["-Xmx2g", "Other.java"], "The heap's size must be from"],
  [["-m", "jdk.jartool"], "Cannot find the module jdk.jartool"],
])("%j is refused", async (args, message) => {
  const { status, stderr } = await dalgona(["inspect", "--no-open", ...args], { cwd: folder });
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test("a port that is taken is named", async () => {
  const { port } = new URL(await serve());
  expect((await dalgona(["inspect", "--no-open", "--port", port])).stderr).toContain(
    `address already in use 127.0.0.1:${port}`,
  );
});

test("a site does not overwrite another's page", async () => {
  writeFileSync(join(folder, "index.html"), "mine");
  expect((await dalgona(["inspect", "--site", folder])).stderr).toContain("index.html is not the inspector's");
  expect(readFileSync(join(folder, "index.html"), "utf8")).toBe("mine");
});

test.runIf(process.platform === "linux")("it opens the page, with no token on the browser's command line", async () => {
  const opener = join(folder, "bin/xdg-open");
  chmodSync(opener, 0o755);
  const env = { ...process.env, PATH: join(folder, "bin") + delimiter + process.env.PATH };
  const child = spawn(process.execPath, [join(ROOT, "bin/dalgona"), "inspect", "--port=0"], { env });
  onTestFinished(() => void child.kill());
  await vi.waitUntil(() => existsSync(`${opener}.url`), 20_000);
  const leadingPage = readFileSync(`${opener}.url`, "utf8");
  expect(statSync(leadingPage).mode & 0o077).toBe(0);
  expect(await (await fetch(/url=(.*)"/.exec(readFileSync(leadingPage, "utf8"))![1])).text()).toContain(
    "<title>Dalgona inspector</title>",
  );
});
