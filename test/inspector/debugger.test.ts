// The inspector's worker, without a page.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { nodePlatform } from "../../src/api/node/node-platform.js";
import { Debugger } from "../../src/inspector/machine/debugger.js";
import { Launcher } from "../../src/inspector/machine/launcher.js";
import type { Command, Focus, Move } from "../../src/inspector/messages.js";
import { DEFAULT_SETTINGS } from "../../src/inspector/project.js";
import type { View } from "../../src/inspector/view.js";
import { built } from "../../src/installation/installation.js";
import { compile } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const SOURCE = join(import.meta.dirname, "Subjects.java");
const STEP: Move = { kind: "into", unit: "instruction" };
const LINE: Move = { kind: "over", unit: "line" };
const BACK: Move = { kind: "back" };
const RUN: Move = { kind: "run" };

const folder = scratchFolder();
let launcher: Launcher;
/** Added to the clock at each reading. */
let slownessMs = 0;

beforeAll(async () => {
  await compile(folder, ["-g", "-encoding", "UTF-8", SOURCE]);
  const steppingCore = new WebAssembly.Module(built("inspector/stepping-core.wasm"));
  const platform = nodePlatform();
  let lagMs = 0;
  const clock = Object.assign(Object.create(platform.clock), {
    monotonicMs: () => performance.now() + (lagMs += slownessMs),
  });
  launcher = new Launcher({ ...platform, clock }, steppingCore, built("WarmUp.class"));
});

function breakpointAt(text: string): Command {
  const line =
    readFileSync(SOURCE, "utf8")
      .split("\n")
      .findIndex((each) => each.includes(text)) + 1;
  return { kind: "breakpoints", breakpoints: [{ file: "Subjects.java", line }] };
}

async function inspect(main: string, focus: Partial<Focus> = {}) {
  const latest = { view: null as unknown as View, moves: 0, error: null as unknown };
  const subject = new Debugger(
    launcher,
    (report) => Object.assign(latest, report),
    (error) => (latest.error = error),
  );
  let moves = 0;
  const until = async (condition: (view: View) => boolean) => {
    while (!latest.error && !(latest.view && condition(latest.view)))
      await new Promise((resolve) => setTimeout(resolve, 1));
    if (latest.error) throw latest.error;
    return latest.view;
  };
  const begin = (move: Command) => (moves++, subject.obey(move));
  const settled = () => until(() => latest.moves === moves);
  const go = (...list: Command[]) => (list.forEach(begin), settled());
  const look = (more: Partial<Focus>) => (
    subject.obey({ kind: "focus", focus: { panel: "heap", showsJdk: false, ...focus, ...more } }),
    latest.view
  );
  const classes = Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
  look({});
  await go({
    kind: "load",
    program: { classes, jars: {}, main, settings: { ...DEFAULT_SETTINGS, youngSize: 1 << 20 } },
  });
  return { go, begin, settled, until, look, tell: (command: Command) => subject.obey(command) };
}

const localsOf = (view: View) =>
  view.thread!.frames[0].slots!.locals.map(({ type, name, text }) => `${type} ${name} = ${text}`);
const outputOf = (view: View) => view.console.map(({ text }) => text).join("");

test("going back repeats clocks, entropy, input, thread switches, collections and compilations", async () => {
  const { go, begin, settled, until, tell } = await inspect("Chaos");
  tell(breakpointAt("int hash ="));
  begin(RUN);
  await until(({ status }) => status === "waiting");
  tell({ kind: "input", text: "typed\n" });
  const views = [await settled(), await go(LINE), await go(STEP), await go(LINE)];
  expect(views[0].collectionCount).toBeGreaterThan(10);
  expect(localsOf(views[0])).toContain('String line = "typed"');
  expect(outputOf(views[3])).toMatch(/^typed\n-?\d+\n$/);
  for (const view of views.slice(0, -1).reverse()) expect(await go(BACK)).toEqual(view);
  expect(await go(LINE)).toEqual(views[1]);
});

test("on a slow machine, the event loop turns before the first thread has run", async () => {
  slownessMs = 101;
  onTestFinished(() => void (slownessMs = 0));
  const { go } = await inspect("Values");
  expect((await go(STEP)).step).toBe(1);
});

