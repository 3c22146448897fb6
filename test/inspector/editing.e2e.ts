// A user's own programs in the inspector, in Chromium.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../browser/chromium.js";
import { StaticHost } from "../browser/static-host.js";
import { compile, dalgona, hotSpot, ROOT } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { Screen } from "./screen.js";
import { type Served, serveInspector } from "./server.js";

const folder = scratchFolder({
  "내 폴더/greet me.java":
    "public class Greeter {\r\n  public static void main(String[] args) {\r\n    System.out.println(Words.HELLO + args[0]);\r\n  }\r\n}\r\n",
  "내 폴더/Words.java": 'class Words { static String HELLO = "안녕 "; }',
});
let browser: Browser;
let server: Served;
let screen: Screen;

beforeAll(async () => {
  [browser, server] = await Promise.all([
    launchChromium(),
    serveInspector(),
    compile(folder, [join(ROOT, "examples/Hello.java")]),
  ]);
  await hotSpot("jar", ["cfe", join(folder, "hello.jar"), "Hello", "-C", folder, "Hello.class"]);
  screen = await Screen.open(browser, server.url);
});

afterEach(() => expect(screen.errors).toEqual([]));

afterAll(async () => {
  server?.stop();
  await browser?.close();
});

const program = (body: string) =>
  `public class Main {\npublic static void main(String[] args) throws Exception {\n${body}\n}\n}`;
const poll = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 60_000 });

async function drop(name: string, bytes: Uint8Array): Promise<void> {
  const dataTransfer = await screen.page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    [name, [...bytes]] as const,
  );
  await screen.page.dispatchEvent("main", "drop", { dataTransfer });
}

test("javac's errors are shown in place", async () => {
  await screen.write(program("int x = missing;"));
  expect(await screen.status()).toBe("The program has errors.");
  expect(await screen.output()).toMatch(/^Main\.java:3: error: cannot find symbol\n +symbol: +variable missing/);
  expect(await screen.page.locator(".cm-lintRange-error").textContent()).toBe("missing");
});

test("the console takes input", async () => {
  await screen.write(
    program(
      "var in = new java.util.Scanner(System.in);\nwhile (in.hasNextInt()) System.out.println(2 * in.nextInt());",
    ),
  );
  await screen.button("Run").click();
  await poll(() => screen.status()).toMatch(/^Waiting/);
  const input = screen.page.getByRole("textbox", { name: "Standard input" });
  await input.fill("21");
  await input.press("Enter");
  await poll(() => screen.output()).toBe("21\n42\n");
  await input.press("Control+d");
  await poll(() => screen.status()).toMatch(/^Ended with exit status 0/);
});

test("a program's strings and names stay text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  await screen.write(
    program(`String text = "${markup}";\nThread.currentThread().setName(text);\nSystem.out.println(text);`),
  );
  await screen.stepTo("return");
  expect([await screen.output(), (await screen.items("Threads"))[0]]).toEqual([`${markup}\n`, `▶ ${markup} RUNNABLE`]);
  for (const panel of ["Classes", "Heap and collector", "Data areas"]) {
    await screen.tab(panel);
    await poll(() => screen.page.getByRole("tabpanel").textContent()).toContain(markup);
    expect(await screen.page.locator("img[src=x]").count()).toBe(0);
  }
});

test("an endless loop is paused, and all of it works by keys", async () => {
  const { keyboard } = screen.page;
  await screen.write(program("long i = 0;\nwhile (true) i++;"));
  await keyboard.press("Control+Enter");
  await poll(() => screen.status()).toMatch(/^Running · step [1-9]/);
  await keyboard.press("Escape");
  await keyboard.press("p");
  await poll(() => screen.status()).toMatch(/^Paused/);
  const before = await screen.items("Local variables");
  expect(Number(before[1].split("= ")[1])).toBeGreaterThan(100_000);
  for (const key of "lsb") await keyboard.press(key);
  await screen.settled();
  expect(await screen.items("Local variables")).toEqual(before);
  await keyboard.press("l");
});

test("a program that wrecks its VM leaves the page usable", async () => {
  const unsafe = 'var f = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");\nf.setAccessible(true);';
  await screen.write(program(`${unsafe}\n((sun.misc.Unsafe) f.get(null)).setMemory(1024, 300_000_000, (byte) 7);`));
  await screen.button("Run").click();
  await screen.page.waitForTimeout(3000);
  await screen.write(program("System.out.print(1);"));
  await screen.press("Run");
  expect(await screen.output()).toBe("1");
  if (await screen.button("Dismiss").isVisible()) await screen.button("Dismiss").click();
});

test("Run can go slowly, and stops at a breakpoint", async () => {
  await screen.write(program("int a = 1;\nint b = 2;\nint c = 3;"));
  await screen.page.getByText("int c").click();
  await screen.page.keyboard.press("F9");
  await screen.page.getByRole("slider", { name: "Speed" }).fill("2");
  await screen.button("Run").click();
  await poll(() => screen.status()).toBe("Paused at a breakpoint · step 4");
  await screen.page.getByRole("slider", { name: "Speed" }).fill("4");
});

