import { join } from "node:path";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { en } from "../../src/inspector/text/en.js";
import { ko } from "../../src/inspector/text/ko.js";
import type { Catalogue } from "../../src/inspector/text/phrases.js";
import { launchChromium } from "../browser/chromium.js";
import { launchFirefox } from "../browser/firefox.js";

/** An ordinary Firefox takes the wish for less motion only as a preference. */
export const launchBrowser = (): Promise<Browser> =>
  process.env.MODE === "firefox" ? launchFirefox({ "ui.prefersReducedMotion": 1 }) : launchChromium();

const UP_TO_DATE = ":not(:has([role=tabpanel][aria-busy=true]))";

/** The inspector as its user meets it: by the names of its buttons and regions. */
export class Screen {
  readonly errors: string[] = [];

  constructor(
    readonly page: Page,
    readonly text: Catalogue = en,
  ) {
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("dialog", (dialog) => void dialog.accept(dialog.type() === "prompt" ? "Extra" : undefined));
  }

  static async open(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<Screen> {
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
    const screen = new Screen(await context.newPage(), options.locale?.startsWith("ko") ? ko : en);
    await screen.page.goto(url);
    await screen.settled();
    return screen;
  }

  async settled(): Promise<void> {
    await this.page.locator(`main[aria-busy=false]${UP_TO_DATE}`).waitFor();
  }

  async choose(title: string): Promise<void> {
    await this.awaiting(() =>
      this.page.getByRole("combobox", { name: this.text.program }).selectOption({ label: title }),
    );
  }

  /** For what makes the page busy only a little later, and perhaps briefly. */
  async awaiting(action: () => Promise<unknown>): Promise<void> {
    await this.page.locator("main").evaluate((main: HTMLElement) => {
      delete main.dataset.wasBusy;
      new MutationObserver(() => (main.dataset.wasBusy = "")).observe(main, { attributeFilter: ["aria-busy"] });
    });
    await action();
    await this.page.locator(`main[data-was-busy][aria-busy=false]${UP_TO_DATE}`).waitFor();
  }

  /** If `SCREENSHOTS` names a folder. Without `widths`, at the width that the page has. */
  async photograph(name: string, widths: readonly number[] = []): Promise<void> {
    const { SCREENSHOTS } = process.env;
    if (!SCREENSHOTS) return;
    const size = this.page.viewportSize()!;
    for (const width of widths.length > 0 ? widths : [size.width]) {
      await this.page.setViewportSize({ ...size, width });
      await this.page.screenshot({ path: join(SCREENSHOTS, `${name}-${width}.png`), fullPage: true });
    }
    await this.page.setViewportSize(size);
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name: string, times = 1): Promise<void> {
    for (let i = 0; i < times; i++) {
      await this.button(name).click();
      await this.settled();
    }
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name, exact: true }).click();
    await this.page.locator(`main${UP_TO_DATE}`).waitFor();
  }

  region(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  /** The texts of a list's items, with single spaces. */
  async items(name: string, within: Locator | Page = this.page): Promise<string[]> {
    const texts = await within.getByRole("list", { name, exact: true }).first().getByRole("listitem").allTextContents();
    return texts.map((text) => text.replace(/\s+/g, " ").trim());
  }

  async note(name: string): Promise<string | null> {
    return this.page.getByRole("note", { name }).textContent();
  }

  status(): Promise<string | null> {
    return this.page.getByRole("status").textContent();
  }

  sentence(): Promise<string | null> {
    return this.note(this.text.sentence);
  }

  output(): Promise<string | null> {
    return this.page.getByRole("log").textContent();
  }

  async stepTo(mnemonic: string): Promise<void> {
    for (let steps = 0; !(await this.sentence())!.startsWith(mnemonic); steps++) {
      if (steps === 50) throw new Error(`No ${mnemonic} came`);
      await this.press(this.text.actions.step[0]);
    }
  }

  async drag({ x, y }: { x: number; y: number }, right: number, down: number): Promise<void> {
    const { mouse } = this.page;
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + right, y + down, { steps: 3 });
    await mouse.up();
  }

  async setBreakpoint(text: string): Promise<void> {
    await this.page.locator(".cm-line", { hasText: text }).click();
    await this.page.keyboard.press("F9");
  }

  /** It pastes, as Firefox's way to fill an editor adds a line. */
  async write(source: string): Promise<void> {
    const editor = this.page.getByRole("textbox", { name: /^Source of/ });
    await editor.press("ControlOrMeta+a");
    await this.awaiting(() =>
      editor.evaluate((element, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        const paste = new Event("paste", { bubbles: true, cancelable: true });
        element.dispatchEvent(Object.assign(paste, { clipboardData }));
      }, source),
    );
  }

  /** By keys, as Firefox's way to fill a number's field keeps what it held. */
  async retype(label: string, keys: string): Promise<void> {
    await this.page.getByLabel(label).press("ControlOrMeta+a");
    await this.page.keyboard.type(keys);
  }
}
