import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Understudies } from "../../src/inspector/machine/understudies.js";
import { floatText } from "../../src/inspector/machine/views/values.js";
import type { Move } from "../../src/inspector/messages.js";
import type { View } from "../../src/inspector/view.js";
import { scratchFolder } from "../support/scratch.js";
import { localsOf, outputOf, reasonOf, sentenceOf, Subjects } from "./subject.js";

const STEP: Move = { kind: "into", unit: "instruction" };
const LINE: Move = { kind: "over", unit: "line" };
const BACK: Move = { kind: "back" };
const RUN: Move = { kind: "run" };
const COLLECTION: Move = { kind: "run to", event: "collection" };

const subjects = new Subjects(scratchFolder(), "Subjects.java");
const inspect = subjects.inspect.bind(subjects);
const breakpointAt = subjects.breakpointAt.bind(subjects);

beforeAll(() => subjects.prepare());

test("going back repeats clocks, entropy, input, thread switches, collections and compilations", async () => {
  const { go, begin, settled, until, look, tell } = await inspect("Chaos");
  tell(breakpointAt("int hash ="));
  begin(RUN);
  await until(({ status }) => status === "waiting");
  tell({ kind: "input", text: "typed\n" });
  const views = [await settled(), await go(LINE), await go(STEP), await go(LINE)];
  expect(views[0].collectionCount).toBeGreaterThan(10);
  expect(localsOf(views[0])).toContain('String line = "typed"');
  expect(outputOf(views[3])).toMatch(/^typed\n-?\d+\n$/);
  for (const view of views.slice(0, -1).reverse()) {
    expect(await go(BACK)).toEqual(view);
    // That was remembered. Looking at something else takes a replay.
    await look({ panel: "jit" });
    expect(await look({})).toEqual(view);
  }
  expect(await go(LINE)).toEqual(views[1]);
});

test("on a slow machine, the event loop turns before the first thread has run", async () => {
  subjects.slownessMs = 101;
  onTestFinished(() => void (subjects.slownessMs = 0));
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
  expect(sentenceOf(await go({ kind: "over", unit: "instruction" }))).toBe("Pops 4 into local 9 (result).");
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
  expect(await go(RUN)).toMatchObject({ status: "ended", reason: ["exitStatus", 0] });
  expect(sentenceOf(await go(BACK))).toBe("Ends this frame, and the caller goes on.");
});

test("a compiled endless loop can be paused, stepped, and stopped at a new breakpoint", async () => {
  const { go, begin, settled, until, tell } = await inspect("Endless", { panel: "jit" });
  const turnsOf = (view: View) => Number(view.thread!.frames.items.at(-1)!.slots!.locals[1].text);
  begin(RUN);
  await until((view) => view.jitPanel!.compilations.items.some(({ loopBci }) => loopBci !== null));
  tell({ kind: "pause" });
  await settled();
  const before = turnsOf(await go(LINE, LINE));
  expect(turnsOf(await go(LINE, LINE, LINE)) - before).toBeLessThanOrEqual(3);

  begin(RUN);
  await until((view) => view.status === "running");
  tell(breakpointAt("return turns + 1"));
  const first = await settled();
  expect(first).toMatchObject({ reason: ["atBreakpoint"], code: { method: "Endless.next(long)" } });
  expect(turnsOf(await go(RUN))).toBe(turnsOf(first) + 1);
});

test("a full collection frees one object and slides the next over it", async () => {
  const { go, look } = await inspect("Compaction");
  const collection: Move = { kind: "run to", event: "collection" };
  const own = (view: View) => view.heap.objects.filter(({ label }) => label.startsWith("Compaction"));
  const [first, second] = own(await go(collection));
  expect([first.space, second.space, second.address - first.address]).toEqual(["old", "old", 8]);
  expect(own(await go(LINE)).map(({ reach }) => reach)).toEqual(["none", "strong"]);
  expect((await look({ object: first.id, asksWhy: true })).object!.why!.path).toEqual([]);

  const view = await go(collection);
  expect(view.object).toMatchObject({ now: null, history: [{ to: { space: "old" } }, { to: null }] });
  expect(own(view)).toMatchObject([{ id: second.id, label: "Compaction #2" }]);
  expect(own(view)[0].address).toBeLessThan(second.address);
});