test("a million objects are counted, and a few of them drawn", async () => {
  await screen.write(
    program(
      "record Node(Node next) {}\nNode head = null;\nfor (int i = 0; i < 1_000_000; i++) head = new Node(head);\nSystem.gc();\nhead.next();",
    ),
  );
  await screen.press("Run");
  await screen.press("Back", 1);
  await screen.tab("Heap and collector");
  await poll(() => screen.region("Old generation").textContent()).toMatch(
    /1,0\d\d,\d{3} objects.*1,000,000 Main\$1Node/,
  );
  expect(await screen.page.locator(".diagram .chip").count()).toBeLessThan(50);
  await screen.page.getByRole("button", { name: "Node #999999," }).click();
  await screen.button("Why is this alive?").click();
  await poll(() => screen.items("Path from a root")).toEqual([
    "local head of Main.main → Main$1Node #1000000",
    "field next → Main$1Node #999999",
  ]);
});

test("heap sizes and the tenuring threshold can be set", async () => {
  await screen.write(program("int[] kept = {1};\nwhile (true) kept[0] += new int[1000].length;"));
  await screen.button("Settings").click();
  await screen.page.getByLabel("Young generation").fill("900");
  await screen.button("Apply and start again").click();
  expect(await screen.page.getByRole("alert").textContent()).toContain("must be from 192 KB to 320 MB");
  await screen.page.getByLabel("Young generation").fill("5");
  await screen.page.getByLabel("Tenuring threshold").fill("0");
  await screen.press("Apply and start again");
  await screen.press("Next collection");
  await screen.button("Now").click();
  expect(await screen.region("Eden").textContent()).toContain("of 4.0 MB");
  await screen.page.getByRole("button", { name: /^int\[1\] #\d+, old, held by local kept/ }).waitFor();
});

test("files that are not Java are named, and nothing is lost", async () => {
  await screen.write(program("System.out.println(new Extra().getClass());"));
  await screen.press("New");
  for (const [name, message] of [
    ["photo.png", "is not a .java, .class or .jar file"],
    ["A.class", "is not a class file"],
    ["a.jar", "is not a jar"],
    ["A.java", "is not Java source"],
  ]) {
    await drop(name, Uint8Array.of(0x89, 0, 1, 2));
    await poll(() => screen.page.getByRole("alert").textContent()).toContain(`${name} ${message}`);
  }
  await screen.button("Dismiss").click();
  await screen.press("Run");
  expect(await screen.output()).toBe("class Extra\n");
});

test("a link opens the same sources elsewhere, beside the work that is there", async () => {
  await screen.button("Share").click();
  const field = screen.page.getByRole("textbox", { name: "Link" });
  await poll(() => field.inputValue()).toContain("#link=");
  const other = await Screen.open(browser, await field.inputValue());
  await screen.button("Close").click();
  await other.press("Run");
  expect(await other.output()).toBe("class Extra\n");
  await other.choose("Playground");
  expect(await other.region("Source").textContent()).toContain("sum += i");
  await other.page.context().close();
});

test.each(["Hello.class", "hello.jar"])("a dropped %s runs", async (name) => {
  await drop(name, readFileSync(join(folder, name)));
  await screen.page.locator("main[aria-busy=true]").waitFor();
  await screen.settled();
  expect(await screen.region("Bytecode").textContent()).toContain("Hello.main(String[])");
  await screen.press("Run");
  expect(await screen.output()).toBe("Hello, world!\n");
});

test("sources and jars survive a reload, and a visit to an example", async () => {
  await screen.choose("Resolution");
  await screen.page.reload();
  await screen.settled();
  await screen.choose("Playground");
  expect(await screen.page.getByRole("tablist", { name: "Files" }).getByRole("tab").allTextContents()).toEqual([
    "Main.java",
    "Extra.java",
    "Classes and jars",
  ]);
  expect(await screen.region("Source").textContent()).toContain("new Extra()");
  await screen.press("Run");
  expect(await screen.output()).toBe("Hello, world!\n");

  await screen.button("Undo edits").click();
  await poll(() => screen.region("Source").textContent()).toContain("sum += i");
});

test.each([
  [["내 폴더/greet me.java", "내 폴더/Words.java", "세상"], "Greeter", "안녕 세상\n"],
  [["-jar", "hello.jar", "jar"], "Hello", "Hello, jar!\n"],
])("the command line's %j is paused at the first instruction of main", async (args, main, output) => {
  const given = await serveInspector(args, folder);
  onTestFinished(given.stop);
  const other = await Screen.open(browser, given.url);
  expect(await other.region("PC register").textContent()).toContain(`0 getstaticin ${main}.main`);
  if (main === "Greeter")
    expect(await other.region("Source").locator("[aria-current]").textContent()).toContain("println");
  await other.press("Run");
  expect([await other.output(), other.errors]).toEqual([output, []]);
  await other.page.context().close();
});

test("the static site works from the plainest of hosts", async () => {
  const host = new StaticHost(folder);
  expect(await dalgona(["inspect", "--site", join(folder, "site")], { timeoutMs: 500_000 })).toMatchObject({
    status: 0,
    stderr: "",
  });
  await host.start();
  onTestFinished(() => host.stop());
  const other = await Screen.open(browser, `${host.url}site/#call`);
  await other.stepTo("iadd");
  await other.press("Back");
  expect([await other.items("Operands"), other.errors]).toEqual([["int 2"], []]);
  await other.page.context().close();
});
