import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { REFERENCE_HOME } from "../support/jdk.js";
import { compile, dalgona, hotSpot, ROOT, run, RUNTIME_COMMAND, WITHOUT_KOFFI } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const classes = scratchFolder();
const newFolder = () => mkdtempSync(join(classes, "work-"));

beforeAll(() => {
  const sources = readdirSync(import.meta.dirname).filter((name) => name.endsWith(".java"));
  return compile(
    classes,
    sources.map((name) => join(import.meta.dirname, name)),
  );
});

const PROGRAMS = ["Streams", "Attributes", "FileChannels", "Compression", "Children", "Sockets", "Services", "Losses"];
const KERNEL_PROGRAMS = ["KernelSockets", "KernelFiles", "LegacySockets"];
const PORTABLE_PROGRAMS = ["Children", "Sockets", "Losses"];

test.concurrent.for([...PROGRAMS, ...KERNEL_PROGRAMS])("%s prints what it does on HotSpot", async (name) => {
  const args = ["-cp", classes, name];
  const env = { TZ: "Asia/Seoul" };
  const expected = await hotSpot("java", args, { cwd: newFolder(), env });
  expect(expected).toMatchObject({ status: 0, stderr: "" });
  expect(await dalgona(args, { cwd: newFolder(), env })).toEqual(expected);
  if (PORTABLE_PROGRAMS.includes(name) && RUNTIME_COMMAND[0] === process.execPath)
    expect(await dalgona(args, { cwd: newFolder(), env: { ...env, ...WITHOUT_KOFFI } })).toEqual(expected);
});

test("a truncated mapping is an error in a VM that the API has started, too", async () => {
  const options = { host: "node", mainClass: "KernelFiles", classPath: [classes], args: ["truncation"] };
  const script = `const { runJava } = await import(process.argv[1]);
    process.stdout.write((await runJava(JSON.parse(process.argv[2]))).stdout);`;
  const args = [
    "--input-type=module",
    "-e",
    script,
    pathToFileURL(join(ROOT, "dist/index.js")).href,
    JSON.stringify(options),
  ];
  const outcome = await run(process.execPath, args, { cwd: newFolder() });
  expect(outcome.stdout + outcome.stderr).toBe("InternalError\nInternalError\ngrown again: [42]\n");
});

