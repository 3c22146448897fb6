import { SITE } from "../../src/inspector/site.js";
import { launchChromium } from "../../test/browser/chromium.js";
import { Screen } from "../../test/inspector/screen.js";
import { serveInspector } from "../../test/inspector/server.js";
import { median } from "./measure.js";

const STEPS = 100;
const EDITS = 9;
/** How long a user looks at a pause. */
const LOOKING_MS = 3000;

const MILLION_OBJECTS = `public class Main {
  record Node(Node next) {}
  public static void main(String[] args) {
    Node head = null;
    for (int i = 0; i < 1_000_000; i++) head = new Node(head);
    System.gc();
    while (true) head = new Node(head.next());
  }
}`;

/** A breakpoint that is never reached keeps it interpreted, so that the timeline has moments all along. */
const LONG_RUN = `public class Main {
  public static void main(String[] args) {
    for (long i = 0; ; i++)
      if (i < 0)
        return;
  }
}`;
const LONG_RUN_MS = 3000;
/** Enough for all the understudies to reach their stations. */
const CATCHING_UP_MS = 6 * LONG_RUN_MS;

async function timeOf(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** From the click until the page has laid out the new state. */
function timePress(screen: Screen, name: string): Promise<number> {
  return screen.button(name).evaluate(
    (button: HTMLElement) =>
      new Promise<number>((resolve) => {
        const main = document.querySelector("main")!;
        const observer = new MutationObserver(() => {
          if (main.ariaBusy !== "false") return;
          observer.disconnect();
          main.getBoundingClientRect();
          resolve(performance.now() - started);
        });
        observer.observe(main, { attributeFilter: ["aria-busy"] });
        const started = performance.now();
        button.click();
      }),
  );
}

/** From the last key until the page is paused again, as the test's driver sees it. */
async function timeEdit(screen: Screen, source: string): Promise<number> {
  await screen.page.getByRole("textbox", { name: /^Source of/ }).fill(source);
  return timeOf(() => untilPaused(screen));
}

const untilPaused = ({ page }: Screen) =>
  page.waitForFunction(() => document.querySelector("main")?.ariaBusy === "false");

/** The inspector's costs in Chromium, in milliseconds. */
export async function* measureInspector(): AsyncGenerator<[what: string, ms: number]> {
  const [browser, server] = await Promise.all([launchChromium(), serveInspector()]);
  try {
    const screen = new Screen(await browser.newPage());
    const open = (url: string) => timeOf(() => screen.page.goto(url).then(() => untilPaused(screen)));
    yield ["opening an example", await open(`${server.url}#ageing`)];
    yield [
      "javac's checkpoint, made once",
      await timeOf(() => fetch(server.url + SITE.tools).then((got) => got.blob())),
    ];
    async function* time(what: string, button: string, times: number): AsyncGenerator<[string, number]> {
      const samples = [];
      for (let i = 0; i < times; i++) samples.push(await timePress(screen, button));
      yield [`${what}, median`, median(samples)];
      yield [`${what}, slowest`, Math.max(...samples)];
    }
    await screen.tab("Data areas");
    yield* time("Step", "Step", STEPS);
    yield* time("Back", "Back", STEPS);

    await screen.choose("Playground");
    await screen.page.waitForTimeout(LOOKING_MS);
    const edits = [];
    for (let i = 0; i <= EDITS; i++) edits.push(await timeEdit(screen, `${MILLION_OBJECTS} // ${i}`));
    yield ["the first edit", edits[0]];
    yield ["a later edit, median", median(edits.slice(1))];
    await screen.setBreakpoint("while");
    await screen.tab("Heap and collector");
    await screen.press("Run");
    yield ["Back at once after the run, 1M objects", await timePress(screen, "Back")];
    yield ["Back again at once, 1M objects", await timePress(screen, "Back")];
    yield* time("Step, 1M objects", "Step", STEPS);
    yield* time("Back over a step, 1M objects", "Back", STEPS);

    await screen.press("Undo edits");
    await screen.write(LONG_RUN);
    await screen.setBreakpoint("return");
    await screen.button("Run").click();
    await screen.page.waitForTimeout(LONG_RUN_MS);
    await screen.press("Pause");
    yield ["Back at once, 3 s run", await timePress(screen, "Back")];
    await screen.page.waitForTimeout(CATCHING_UP_MS);
    yield* time("20 more Backs later, 3 s run", "Back", 20);
    yield* time("100 more at once, 3 s run", "Back", STEPS);
    await screen.page.waitForTimeout(CATCHING_UP_MS);
    const timeline = screen.page.getByRole("slider", { name: "Timeline" });
    const lastStep = Number(await timeline.getAttribute("max"));
    for (const percent of [90, 60, 30]) {
      const jump = () => screen.awaiting(() => timeline.fill(String(Math.floor((lastStep * percent) / 100))));
      yield [`timeline to ${percent}%, 3 s run`, await timeOf(jump)];
    }

    const given = await serveInspector(["examples/Hello.java"]);
    yield ["opening a source file", await open(given.url).finally(given.stop)];
  } finally {
    server.stop();
    await browser.close();
  }
}
