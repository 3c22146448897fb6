import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable, Writable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { createJvm, runJava, type RunOptions, startJava } from "../../src/api/node/index.js";
import { compile } from "../support/processes.js";
import { compiledFixture } from "./fixtures.js";

const { folder, classes } = compiledFixture("Tool", {
  "module/module-info.java": "module greeting { exports greeting; }",
  "module/greeting/Hi.java":
    "package greeting; public class Hi { public static void main(String[] a) { System.out.print(Hi.class.getModule()); } }",
});
const HOSTS = ["sandbox", "node"] as const;

const tool = (args: string[], options?: RunOptions) => ({
  mainClass: "fixtures.Tool",
  classPath: [classes],
  args,
  ...options,
});
const lines = async (args: string[], options?: RunOptions) => {
  const { stdout, stderr } = await runJava(tool(args, options));
  return (stdout + stderr).trimEnd().split("\n");
};
const newFolder = () => fs.realpathSync(fs.mkdtempSync(join(folder, "한 ")));

describe.concurrent("JVM options", () => {
  test.each(HOSTS)("they open packages and set flags, with host %s", async (host) => {
    const jvmOptions = ["--add-opens", "java.base/java.lang=ALL-UNNAMED", "-Dword=a=b", "-Xmx32m"];
    using jvm = await createJvm({ host, jvmOptions });
    expect(jvm.type("java.lang.String").class.getDeclaredField("value").trySetAccessible()).toBe(true);
    expect(jvm.type("java.util.HashMap").class.getDeclaredField("table").trySetAccessible()).toBe(false);
    expect(jvm.type("java.lang.System").getProperty("word")).toBe("a=b");
    expect(jvm.type("java.lang.Runtime").getRuntime().maxMemory()).toBeLessThanOrEqual(32 * 2 ** 20);
  });

  test.each([
    ["-javaagent:agent.jar", "-javaagent in the sandbox"],
    ["-agentlib:instrument=agent.jar", "-javaagent in the sandbox"],
    ["-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0", "-agentlib:jdwp"],
    ["-agentpath:libagent.so", "native agents"],
    ["-XX:+StartAttachListener", "-XX:StartAttachListener"],
    ["-Dcom.sun.management.jmxremote", "-XX:ManagementServer in the sandbox"],
    ["-Xlog:gc:gc.log", "a log file"],
    ["-Xloggc:gc.log", "a log file"],
    ["-XX:OnError=true", "-XX:OnError"],
    ["-XX:OnOutOfMemoryError=true", "-XX:OnOutOfMemoryError"],
    ["-XX:ErrorFile=error.log", "-XX:ErrorFile"],
    ["-XX:DumpWasm=.", "-XX:DumpWasm"],
    ["-XX:VMOptionsFile=options", "Unrecognized VM option"],
    ["@options", "Unrecognized option: @options"],
    ["-Xmx1g", "larger heap than maxHeap"],
    ["-XX:MaxHeapSize=0", "maximum heap"],
    ["-Xms1g", "Initial heap size"],
    ["--class-path=a", 'Use the option "classPath"'],
    ["--add-opens", "--add-opens requires"],
  ])("the sandbox refuses %s", async (option, message) => {
    const refused = createJvm({ jvmOptions: [option] });
    await expect(refused).rejects.toThrow(message);
    await expect(refused).rejects.toBeInstanceOf(TypeError);
  });

  test("a module path serves programs, libraries and checkpoints", async () => {
    const modulePath = [join(folder, "greeting")];
    await compile(
      modulePath[0],
      ["module-info.java", "greeting/Hi.java"].map((name) => join(folder, "module", name)),
    );
    for (const host of HOSTS)
      expect(await runJava({ host, modulePath, module: "greeting/greeting.Hi" })).toMatchObject({
        stdout: "module greeting",
      });
    using jvm = await createJvm({ modulePath, env: { A: "b" }, cwd: "/a", jvmOptions: ["-Xss2m"] });
    using copy = await createJvm({ modulePath, checkpoint: jvm.checkpoint() });
    expect(copy.type("greeting.Hi").class.getModule().getName()).toBe("greeting");
    expect(copy.type("java.lang.System").getenv("A")).toBe("b");
    expect(new (copy.type("java.io.File"))(".").getCanonicalPath()).toBe("/a");
  });
});