test("locals have the types and values of the source", async () => {
  const { go, tell } = await inspect("Values");
  tell(breakpointAt("int result"));
  expect(localsOf(await go(RUN))).toEqual([
    "String[] args = String[0]",
    "long big = 1099511627776",
    "double half = 0.5",
    "float tenth = 0.1",
    "char letter = '가'",
    "boolean yes = true",
    "Object nothing = null",
  ]);
});

test("into, out and over", async () => {
  const { go, tell } = await inspect("Values");
  const place = ({ code }: View) =>
    `${code!.method} ${code!.instructions.find(({ bci }) => bci === code!.bci)!.text.split(" ")[0]}`;
  tell(breakpointAt("int result"));
  await go(RUN);
  expect(place(await go({ kind: "into", unit: "line" }))).toBe("Values.twice(int) iload_0");
  expect(place(await go({ kind: "out" }))).toBe("Values.main(String[]) invokestatic");
  expect((await go({ kind: "over", unit: "instruction" })).code!.sentence).toBe("Pops 4 into local 9 (result).");
  expect(outputOf(await go(LINE, { kind: "into", unit: "line" }))).toBe("4\n");
});

test("the JDK's code is stepped into only when that is asked for", async () => {
  const { go, tell } = await inspect("Values", { showsJdk: true });
  tell(breakpointAt("println(result)"));
  const view = await go(RUN, STEP, STEP, STEP);
  expect(view.code!.method).toMatch(/^(PrintStream\.println|ClassLoader\.loadClass)/);
  expect(view.code!.sourceFile).toBeNull();
});

test("from the end, Back goes to the last instruction", async () => {
  const { go } = await inspect("Values");
  expect(await go(RUN)).toMatchObject({ status: "ended", reason: "with exit status 0" });
  expect((await go(BACK)).code!.sentence).toBe("Ends this frame, and the caller goes on.");
});

test("a compiled endless loop can be paused, stepped, and stopped at a new breakpoint", async () => {
  const { go, begin, settled, until, tell } = await inspect("Endless", { panel: "jit" });
  const turnsOf = (view: View) => Number(view.thread!.frames.at(-1)!.slots!.locals[1].text);
  begin(RUN);
  await until((view) => view.jitPanel!.compilations.some(({ loopBci }) => loopBci !== null));
  tell({ kind: "pause" });
  await settled();
  const before = turnsOf(await go(LINE, LINE));
  expect(turnsOf(await go(LINE, LINE, LINE)) - before).toBeLessThanOrEqual(3);

  begin(RUN);
  await until((view) => view.status === "running");
  tell(breakpointAt("return turns + 1"));
  const first = await settled();
  expect(first).toMatchObject({ reason: "at a breakpoint", code: { method: "Endless.next(long)" } });
  expect(turnsOf(await go(RUN))).toBe(turnsOf(first) + 1);
});

test("a full collection frees one object and slides the next over it", async () => {
  const { go, look } = await inspect("Compaction");
  const collection: Move = { kind: "run to", event: "collection" };
  const own = (view: View) => view.heap.objects.filter(({ label }) => label.startsWith("Compaction"));
  const [first, second] = own(await go(collection));
  expect([first.space, second.space, second.address - first.address]).toEqual(["old", "old", 8]);
  expect(own(await go(LINE)).map(({ isReachable }) => isReachable)).toEqual([false, true]);
  expect(look({ object: first.id, asksWhy: true }).object!.path).toEqual([]);

  const view = await go(collection);
  expect(view.object).toMatchObject({ now: null, history: [{ to: { space: "old" } }, { to: null }] });
  expect(own(view)).toMatchObject([{ id: second.id, label: "Compaction #2" }]);
  expect(own(view)[0].address).toBeLessThan(second.address);
});

test("a deadlock shows who waits for whom, and Back leaves it", async () => {
  const { go, begin, until } = await inspect("Deadlock");
  begin(RUN);
  const { threads } = await until(({ status }) => status === "waiting");
  expect(threads).toMatchObject([
    { name: "main", state: "WAITING", holds: [{ type: "Object" }] },
    { name: "other", state: "BLOCKED", waitsFor: { owner: "main" } },
  ]);
  expect((await go(BACK)).code!.sentence).toMatch(/^Takes the monitor of Object #\d+/);
});
