// Every claim of every guide, checked against the running VM in both languages.
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { en } from "../../src/inspector/text/en.js";
import type { Catalogue } from "../../src/inspector/text/phrases.js";
import { launchBrowser, Screen } from "./screen.js";
import { type Served, serveInspector } from "./server.js";

let browser: Browser;
let server: Served;
let screen: Screen;
let t: Catalogue;

beforeAll(async () => void ([browser, server] = await Promise.all([launchBrowser(), serveInspector()])));

afterAll(async () => {
  server?.stop();
  await browser?.close();
});

const poll = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 60_000 });
const press = (action: keyof Catalogue["actions"], times = 1) => screen.press(t.actions[action][0], times);
const group = (name: string) => screen.page.getByRole("group", { name, exact: true });
const chip = (label: string) => screen.page.getByRole("button", { name: `${label},` });
const pc = () => screen.region(t.pcRegister).textContent();
const operands = () => screen.items(t.operands);
const frames = () => screen.region(t.jvmStacks).locator(".frame .title").allTextContents();
const loaded = () => group(t.loader("application")).getByRole("button").allTextContents();
const statics = (name: string) => screen.items(t.staticFields, group(t.classNamed(name)));
const entries = () => screen.page.getByRole("row").filter({ hasText: "Maths" }).locator(".state").allTextContents();
const heat = (method: string) =>
  screen.page.getByRole("meter", { name: t.heatOf(method) }).getAttribute("aria-valuenow");
const isIn = async (label: string, box: string) => {
  const [inner, outer] = [(await chip(label).boundingBox())!, (await screen.region(box).boundingBox())!];
  return (
    inner.x >= outer.x && inner.x < outer.x + outer.width && inner.y >= outer.y && inner.y < outer.y + outer.height
  );
};