describe.concurrent("the working folder and the environment", () => {
  const env = { TZ: "Asia/Seoul", UNSET: undefined };

  test("in the sandbox", async () => {
    const { stdout, files } = await runJava(
      tool(["surroundings"], { env, cwd: "/home/me/", files: { "in.txt": "in" } }),
    );
    expect(stdout).toBe("env: {TZ=Asia/Seoul}\ncwd: /home/me\nread: in2\nzone: Asia/Seoul\nchild: IOException\n");
    expect(Object.keys(files)).toEqual(["in.txt", "out.txt"]);
  });

  test("with full powers", async () => {
    const cwd = fs.realpathSync(fs.mkdtempSync(join(folder, "with space")));
    fs.writeFileSync(join(cwd, "in.txt"), "in");
    expect(await lines(["surroundings"], { host: "node", env, cwd, classPath: ["../classes"] })).toEqual([
      "env: {TZ=Asia/Seoul}",
      `cwd: ${cwd}`,
      "read: in2",
      "zone: Asia/Seoul",
      `child: Asia/Seoul${cwd.replace(" ", "")}`,
    ]);
    expect(fs.readdirSync(cwd)).toEqual(["in.txt", "out.txt"]);
    await expect(createJvm({ host: "node", cwd: join(cwd, "no") })).rejects.toMatchObject({ code: "NOT_FOUND" });
  });
});

describe.concurrent.each(HOSTS)("streams, with host %s", (host) => {
  test("a program answers line by line, and SIGTERM runs its hooks", async () => {
    await using java = startJava(tool(["shout"], { host }));
    for (const word of ["a", "b"]) {
      java.stdin.write(`${word}\n`);
      await once(java.stdout, "readable");
      expect(String(java.stdout.read())).toMatch(word.toUpperCase());
    }
    java.kill();
    expect(await java.wait()).toMatchObject({ exitCode: 143, stdout: "", stderr: "hook" });
  });

  test("Java waits for a reader that has stopped", async () => {
    let blocks = 0;
    const java = startJava(tool(["flood"], { host, onStderr: (dots) => (blocks += dots.length) }));
    await once(java.stdout, "readable");
    await delay(300);
    expect(blocks).toBeLessThan(128);
    expect((await buffer(java.stdout)).length).toBe(8 * 2 ** 20);
    expect((await java.wait()).exitCode).toBe(0);
  });

  test("a slow target holds back the source, and gets every byte", async () => {
    let [given, taken, mostAhead] = [0, 0, 0];
    const stdin = (async function* () {
      for (; given < 4e6; given += 10_000) yield new Uint8Array(10_000);
    })();
    const stdout = new Writable({
      write({ length }: Buffer, _encoding, done) {
        mostAhead = Math.max(mostAhead, given - taken);
        setTimeout(() => done(void (taken += length)), 5);
      },
    });
    await runJava(tool(["cat"], { host, stdin, stdout }));
    expect([taken, stdout.writableEnded]).toEqual([4e6, false]);
    expect(mostAhead).toBeLessThan(1e6);
  });

  test("a stream's failure is the run's", async () => {
    const stdin = fs.createReadStream(join(folder, "missing"));
    await expect(runJava(tool(["cat"], { host, stdin }))).rejects.toMatchObject({ code: "ENOENT" });
    const stdout = new Writable({ write: (_bytes, _encoding, done) => done(new Error("full")) });
    await expect(runJava(tool(["flood"], { host, stdout }))).rejects.toThrow("full");
  });
});

describe.concurrent("streams", () => {
  test("SIGKILL ends a program at once, and a failure reaches its readers", async () => {
    const java = startJava(tool(["shout"]));
    java.stdin.write("a\n");
    await once(java.stdout, "readable");
    java.kill("SIGKILL");
    expect(await java.wait()).toMatchObject({ exitCode: 137, stderr: "" });
    await expect(text(startJava({ jar: "missing.jar" }).stdout)).rejects.toMatchObject({ code: "NOT_FOUND" });
  });

  test("a child takes only what it reads of a stream", async () => {
    const numbers = Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join("");
    const stdout = new PassThrough();
    const collected = delay(300).then(() => text(stdout));
    await runJava(tool(["child"], { host: "node", stdin: Readable.from(["first\nre", "st", numbers]), stdout }));
    stdout.end();
    expect(await collected).toBe(`first\n${numbers}rest${numbers}`);
  });

  test("a library has web streams, which close waits for", async () => {
    let length = 0;
    const stdout = new WritableStream<Uint8Array>({
      write: (bytes) => delay(5).then(() => void (length += bytes.length)),
    });
    {
      await using jvm = await createJvm({
        classPath: [classes],
        stdin: new Blob(["abc"]).stream(),
        stdout,
        onStderr() {},
      });
      await jvm.async(jvm.type("fixtures.Tool")).main(["cat"]);
      jvm.type("fixtures.Tool").main(["flood"]);
    }
    expect(length).toBe(3 + 8 * 2 ** 20);
  });
});

