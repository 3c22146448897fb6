import { launchChromium } from "../../test/browser/chromium.js";
import { Screen } from "../../test/inspector/screen.js";
import { serveInspector } from "../../test/inspector/server.js";
import { median } from "./measure.js";

const STEPS = 100;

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

/** The inspector's costs in Chromium, in milliseconds. */
export async function* measureInspector(): AsyncGenerator<[what: string, ms: number]> {
  const [browser, server] = await Promise.all([launchChromium(), serveInspector()]);
  try {
    const started = performance.now();
    const screen = await Screen.open(browser, `${server.url}#ageing`);
    yield ["opening, compiling and starting", performance.now() - started];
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
    await screen.write(MILLION_OBJECTS);
    await screen.page.getByText("while").click();
    await screen.page.keyboard.press("F9");
    await screen.tab("Heap and collector");
    await screen.press("Run");
    yield* time("Step, 1M objects", "Step", STEPS);
    yield* time("Back, 1M objects", "Back", 5);
  } finally {
    server.stop();
    await browser.close();
  }
}
