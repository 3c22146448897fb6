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
  const started = performance.now();
  await untilPaused(screen);
  return performance.now() - started;
}

const untilPaused = ({ page }: Screen) =>
  page.waitForFunction(() => document.querySelector("main")?.ariaBusy === "false");

/** The inspector's costs in Chromium, in milliseconds. */
export async function* measureInspector(): AsyncGenerator<[what: string, ms: number]> {
  const [browser, server] = await Promise.all([launchChromium(), serveInspector()]);
  try {
    const screen = new Screen(await browser.newPage());
    const started = performance.now();
    await screen.page.goto(`${server.url}#ageing`);
    await untilPaused(screen);
    yield ["opening an example", performance.now() - started];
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
    const edits = [];
    for (let i = 0; i <= EDITS; i++) edits.push(await timeEdit(screen, `${MILLION_OBJECTS} // ${i}`));
    yield ["the first edit, with the start of javac", edits[0]];
    yield ["a later edit, median", median(edits.slice(1))];
    await screen.page.getByText("while").click();
    await screen.page.keyboard.press("F9");
    await screen.tab("Heap and collector");
    await screen.press("Run");
    await screen.page.waitForTimeout(LOOKING_MS);
    yield ["Back after the run, 1M objects", await timePress(screen, "Back")];
    yield ["Back again at once, 1M objects", await timePress(screen, "Back")];
    yield* time("Step, 1M objects", "Step", STEPS);
    yield* time("Back over a step, 1M objects", "Back", STEPS);
  } finally {
    server.stop();
    await browser.close();
  }
}
