// The panels, on the built-in programs.
import axe from "axe-core";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser, Screen } from "./screen.js";
import { type Served, serveInspector } from "./server.js";

let browser: Browser;
let server: Served;
let screen: Screen;

beforeAll(async () => {
  [browser, server] = await Promise.all([launchBrowser(), serveInspector()]);
  screen = await Screen.open(browser, server.url);
});

afterEach(() => expect(screen.errors).toEqual([]));

afterAll(async () => {
  server?.stop();
  await browser?.close();
});

const group = (name: string) => screen.page.getByRole("group", { name, exact: true });
const chip = (label: string) => screen.page.getByRole("button", { name: `${label},` });
const poll = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 60_000 });

test("the playground shows the five data areas on one screen, and runs", async () => {
  const areas = {
    "Shared by all threads": ["Method area", "Heap"],
    "Each thread's own": ["JVM stacks", "PC register", "Native method stack"],
  };
  for (const [owner, names] of Object.entries(areas)) {
    for (const name of names) {
      const { x, y, width, height } = (await group(owner).getByRole("region", { name, exact: true }).boundingBox())!;
      expect([x + width <= 1366, y + height <= 768, height > 50], name).toEqual([true, true, true]);
    }
  }
  expect(await screen.status()).toBe("Paused · step 0");
  await screen.press("Run");
  expect(await screen.output()).toBe("Sum: 6\n");
});

test("a method call and its frames", async () => {
  await screen.choose("A method call and its frames");
  await screen.stepTo("iadd");
  expect(await screen.items("Operands")).toEqual(["int 3", "int 2"]);
  expect(await screen.items("Local variables")).toEqual(["int a = 2", "int b = 3"]);
  expect(await screen.items("Local variables", group("Frame of Call.main(String[])"))).toEqual([
    "String[] args = String[0]",
    "int x = 2",
  ]);
  expect(await screen.sentence()).toBe("iadd Pops 2 and 3, and pushes 2 + 3.");
  expect(await screen.region("Source").locator("[aria-current]").textContent()).toContain("return a + b;");
  expect(await screen.region("Bytecode").locator("[aria-current]").textContent()).toMatch(/^2 iadd/);
  expect(await screen.region("PC register").textContent()).toContain("2 iadd");

  await screen.press("Step");
  expect(await screen.items("Operands")).toEqual(["int 5"]);
  expect(await screen.region("Operand stack").getByRole("img", { name: "changed" }).count()).toBe(1);
  await screen.press("Step");
  expect(await screen.region("Operand stack").count()).toBe(1);
  expect(await screen.items("Operands")).toEqual(["int 5"]);
});

test("stepping back gives each earlier state exactly", async () => {
  await screen.press("Restart");
  const state = () => screen.page.locator("main").ariaSnapshot();
  const states = [];
  while (!(await screen.status())!.startsWith("Ended")) {
    states.push(await state());
    await screen.press("Step");
  }
  expect([states.length, await screen.output()]).toEqual([14, "5\n"]);
  for (const earlier of states.reverse()) {
    await screen.press("Back");
    expect(await state()).toBe(earlier);
  }
  expect(await screen.button("Back").isDisabled()).toBe(true);
});

test("loading at start, and Class.forName", async () => {
  await screen.choose("Loading, and Class.forName");
  const loaded = () => group("application loader").getByRole("button").allTextContents();
  expect(await loaded()).toEqual(["Base", "Loading"]);
  await screen.press("Next class load");
  expect([await loaded(), await screen.output()]).toEqual([["Base", "Loading", "Plugin"], "main starts\n"]);
  expect(await screen.note("Delegation")).toBe(
    "Asked in turn: application → platform → bootstrap. Defined by the application loader.",
  );
  expect(await screen.items("Phases")).toEqual([
    "loaded step 5",
    "verified step 5",
    "prepared step 5",
    "initialising step 5",
    "initialised not yet",
  ]);
  expect(await screen.items("Static fields")).toEqual(["int version = 0"]);
  await screen.press("Step", 2);
  expect(await screen.items("Static fields")).toEqual(["int version = 7"]);

  await screen.button("java.lang.System").click();
  await poll(() => screen.note("Delegation")).toMatch(
    /^Asked in turn: application → .*bootstrap\. Defined by the bootstrap loader\.$/,
  );
});