describe.concurrent("granted folders", () => {
  function tree() {
    const root = newFolder();
    fs.writeFileSync(join(root, "secret.txt"), "secret");
    for (const name of ["in", "out"]) {
      fs.mkdirSync(join(root, name, "sub"), { recursive: true });
      fs.writeFileSync(join(root, name, "sub/a.txt"), "a");
      const links = {
        up: "..",
        inner: join(root, name, "sub"),
        "sub/secret": "../../secret.txt",
        dangling: "../new.txt",
      };
      for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, join(root, name, link));
    }
    const read = (path: string) => fs.readFileSync(join(root, path), "utf8");
    return { root, read, folders: { "/in": join(root, "in"), "/out": { path: join(root, "out"), writable: true } } };
  }

  test("a guest reads one and writes another", async () => {
    const { root, read, folders } = tree();
    for (const name of ["old", "kept"]) fs.writeFileSync(join(root, `out/${name}.txt`), "first");
    expect(await lines(["work"], { folders })).toEqual([
      "walk: [/in, /in/inner, /in/sub, /in/sub/a.txt]",
      "inner link: a",
    ]);
    expect(["out/moved/한 글/copy", "out/kept.txt", "out/memory.txt"].map(read)).toEqual(["a+", "2", "memory"]);
    expect(fs.statSync(join(root, "out/kept.txt")).mode & 0o7777).toBe(0o755);
  });

  test("nothing outside is reached, and nothing read-only changes", async () => {
    const { root, read, folders } = tree();
    expect(await lines(["leave"], { folders })).toEqual([
      ...["dots", "dots after a link", "link", "folder link"].map((what) => `${what}: NoSuchFileException`),
      ...["link", "dangling link"].map((what) => `write through a ${what}: FileAlreadyExistsException`),
      "make a link: Operation not permitted",
      "hard link: Invalid cross-device link",
      "move a link: Operation not permitted",
      "move its folder: Operation not permitted",
      "move the root: Device or resource busy",
      ...["write", "create", "delete", "change the mode"].map((what) => `${what}: Read-only file system`),
    ]);
    expect([fs.readdirSync(root), read("secret.txt")]).toEqual([["in", "out", "secret.txt"], "secret"]);
  });

  test("growth has its bound", async () => {
    expect(await lines(["fill"], { folders: tree().folders, maxFolderSpace: "1m" })).toEqual([
      "again and again: fits",
      "deleted but open: IOException",
      "closed: /out/b",
      "names: No space left on device",
    ]);
  });

  test("a file larger than the VM's memory is read in place", async () => {
    const path = join(newFolder(), "large");
    const fd = fs.openSync(path, "w");
    fs.writeSync(fd, "A", 5e9 - 1);
    fs.closeSync(fd);
    expect(await lines(["last", "large"], { folders: { large: path } })).toEqual(["5000000000 65"]);
  });

  test("a library sees changes, and a copy of it may have another folder", async () => {
    const [first, second] = [newFolder(), newFolder()];
    using jvm = await createJvm({ folders: { "/work": first } });
    const file = new (jvm.type("java.io.File"))("a.txt");
    expect(file.exists()).toBe(false);
    fs.writeFileSync(join(first, "a.txt"), "a");
    expect([file.length(), jvm.readFiles()]).toEqual([1n, {}]);
    const checkpoint = jvm.checkpoint();
    using copy = await createJvm({ checkpoint, folders: { "/work": second } });
    expect(new (copy.type("java.io.File"))(".").list()).toEqual([]);
    await expect(createJvm({ checkpoint })).rejects.toMatchObject({ code: "BAD_CHECKPOINT" });
  });

  test.each<[RunOptions, string]>([
    [{ folders: { "/in": "missing" } }, "Cannot find the folder missing"],
    [{ folders: { "/work": "." }, files: { a: "" } }, "overlaps"],
    [{ folders: { "/a": ".", "/a/b": "." } }, "overlaps"],
    [{ folders: { "/java/lib": "." } }, "overlaps"],
    [{ folders: { "/classpath": "." } }, "overlaps"],
    [{ folders: { "/": "." } }, "overlaps"],
    [{ folders: { "/a": "." }, cwd: "/a/missing" }, "Cannot find the working folder"],
    [{ folders: { "/a": "." }, host: "node" }, "is for the sandbox"],
  ])("%j is refused", (options, message) => expect(createJvm(options)).rejects.toThrow(message));
});
