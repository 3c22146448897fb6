import type { Browser, Locator, Page } from "playwright-core";

/** The inspector as its user meets it: by the names of its buttons and regions. */
export class Screen {
  readonly errors: string[] = [];

  private constructor(readonly page: Page) {
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("dialog", (dialog) => void dialog.accept(dialog.type() === "prompt" ? "Extra" : undefined));
  }

  static async open(browser: Browser, url: string): Promise<Screen> {
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
    const screen = new Screen(await context.newPage());
    await screen.page.goto(url);
    await screen.settled();
    return screen;
  }

  async settled(): Promise<void> {
    await this.page.locator("main[aria-busy=false]").waitFor();
  }

  async choose(title: string): Promise<void> {
    await this.page.getByRole("combobox", { name: "Program" }).selectOption({ label: title });
    await this.page.locator("main[aria-busy=true]").waitFor();
    await this.settled();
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
    return this.note("What the instruction does");
  }

  output(): Promise<string | null> {
    return this.page.getByRole("log").textContent();
  }

  async stepTo(mnemonic: string): Promise<void> {
    for (let steps = 0; !(await this.sentence())!.startsWith(mnemonic); steps++) {
      if (steps === 50) throw new Error(`No ${mnemonic} came`);
      await this.press("Step");
    }
  }

  async write(source: string): Promise<void> {
    await this.page.getByRole("textbox", { name: /^Source of/ }).fill(source);
    await this.page.locator("main[aria-busy=true]").waitFor();
    await this.settled();
  }
}