/** By the English claim, so that no claim can change without its check. */
const CHECKS: Record<string, () => Promise<void>> = {
  async "This is a real JVM, paused at the first instruction of main."() {
    expect([await screen.status(), await pc()]).toEqual([
      `${t.paused(null)} · ${t.step(0)}`,
      expect.stringMatching(/0 iconst_0.*Main\.main/),
    ]);
  },
  async "Press Step to run one instruction, and Back to undo it."() {
    await press("step");
    expect(await operands()).toEqual(["int 0"]);
    await press("back");
    expect(await operands()).toEqual([]);
  },
  async "Edit the program, drop in your own files, or choose a guided example from the menu at the top left."() {
    const menu = screen.page.getByRole("combobox", { name: t.program });
    const { x, y } = (await menu.boundingBox())!;
    expect([x < 300, y < 60, await menu.getByRole("option").count()]).toEqual([
      true,
      true,
      Object.keys(t.guides).length,
    ]);
    expect(await screen.page.getByRole("textbox", { name: t.sourceOf("Main.java") }).isEditable()).toBe(true);
  },

  async "Press Step four times: main stores 2 in x, then pushes 2 and 3 on its operand stack."() {
    await press("step", 4);
    expect([(await screen.items(t.locals))[1], await operands()]).toEqual(["int x = 2", ["int 3", "int 2"]]);
  },
  async "At the next step, the call moves them into the locals a and b of a new frame."() {
    await press("step");
    expect([await screen.items(t.locals), (await frames()).length]).toEqual([["int a = 2", "int b = 3"], 2]);
  },
  async "Three more, and iadd has replaced them with their sum."() {
    await press("step", 2);
    expect(await screen.sentence()).toBe(`iadd ${t.opArithmetic("2", "+", "3")}`);
    await press("step");
    expect(await operands()).toEqual(["int 5"]);
  },
  async "One more, and ireturn has handed the 5 back to main."() {
    expect(await pc()).toContain("ireturn");
    await press("step");
    expect([await operands(), await frames()]).toEqual([["int 5"], ["Call.main(String[])"]]);
  },

  async "Before main starts, Loading and its superclass Base are loaded, but Plugin is not."() {
    expect(await loaded()).toEqual(["Base", "Loading"]);
  },
  async "Press Next class load: Class.forName asks the application loader, which asks its parents before it defines Plugin itself."() {
    await press("classLoad");
    expect(await loaded()).toEqual(["Base", "Loading", "Plugin"]);
    expect(await screen.note(t.delegationName)).toBe(
      t.delegation(["application", "platform", "bootstrap"], "application"),
    );
  },
  async "Plugin is now initialising. Press Step twice, and version goes from 0 to 7."() {
    expect(await screen.region(t.classNamed("Plugin")).locator("[aria-current]").textContent()).toContain(
      t.phases.initializing[0],
    );
    expect(await screen.items(t.staticFields)).toEqual(["int version = 0"]);
    await press("step", 2);
    expect(await screen.items(t.staticFields)).toEqual(["int version = 7"]);
  },

  async "javac copied the constant LIMIT into main as bipush 10. Press Step twice: reading it has not loaded Config."() {
    expect(await screen.sentence()).toMatch(/^bipush 10/);
    await press("step", 2);
    expect([(await screen.items(t.locals))[1], await group(t.classNamed("Config")).count()]).toEqual([
      "int limit = 10",
      0,
    ]);
  },
  async "Step again: getstatic needs Config, which appears in the method area with LIMIT at 10 and count still 0."() {
    expect(await pc()).toContain("getstatic");
    await press("step");
    expect(await statics("Config")).toEqual(["int LIMIT = 10", "int count = 0"]);
  },
  async "Two more steps, and its initialiser has assigned 5."() {
    await press("step", 2);
    expect(await statics("Config")).toEqual(["int LIMIT = 10", "int count = 5"]);
  },

  async "A class file names other classes and methods only by text, so the entries for Maths and twice are symbolic."() {
    expect(await entries()).toEqual([t.entryStates.symbolic, t.entryStates.symbolic]);
  },
  async "Press Over twice: the first call has resolved both."() {
    await press("over", 2);
    expect(await entries()).toEqual([t.entryStates.resolved, t.entryStates.resolved]);
  },
  async "Press it twice more: the second call is next, and has nothing left to resolve."() {
    await press("over", 2);
    expect(await screen.sentence()).toBe(`invokestatic #7 ${t.opInvokeStatic(["8"], "Maths.twice(int)")}`);
  },

  async "Press Next collection, and click Node #1 to follow it: it has been copied to a survivor space, at age 1."() {
    await press("collection");
    await chip("Node #1").click();
    await poll(() => screen.note(t.whereabouts)).toBe(`${t.spaces.survivor}, ${t.age(1)}`);
  },
  async "Each further collection copies it to the other survivor space, one older, and frees the dead arrays."() {
    const sides = [];
    for (const age of [1, 2, 3]) {
      if (age > 1) await press("collection");
      expect(await screen.note(t.whereabouts)).toBe(`${t.spaces.survivor}, ${t.age(age)}`);
      sides.push(await isIn("Node #1", t.survivor("0")));
      expect(await screen.page.getByRole("button", { name: /^byte\[100000\]/ }).count()).toBeLessThanOrEqual(2);
    }
    expect(sides).toEqual([sides[0], !sides[0], sides[0]]);
  },
  async "Once its age has reached the tenuring threshold, 3 here, the next one promotes it."() {
    expect(await screen.note(t.caption)).toBe(t.heapLegend("1.0 MB", "256.0 MB", 3));
    await press("collection");
    expect([await screen.note(t.whereabouts), await isIn("Node #1", t.spaces.old)]).toEqual([t.spaces.old, true]);
  },

  async "Press Next collection three times: no Request is freed, and the chart climbs."() {
    await press("collection", 3);
    const numbers = (await screen.page.getByRole("button", { name: /^Request #/ }).allTextContents()).map((each) =>
      Number(/#(\d)/.exec(each)![1]),
    );
    expect(
      await screen.page.getByRole("button", { name: t.reaches.none[0] }).filter({ hasText: "Request" }).count(),
    ).toBe(0);
    expect(numbers).toEqual(expect.arrayContaining([1, 2, 3, 4, 5]));
    const points = (await screen.region(t.chart).locator(".total").getAttribute("points"))!.split(" ");
    const after = [1, 3, 5].map((index) => Number(points[index].split(",")[1]));
    expect(after[0] > after[1] && after[1] > after[2]).toBe(true);
  },
  async "Click Request #1 and ask why it is alive: the path starts at the static field seen."() {
    await chip("Request #1").click();
    await screen.button(t.whyAlive).click();
    await poll(async () => (await screen.items(t.pathFromRoot))[0]).toContain(
      `${t.staticRoot("Leak.seen")} → ArrayList`,
    );
  },
  async "Run ends in an OutOfMemoryError."() {
    await press("run");
    expect(await screen.output()).toContain("java.lang.OutOfMemoryError: Java heap space");
  },

  async "Each call and each turn of a loop warms a method."() {
    await screen.stepTo("goto");
    const before = Number(await heat("HotLoop.main"));
    await press("step");
    expect([await heat("HotLoop.score"), Number(await heat("HotLoop.main")) - before]).toEqual(["4", 1]);
  },
  async "Press Next compilation until the loop of main is compiled, with score and square inlined."() {
    const isCompiled = async () => (await screen.status())!.includes(t.loopCompiled("HotLoop.main(String[])"));
    for (let presses = 0; presses < 3 && !(await isCompiled()); presses++) await press("compilation");
    expect(await isCompiled()).toBe(true);
    expect(await screen.items(t.inlinedName)).toEqual(
      ["score", "square"].map((name) => `↳ ${t.inlined(`HotLoop.${name}(int)`)}`),
    );
    await poll(() => screen.page.getByLabel(t.wasmText).textContent()).toMatch(/^\(func \$HotLoop::main[^]*i32\.mul/);
  },
  async "Then Run: at n = 2,000,000 the code meets a branch that had never run, and leaves for the interpreter as “unreached”."() {
    const exits = () => screen.region(t.deoptimizations).textContent();
    expect(await exits()).not.toContain(t.deoptimizationCause("unreached"));
    await press("run");
    expect([await screen.output(), await exits()]).toEqual([
      "57000000\n",
      expect.stringContaining(t.deoptimizationCause("unreached")),
    ]);
  },

  async "Press Run to reach the breakpoint: main holds the account's monitor, and other is BLOCKED on it."() {
    await press("run");
    expect(await screen.items(t.threads)).toEqual([
      `▶ main RUNNABLE ${t.holds} Account #1`,
      `other BLOCKED ${t.wants} Account #1 ${t.ownedBy("main")}`,
    ]);
  },
  async "Click other to see its own stack."() {
    await screen.button("other").click();
    await poll(() => screen.items(t.locals)).toEqual(["Account this = Account #1", "int amount = 5"]);
    expect(await screen.sentence()).toBe(t.threadBlocked("Account #1", "main"));
  },
  async "Press Step three times: main is in deposit, and has entered the monitor again without waiting."() {
    await press("step", 3);
    expect([(await frames())[0], (await screen.items(t.threads))[0]]).toEqual([
      "Account.deposit(int)",
      `▶ main RUNNABLE ${t.holds} Account #1`,
    ]);
  },
  async "Run on: other gets the monitor once main lets go, and the balance ends at 15."() {
    await press("run");
    expect(await screen.output()).toBe("15\n");
  },
};

describe.each([
  ["en-GB", 1366, 768],
  ["ko-KR", 768, 1024],
])("in %s at %i pixels", (locale, width, height) => {
  beforeAll(async () => {
    screen = await Screen.open(browser, server.url, { locale, viewport: { width, height }, reducedMotion: "reduce" });
    t = screen.text;
    return () => screen.page.context().close();
  });

  test.each(Object.keys(en.guides) as (keyof typeof en.guides)[])("%s", async (id) => {
    const { title, claims } = t.guides[id];
    if (id !== "playground") await screen.choose(title);
    expect([await screen.note(t.guide), claims.length]).toEqual([claims.join(" "), en.guides[id].claims.length]);
    for (const [index, claim] of en.guides[id].claims.entries()) {
      await CHECKS[claim]();
      if (index === 1) await screen.photograph(`${id}-${locale}`, [768, 1100, 1600]);
    }
    expect(screen.errors).toEqual([]);
  });
});