test("a deadlock shows who waits for whom, and Back leaves it", async () => {
  const { go, begin, until, look } = await inspect("Deadlock");
  begin(RUN);
  const { threads } = await until(({ status }) => status === "waiting");
  expect(sentenceOf(await look({ thread: threads.items[1].id }))).toMatch(
    /^This thread is blocked: it wants the monitor of Object #\d+, which main holds/,
  );
  await look({});
  expect(threads.items).toMatchObject([
    { name: "main", state: "WAITING", holds: [{ type: "Object" }] },
    { name: "other", state: "BLOCKED", waitsFor: { owner: "main" } },
  ]);
  expect(sentenceOf(await go(BACK))).toMatch(/^Takes the monitor of Object #\d+/);
});

test("locals that compiled code never reads again keep their values", async () => {
  const { begin, settled, until, tell } = await inspect("Unread", { panel: "jit" });
  begin(RUN);
  await until((view) => view.jitPanel!.compilations.total > 0);
  tell({ kind: "pause" });
  expect(localsOf(await settled()).slice(1, 3)).toEqual(["int limit = 42", 'String name = "kim"']);
});

test("a subclass that throws code away is named, and the class that was loaded is on show", async () => {
  const { go, look } = await inspect("Overriding", { panel: "classes" });
  const load: Move = { kind: "run to", event: "class load" };
  expect((await go(load)).classPanel!.chosen!.name).toBe("Plain");
  await go(RUN);
  expect((await look({ panel: "jit" })).jitPanel!.deoptimizations).toContainEqual(
    expect.objectContaining({ place: null, cause: ["methodOverridden", "Fancy", "Plain.value"] }),
  );
});

test("two threads that want each other's locks are a deadlock", async () => {
  const { begin, until } = await inspect("Embrace");
  begin(RUN);
  expect(reasonOf(await until(({ status }) => status === "waiting"))).toMatch(/^Deadlock: main and other each want/);
});

test("input that Back has undone is asked for again", async () => {
  const { go, begin, settled, until, tell } = await inspect("Echo");
  const type = async (text: string) => {
    begin(LINE);
    expect(await until(({ status }) => status === "waiting")).toMatchObject({
      reason: ["waitsForInput"],
      wantsInput: true,
    });
    tell({ kind: "input", text });
    return localsOf(await settled())[1];
  };
  expect(await type("a")).toBe("int read = 97");
  expect(outputOf(await go(BACK))).toBe("");
  expect(await type("b")).toBe("int read = 98");
});

test("a breakpoint that is set while a step waits ends that step", async () => {
  const { begin, settled, until, tell } = await inspect("Echo");
  begin({ kind: "out" });
  await until(({ status }) => status === "waiting");
  tell(breakpointAt("// It has been read."));
  tell({ kind: "input", text: "a" });
  expect((await settled()).reason).toEqual(["atBreakpoint"]);
});

test("collections are shown as their contents, a page at a time", async () => {
  const { go, look, tell } = await inspect("Holders");
  tell(breakpointAt("// All are full."));
  const locals = (await go(RUN)).thread!.frames.items[0].slots!.locals.slice(1);
  const [shown, printed] = [locals.slice(0, -2).map(({ contents }) => contents), outputOf(await look({}))];
  expect(shown).toEqual(printed.trim().split("\n"));
  const { object } = locals.at(-2)!;
  const { rows } = (await look({ object, firsts: { rows: 990 } })).object!.now!;
  expect([rows.total, rows.items.length, rows.items[9].text]).toEqual([1000, 10, expect.stringMatching(/\(999\)$/)]);
  expect((await look({ object, showsStructure: true })).object!.now!.rows.items.map(({ name }) => name)).toContain(
    "elementData",
  );
  expect((await look({ object: locals.at(-1)!.object })).object!.now!.text).toBe("가".repeat(500));
});

test("the timeline goes back and forth over one run, from other VMs that have followed it", async () => {
  const { worker, latest, go } = await inspect("Unread");
  subjects.slownessMs = 101;
  onTestFinished(() => void (subjects.slownessMs = 0));
  const last = await go({ kind: "run to", event: "compilation" });
  const { marks, lastStep } = latest.timeline;
  expect([marks.map(({ event }) => event), lastStep]).toEqual([["class load", "compilation"], last.step]);
  const { understudies } = worker["run"];
  await vi.waitUntil(() => !understudies["runner"], 60_000);
  const waiting = understudies["all"].map(({ execution }) => execution);
  expect((await go(BACK)).step).toBe(lastStep - 1);
  const glimpsed = await go(BACK, BACK);
  expect([glimpsed.step, waiting.includes(worker["execution"]!)]).toEqual([lastStep - 3, true]);
  await go({ kind: "go to", step: Math.floor(lastStep / 2) });
  expect(waiting).toContain(worker["execution"]);
  expect(await go({ kind: "go to", step: lastStep - 3 })).toEqual(glimpsed);
  expect(localsOf(await go({ kind: "go to", step: 2 }))).toEqual(["String[] args = String[0]", "int limit = 42"]);
  expect(localsOf(await go({ kind: "go to", step: lastStep }))).toEqual(localsOf(last));
  await go({ kind: "go to", step: 2 }, STEP);
  expect(latest.timeline.lastStep).toBe(3);
  expect(understudies["all"].filter(({ execution }) => execution.programTime > 3)).toEqual([]);
});

test.each([
  ["a breakpoint", "int hash ="],
  ["the end", "no line has this"],
])("Back from %s takes a follower's views, which are those of a replay", async (_, line) => {
  subjects.hasFollower = true;
  const replays = vi.spyOn(Understudies.prototype, "take");
  const following = vi.spyOn(Understudies.prototype, "follow").mockReturnValue();
  onTestFinished(() => ((subjects.hasFollower = false), replays.mockRestore(), following.mockRestore()));
  const { go, look, tell } = await inspect("Chaos");
  tell(breakpointAt(line));
  tell({ kind: "input", text: "typed\n" });
  const last = await go(COLLECTION, STEP, COLLECTION, RUN);
  replays.mockClear();
  const views = [await go(BACK), await go(BACK), await go(BACK)];
  expect([views.map(({ step }) => last.step - step), replays.mock.calls]).toEqual([[1, 2, 3], []]);
  await look({ panel: "jit" });
  expect([await look({}), replays.mock.calls.length]).toEqual([views[2], 1]);
});

test("floating-point values are written as Java writes them", () => {
  expect([1e7, 1.5e-4, 100, 0.001, -0, NaN, 4.9e-324].map((each) => floatText(each, false))).toEqual([
    "1.0E7",
    "1.5E-4",
    "100.0",
    "0.001",
    "-0.0",
    "NaN",
    "4.9E-324",
  ]);
});
