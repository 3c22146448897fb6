import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runJava, type RunOptions } from "../../src/api/node/index.js";
import { hotSpot } from "../support/processes.js";
import { compiledFixture } from "./fixtures.js";

const { folder, classes } = compiledFixture("Guest", { "secret.txt": "secret", "lib 한/notes.txt": "no jar" });
const secret = join(folder, "secret.txt");
const jar = join(folder, "lib 한/guest.jar");

beforeAll(() => hotSpot("jar", ["--create", "--file", jar, "--main-class", "fixtures.Guest", "-C", classes, "."]));

const guest = (args: string[], options?: RunOptions) =>
  runJava({ mainClass: "fixtures.Guest", classPath: [classes], args, ...options });
const lines = (text: string) => text.trimEnd().split("\n");

describe.concurrent("running a program", () => {
  const echo = { args: ["echo", "글"], stdin: "한", properties: { greeting: "!" } };

  test.each<[string, () => RunOptions]>([
    ["a jar", () => ({ jar })],
    ["a jar with full powers", () => ({ jar, host: "node" })],
    ["a wildcard", () => ({ mainClass: "fixtures.Guest", classPath: [join(jar, "../*")] })],
    ["a jar among the files", () => ({ jar: "a.jar", files: { "a.jar": readFileSync(jar) } })],
  ])("%s", async (_, options) => {
    expect(await runJava({ ...echo, ...options() })).toMatchObject({ exitCode: 3, stdout: "한글!", stderr: "error" });
  });

  test("the guest's files can be read back", async () => {
    const { stdout, stderr, files } = await guest(["files"], { files: { "in/a.txt": "a" } });
    expect(stderr).toBe("");
    expect(lines(stdout)).toEqual([
      "through a link: a",
      "real path: /work/in/a.txt",
      "walk: [out, out/한글, out/한글/moved]",
      "full folder: DirectoryNotEmptyException",
      "into itself: FileSystemException",
      "ring: FileSystemException",
    ]);
    const bytes = (text: string) => new TextEncoder().encode(text);
    expect(files).toEqual({ "in/a.txt": bytes("a"), "out/한글/moved": bytes("a+"), "/tmp/sparse": bytes("\0\0\x07") });
  });

  test("with full powers, a child shares the program's streams", async () => {
    const numbers = Array.from({ length: 30_000 }, (_, index) => `${index + 1}\n`).join("");
    const result = await guest(["child"], { host: "node", stdin: "first\nrest" });
    expect(result).toMatchObject({ stdout: `(first\n${numbers})rest`, stderr: "error\n" });
  });

  test("with full powers, an abort closes the program's server", async () => {
    const controller = new AbortController();
    let printed = "";
    const onStdout = (text: string) => (printed += text).endsWith("secret") && controller.abort();
    const running = guest(["listen", secret], { host: "node", onStdout, signal: controller.signal });
    await expect(running).rejects.toMatchObject({ code: "ABORTED" });
    const server = createServer().listen(parseInt(printed), "127.0.0.1");
    await once(server, "listening");
    server.close();
  });

  test.each<[unknown, string]>([
    [{ jar: "missing.jar" }, "Cannot find the jar missing.jar"],
    [{ mainClass: "A", classPath: ["missing"], host: "node" }, "Cannot find the class path entry missing"],
    [{ mainClass: "A", timeout: 1 }, 'Unknown option "timeout"'],
    [{ mainClass: "A", maxHeap: "64 MB" }, '"maxHeap" must be a size'],
    [{ mainClass: "A", args: [1] }, '"args" must be an array of strings, not [1]'],
    [{ mainClass: "A", files: { "/java/release": "" } }, '"/java/release": Read-only file system'],
    [{ mainClass: "A", files: {}, host: "node" }, '"files" is for the sandbox'],
    [{ mainClass: "A", jar: "a.jar" }, "Exactly one of"],
    ["a.jar", "must be an object"],
  ])("%j is refused", (options, message) => expect(runJava(options as RunOptions)).rejects.toThrow(message));
});

describe.concurrent("the sandbox", () => {
  test("nothing outside is reached", async () => {
    const linked = join(folder, "linked");
    cpSync(classes, linked, { recursive: true });
    symlinkSync(secret, join(linked, "link.txt"));
    symlinkSync(folder, join(linked, "up"));
    let connections = 0;
    const server = createServer(() => connections++).listen(0, "127.0.0.1");
    await once(server, "listening");
    const { stdout } = await guest(["reach", secret, String((server.address() as AddressInfo).port)], {
      classPath: [linked],
    });
    server.close();
    expect(lines(stdout)).toEqual([
      ...["absolute", "dots", "many dots", "own link", "class path's link", "class path's folder link"].map(
        (what) => `${what}: NoSuchFileException`,
      ),
      "write to the class path: FileSystemException",
      "delete from the class path: FileSystemException",
      "connect: SocketException",
      "listen: SocketException",
      "process: IOException",
      "environment: {}",
      "library: UnsatisfiedLinkError",
    ]);
    expect(connections).toBe(0);
  });

  test("each resource has its bound", async () => {
    const { stdout } = await guest(["exhaust"], {
      maxHeap: "32m",
      maxOffHeap: "8m",
      maxFileSpace: "1m",
      maxThreads: 20,
    });
    expect(lines(stdout)).toEqual([
      ...["heap", "off-heap", "Unsafe"].map((what) => `${what}: OutOfMemoryError`),
      "file: IOException",
      "names: FileSystemException",
      "descriptors: FileNotFoundException",
      "deflaters: OutOfMemoryError",
      "threads: OutOfMemoryError",
      "at most 20 threads: true",
    ]);
  });

  test("dropped streams and buffers do not count towards the bound", async () => {
    expect(await guest(["drop"], { maxOffHeap: "8m" })).toMatchObject({ exitCode: 0, stderr: "" });
  });

  test("a mapping shows later writes to its file, and outlives the file", async () => {
    expect(await guest(["map"])).toMatchObject({ stdout: "xyz !", stderr: "" });
  });

  test("endless output is stopped", async () => {
    const stopped = { code: "OUTPUT_LIMIT", stdout: "\0".repeat(2500) };
    await expect(guest(["flood"], { maxOutput: 2500 })).rejects.toMatchObject(stopped);
  });

  test("an endless loop times out", async () => {
    await expect(guest(["loop"], { timeoutMs: 300 })).rejects.toThrow("Java timed out after 300 ms");
  });

  test("an abort keeps its reason", async () => {
    const controller = new AbortController();
    const running = guest(["loop"], { signal: controller.signal, onStdout: () => controller.abort("enough") });
    await expect(running).rejects.toMatchObject({ code: "ABORTED", cause: "enough" });
  });

  test("an address outside the guest's memory is refused", async () => {
    expect(lines((await guest(["addresses"])).stdout)).toEqual(new Array(24).fill("access: InternalError"));
  });

  test("scribbling with Unsafe wrecks only the guest", async () => {
    await expect(guest(["scribble", "metadata"], { timeoutMs: 5000 })).rejects.toMatchObject({
      code: expect.stringMatching(/CRASHED|TIMEOUT/),
    });
  });

  test("a guest that hangs the VM itself times out", async () => {
    await expect(guest(["scribble", "hang"], { timeoutMs: 1500 })).rejects.toMatchObject({ code: "TIMEOUT" });
  });
});