test("resolution, with the pool numbered as javap numbers it", async () => {
  await screen.choose("Resolution");
  const entry = () =>
    screen.page.getByRole("row", { name: "Maths.twice:(I)I" }).filter({ hasText: "Methodref" }).textContent();
  await screen.stepTo("invokestatic");
  expect(await entry()).toMatch(/^#7Methodref.*symbolic$/);
  expect(await screen.sentence()).toContain("First, #7 must be resolved.");
  await screen.press("Over");
  expect(await entry()).toMatch(/→ the method at 0x[0-9a-f]+resolved$/);
  await screen.stepTo("invokestatic");
  expect(await screen.sentence()).toBe("invokestatic #7 Pops 8, and calls Maths.twice(int) in a new frame.");

  await screen.tab("javap -v -p -s");
  await poll(() => screen.page.getByLabel("javap listing").textContent()).toMatch(
    /#7 = Methodref .*Maths\.twice:\(I\)I[^]*descriptor: \(\[Ljava\/lang\/String;\)V/,
  );
});

test("from Eden to the old generation", async () => {
  await screen.choose("From Eden to the old generation");
  await screen.press("Over", 5);
  await chip("Node #1").click();
  await poll(() => screen.note("Whereabouts")).toBe("Eden, age 0");
  const places = [];
  for (let i = 0; i < 4; i++) {
    await screen.press("Next collection");
    places.push(await screen.note("Whereabouts"));
  }
  expect(places).toEqual(["Survivor space, age 1", "Survivor space, age 2", "Survivor space, age 3", "Old generation"]);
  expect((await screen.items("History"))[0]).toMatch(/^Collection 4: promoted to 0x/);
  expect(await screen.items("Fields")).toEqual(["Node next = Node #2"]);

  const captions = [];
  for (const scene of ["Stop", "Roots", "Reach", "Copy", "Age", "Promote", "Free"]) {
    await screen.button(scene).click();
    captions.push(await screen.note("Caption"));
    const garbage = await screen.page.getByRole("button", { name: "unreachable" }).count();
    expect(garbage > 0, scene).toBe(["Reach", "Copy", "Age", "Promote"].includes(scene));
  }
  expect(captions[5]).toContain(
    "Those of age 3 or more, and those that do not fit, go to the old generation: 3 objects here.",
  );
  await screen.page.getByRole("img", { name: /^4 collections/ }).waitFor();

  await screen.press("Restart");
  await screen.press("Next collection", 2);
  await screen.press("Back");
  expect(await chip("Node #1").getAttribute("aria-label")).toBe("Node #1, age 1, held by local keeper of Ageing.main");
});

test("a leak", async () => {
  await screen.choose("A leak");
  await screen.press("Next collection", 3);
  await screen.button("Now").click();
  await chip("Request #2").click();
  await screen.button("Why is this alive?").click();
  await poll(() => screen.items("Path from a root")).toEqual([
    expect.stringMatching(/^static field Leak\.seen → ArrayList #\d+$/),
    expect.stringMatching(/^field elementData → Object\[\d+\]/),
    "element 1 → Request #2",
  ]);
  await screen.press("Run");
  expect(await screen.output()).toContain("java.lang.OutOfMemoryError: Java heap space");
  await screen.page.getByRole("button", { name: /^Play full collection/ }).click();
  await screen.button("Compact").click();
  expect(await screen.note("Caption")).toContain("slide to the start of the old generation");
});

test("two threads and a lock", async () => {
  await screen.choose("Two threads and a lock");
  await screen.press("Run");
  expect(await screen.items("Threads")).toEqual([
    "▶ main RUNNABLE holds Account #1",
    "other BLOCKED wants Account #1 from main",
  ]);
  await screen.button("other").click();
  await poll(() => screen.items("Local variables")).toEqual(["Account this = Account #1", "int amount = 5"]);
  await screen.stepTo("monitorexit");
  await screen.press("Step");
  await screen.press("Switch thread");
  expect(await screen.items("Threads")).toEqual(["main RUNNABLE", "▶ other RUNNABLE holds Account #1"]);
  await screen.press("Run");
  expect(await screen.output()).toBe("15\n");
});

test("the timeline has marks, and goes to any moment and back", async () => {
  await screen.choose("A hot loop");
  await screen.press("Run");
  const timeline = screen.page.getByRole("slider", { name: "Timeline" });
  const lastStep = (await timeline.getAttribute("max"))!;
  await screen.awaiting(() => timeline.fill("3"));
  expect([await screen.status(), await screen.output(), await timeline.getAttribute("max")]).toEqual([
    "Paused · step 3",
    "",
    lastStep,
  ]);
  await screen.awaiting(() =>
    screen.page
      .getByRole("button", { name: /^a loop of HotLoop.main.* was compiled/ })
      .first()
      .dispatchEvent("click"),
  );
  expect(await screen.region("Compilations").textContent()).toContain("a loop of HotLoop.main");
  await screen.awaiting(() => timeline.press("End"));
  expect(await screen.output()).toBe("57000000\n");
  const { x, y, width, height } = (await timeline.boundingBox())!;
  await screen.drag({ x: x + width - 6, y: y + height / 2 }, -width / 2, 0);
  const step = Number(await timeline.inputValue());
  expect(step / Number(lastStep)).toBeCloseTo(0.5, 1);
  await poll(() => screen.status()).toBe(`Paused · ${screen.text.step(step)}`);
});

test.each(["light", "dark"] as const)("the %s theme passes an accessibility check", async (colorScheme) => {
  while ((await screen.page.locator("html").getAttribute("data-theme")) !== colorScheme) await screen.press("Theme");
  await screen.page.evaluate(axe.source);
  // The whole result would be slow to bring over.
  const violations = () =>
    screen.page.evaluate(async () => {
      const found = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
      return found.violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
    });
  await screen.choose(colorScheme === "dark" ? "A leak" : "From Eden to the old generation");
  await screen.press("Next collection", 2);
  await screen.button("Now").click();
  await screen.page.locator(".chip").first().click();
  for (const tab of ["Spaces", "Graph", "Data areas", "Classes", "JIT"]) {
    await screen.tab(tab);
    await poll(() => screen.page.getByRole("tabpanel").locator("section").count()).toBeGreaterThan(0);
    expect(await violations(), tab).toEqual([]);
  }
  for (const dialog of ["Share", "Settings"]) {
    await screen.button(dialog).click();
    await screen.button("Close").waitFor();
    expect(await violations(), dialog).toEqual([]);
    await screen.photograph(`${dialog}-${colorScheme}`);
    await screen.button("Close").click();
  }
});

test.each([
  ["a tablet", 768, 1024],
  ["a laptop at 200%", 683, 384],
])("on %s nothing lies beyond the edge, and touch works", async (name, width, height) => {
  const other = await Screen.open(browser, `${server.url}#call`, { viewport: { width, height }, hasTouch: true });
  onTestFinished(() => other.page.context().close());
  // Firefox's driver has no touch.
  await other.button("Step")[process.env.MODE === "firefox" ? "click" : "tap"]();
  await poll(() => other.items("Operands")).toEqual(["int 2"]);
  for (const region of ["Operand stack", "PC register"]) {
    const box = (await other.region(region).boundingBox())!;
    expect([box.x + box.width <= width, box.y + box.height <= 1024], region).toEqual([true, true]);
  }
  await other.photograph(name);
  for (const tab of ["Classes", "Heap and collector", "JIT", "Data areas"]) {
    await other.tab(tab);
    expect(await other.page.evaluate(() => document.documentElement.scrollWidth), tab).toBeLessThanOrEqual(width);
  }
});

test("the line that is about to run stays in view when the window narrows, and a step leaves the page still", async () => {
  const other = await Screen.open(browser, `${server.url}#statics`, { viewport: { width: 1366, height: 1000 } });
  onTestFinished(() => other.page.context().close());
  const isInView = () =>
    other
      .region("Source")
      .locator("[aria-current]")
      .evaluate(
        (line) => line.getBoundingClientRect().bottom <= line.closest(".editor")!.getBoundingClientRect().bottom,
      );
  await other.press("Step", 3);
  await other.page.setViewportSize({ width: 768, height: 600 });
  await poll(isInView).toBe(true);
  await other.page.evaluate(() => scrollTo(0, 500));
  for (const key of "bs") await other.awaiting(() => other.page.keyboard.press(key));
  await poll(isInView).toBe(true);
  expect(await other.page.evaluate(() => scrollY)).toBe(500);
});

test("the console can be resized, and the language switched for good", async () => {
  const height = async () => (await screen.region("Console").boundingBox())!.height;
  const [before, grip] = [await height(), (await screen.page.getByRole("separator").boundingBox())!];
  await screen.drag({ x: grip.x + 50, y: grip.y + grip.height / 2 }, 0, -100);
  expect(await height()).toBeGreaterThan(before + 90);

  await screen.choose("A method call and its frames");
  await screen.page.getByRole("combobox", { name: "Language" }).selectOption("ko");
  expect(await screen.note("명령어가 하는 일")).toBe("iconst_2 int 값 2를 스택에 넣습니다.");
  await screen.page.reload();
  await poll(() => screen.status()).toBe("멈춤 · 0단계");
});