describe("what the process inherits", () => {
  /** In the script, `"$@"` runs the test program. */
  const inShell = (script: string, env = {}) =>
    run("bash", ["-c", script, "bash", join(ROOT, "bin/dalgona"), "-cp", classes, "Inheritor"], {
      cwd: newFolder(),
      env,
    });

  test.concurrent.each([
    [
      "a child gets three descriptors and the environment's bytes, and the next command the rest of the input",
      `printf 'one\\ntwo\\n' | { LEGACY=$'caf\\xe9' "$@" surroundings 7>low 200>high; cat; }`,
      "one\n0\n1\n2\n 63 61 66 e9\ntwo\n",
    ],
    ["a closed output is an error", `"$@" check 2>&1 >&-; "$@" check 2>&1 >/dev/null; :`, "true\nfalse\n"],
    [
      "short writes to a full pipe stay whole",
      `{ "$@" lines a & "$@" lines b; wait; } | { head -c 100; sleep 0.3; cat; } | sort | uniq -c | cut -c1-9`,
      "   2000 a\n   2000 b\n",
    ],
    ["closing the output ends the pipe", `"$@" close | { cat; touch closed; echo ended; }`, "ended\n"],
    ["nohup is obeyed", `nohup "$@" signal HUP; :`, "alive\n"],
    ["so is a parent's trap", `trap '' HUP; "$@" signal HUP; :`, "alive\n"],
    ["so is nohup in a job of sh's", `sh -c 'nohup "$@" signal HUP >log & wait' sh "$@"; cat log`, "alive\n"],
    ["otherwise SIGHUP ends it", `sh -c '"$@" signal HUP >log & wait $!' sh "$@"; echo $?`, "129\n"],
    ["an ignored SIGINT stays so", `trap '' INT; "$@" signal INT; :`, "alive\n"],
    ["also in a script's background", `sleep 9 & "$@" signal INT >log & wait $!; cat log; kill %1`, "alive\n"],
    ["otherwise SIGINT ends it", `sleep 9 & "$@" signal INT </dev/null; echo $?; kill %1`, "130\n"],
    ["SIGUSR1 ends the process", `"$@" signal USR1 2>&1; echo $?`, "138\n"],
    ["a shortage of descriptors does not break locks", `ulimit -n 64; "$@" shortage`, "locked: true\n"],
  ])("%s", async (_name, script, stdout) => {
    expect(await inShell(script)).toMatchObject({ status: 0, stdout });
  });

  test("printing a line needs no koffi", async () => {
    const outcome = await inShell(`"$@" check | cat`, { ...WITHOUT_KOFFI, TELL_OF_KOFFI: "1" });
    expect(outcome).toMatchObject({ stdout: "a line\n", stderr: "false\n" });
  });

  test("without koffi, the next command still gets the rest of the input", async () => {
    const outcome = await inShell(`printf 'one\\ntwo\\n' | { "$@" line; cat; }`, WITHOUT_KOFFI);
    expect(outcome).toEqual({ status: 0, stdout: "one\ntwo\n", stderr: "" });
  });

  test("without koffi, a child is not given a variable with other bytes", async () => {
    const { stderr } = await inShell(`echo | LEGACY=$'caf\\xe9' "$@" surroundings`, WITHOUT_KOFFI);
    expect(stderr).toMatch(/IOException: Cannot run program "sh".* not UTF-8 needs .* koffi/);
  });

  test("a socket as standard input is the inherited channel", async () => {
    const server = createServer({ pauseOnConnect: true }, (socket) => {
      spawn(join(ROOT, "bin/dalgona"), ["-cp", classes, "Inheritor", "channel"], {
        stdio: [socket, "ignore", "inherit"],
      });
      socket.destroy();
    });
    onTestFinished(() => void server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    expect(await text(connect((server.address() as AddressInfo).port, "127.0.0.1"))).toBe("inherited");
  });
});

test.concurrent.each([
  ["<+0330>-3:30", "GMT+03:30"],
  ["AAA5BBB,0/0,J365/25", "GMT-04:00"],
  ["nowhere", "GMT"],
])("TZ=%s is %s", async (TZ, id) => {
  expect((await dalgona(["-cp", classes, "Zone"], { env: { TZ } })).stdout).toBe(`${id}\n`);
});

test("what a program drops does not stay resident", async () => {
  const { stdout, stderr } = await dalgona(["-cp", classes, "Footprint"]);
  expect(stdout + stderr).toBe("unloaded: true\nstream found: true\nheap returned: true\nbuffer returned: true\n");
});

describe("with other processes", () => {
  function startPartner(vm: "dalgona" | "hotSpot", cwd = newFolder()) {
    const command = vm === "dalgona" ? join(ROOT, "bin/dalgona") : join(REFERENCE_HOME, "bin/java");
    const child = spawn(command, ["-cp", classes, "Partner"], { cwd, stdio: ["pipe", "pipe", "inherit"] });
    onTestFinished(() => void child.kill("SIGKILL"));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const nextLine = async () => (await lines.next()).value as string;
    const ask = (request: string) => {
      child.stdin.write(`${request}\n`);
      return nextLine();
    };
    return { child, ask, nextLine };
  }

  test.each([
    ["dalgona", "hotSpot"],
    ["hotSpot", "dalgona"],
  ] as const)("a lock and a mapping of %s are seen by %s, and the lock dies with it", async (holderVm, otherVm) => {
    const folder = newFolder();
    const [holder, other] = [startPartner(holderVm, folder), startPartner(otherVm, folder)];
    expect(await holder.ask("try")).toBe("true");
    expect(await other.ask("try")).toBe("false");
    expect([await holder.ask("increment"), await other.ask("increment"), await holder.ask("increment")]).toEqual([
      "1",
      "2",
      "3",
    ]);
    const locked = other.ask("lock");
    holder.child.kill("SIGKILL");
    expect(await locked).toBe("true");
    expect(await other.ask("increment")).toBe("4");
  });

  test.each([
    ["SIGTERM", 143],
    ["SIGINT", 130],
  ] as const)("standard input blocks only its reader, and %s runs the shutdown hooks", async (signal, status) => {
    const { child, ask, nextLine } = startPartner("dalgona");
    expect(await ask("later")).toBe("meanwhile");
    const exit = once(child, "exit");
    child.kill(signal);
    expect(await nextLine()).toBe("hook");
    expect(await exit).toEqual([status, null]);
  });

  test("SIGQUIT prints the threads, and the program goes on", async () => {
    const { child, ask, nextLine } = startPartner("dalgona");
    await ask("increment");
    child.kill("SIGQUIT");
    let dump = "";
    while (!dump.includes("at Partner.main(")) dump += `${await nextLine()}\n`;
    expect(dump).toMatch(/^Full thread dump .*\n\n"main" #\d prio=5 .*\n {3}java.lang.Thread.State: RUNNABLE\n\tat /m);
    child.stdin.end();
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  /** Runs one command with standard output going into a shell pipeline. */
  function pipeInto(command: string, reader: string) {
    const script = `echo ${command} | "$0" -cp "$1" Partner 2>log | ${reader}`;
    return run("sh", ["-c", script, join(ROOT, "bin/dalgona"), classes], { cwd: newFolder() });
  }

  test("output is whole at a halt, into a socket and into a slow pipe", async () => {
    expect(await startPartner("dalgona").ask("flood")).toHaveLength(1_000_000);
    const { stdout } = await pipeInto("flood", "{ dd bs=1 count=1 2>/dev/null; sleep 0.2; cat; }");
    expect(stdout).toHaveLength(1_000_001);
  });

  test("a full pipe blocks only its writer", async () => {
    const reader = "{ until [ -s log ]; do sleep 0.1; done; cat log; }";
    expect(await pipeInto("stall", reader)).toMatchObject({ stdout: "still running\n" });
  });
});
