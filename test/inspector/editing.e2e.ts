// A user's own programs in the inspector.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { StaticHost } from "../browser/static-host.js";
import { compile, dalgona, hotSpot, ROOT } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { launchBrowser, Screen } from "./screen.js";
import { type Served, serveInspector } from "./server.js";
import { VERSION_1 } from "./versions.js";

const folder = scratchFolder({
  "내 폴더/greet me.java":
    "public class Greeter {\r\n  public static void main(String[] args) {\r\n    System.out.println(Words.HELLO + args[0]);\r\n  }\r\n}\r\n",
  "내 폴더/Words.java": 'class Words { static String HELLO = "안녕 "; }',
  "Solo.java": 'class Solo { public static void main(String[] args) { System.out.print("solo"); } }',
  "a/Util.java": 'package a; public class Util {\n public static String name() {\n return "a"; } }',
  "b/Util.java": 'package b; public class Util {\n public static String name() {\n return "b"; } }',
  "shop/pom.xml": "<project/>",
  "shop/src/main/java/module-info.java": "module shop {}",
  "shop/src/main/java/shop/Shop.java": `package shop; public class Shop { public static void main(String[] args) throws Exception {
    System.out.print(Shop.class.getModule().getName() + " " + new String(Shop.class.getResourceAsStream("/data/price.txt").readAllBytes())); } }`,
  "shop/src/main/resources/data/price.txt": "42",
  "shop/src/test/java/ShopTest.java": "class ShopTest { org.junit.Test missing; }",
  "built/data/price.txt": "43",
  "manifest.txt": "Main-Class: shop.Shop\nClass-Path: built/\n",
});
let browser: Browser;
let server: Served;
let screen: Screen;

beforeAll(async () => {
  [browser, server] = await Promise.all([
    launchBrowser(),
    serveInspector(),
    compile(folder, [join(ROOT, "examples/Hello.java")]),
  ]);
  await hotSpot("jar", ["cfe", join(folder, "hello.jar"), "Hello", "-C", folder, "Hello.class"]);
  await hotSpot("jar", ["cfM", join(folder, "plain.jar"), "-C", folder, "Hello.class"]);
  await hotSpot("jar", ["cfm", join(folder, "thin.jar"), join(folder, "manifest.txt")]);
  await compile(
    join(folder, "built"),
    ["module-info.java", "shop/Shop.java"].map((name) => join(folder, "shop/src/main/java", name)),
  );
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

const tabs = () => screen.page.getByRole("tablist", { name: "Files" }).getByRole("tab").allTextContents();
const editor = (name: string) => screen.page.getByRole("textbox", { name: `Source of ${name}` });

const add = (to: Screen, ...names: string[]) =>
  to.awaiting(() =>
    to.page
      .locator("input[type=file]")
      .first()
      .setInputFiles(names.map((name) => join(folder, name))),
  );

/** Firefox's driver cannot choose a folder, so there the page is handed what the browser would give it. */
async function chooseFolder(name: string): Promise<void> {
  const picker = screen.page.locator("input[webkitdirectory]");
  if (process.env.MODE !== "firefox") return picker.setInputFiles(join(folder, name));
  const contents = readdirSync(join(folder, name), { recursive: true, encoding: "utf8" })
    .filter((path) => path.includes("."))
    .map((path) => [`${name}/${path}`, readFileSync(join(folder, name, path), "utf8")]);
  await picker.evaluate((input, contents) => {
    const files = contents.map(([path, text]) =>
      Object.defineProperty(new File([text], path.split("/").at(-1)!), "webkitRelativePath", { value: path }),
    );
    Object.defineProperty(input, "files", { value: files }).dispatchEvent(new Event("change"));
  }, contents);
}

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
  await poll(() => screen.status()).toMatch(/^Waiting for input/);
  const input = screen.page.getByRole("textbox", { name: "Standard input" });
  await screen.page.keyboard.type("21\n");
  await poll(() => screen.output()).toBe("21\n42\n");
  await input.press("Control+d");
  await poll(() => screen.status()).toMatch(/^Ended with exit status 0/);
});

test("input that Back has undone is asked for again", async () => {
  await screen.write(program("int read = System.in.read();\nSystem.out.print(read);"));
  const type = async (line: string) => {
    await screen.button("Run").click();
    await poll(() => screen.status()).toMatch(/^Waiting for input/);
    await screen.page.keyboard.type(line);
    await screen.settled();
    return screen.output();
  };
  expect(await type("a\n")).toBe("a\n97");
  while ((await screen.output()) !== "") await screen.press("Back");
  expect(await type("b\n")).toBe("b\n98");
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

test("a compiled endless loop is paused with all its locals, and all of it works by keys", async () => {
  const { keyboard } = screen.page;
  await screen.write(program('long i = 0;\nint limit = 42;\nString name = "kim";\nwhile (true) i++;'));
  await keyboard.press("Control+Enter");
  await poll(() => screen.status()).toMatch(/^Running · step [1-9]/);
  await screen.page
    .getByRole("button", { name: /^a loop of Main.main.* was compiled/ })
    .first()
    .waitFor();
  await keyboard.press("Escape");
  await keyboard.press("p");
  await poll(() => screen.status()).toMatch(/^Paused/);
  const before = await screen.items("Local variables");
  expect(Number(before[1].split("= ")[1])).toBeGreaterThan(0);
  expect(before.slice(2)).toEqual(["int limit = 42", 'String name = "kim"']);
  for (const key of "lsb") await keyboard.press(key);
  await screen.settled();
  expect(await screen.items("Local variables")).toEqual(before);
  await keyboard.press("l");
});

test("a program that wrecks its VM leaves the page usable", async () => {
  const unsafe = 'var f = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");\nf.setAccessible(true);';
  await screen.write(program(`${unsafe}\n((sun.misc.Unsafe) f.get(null)).setMemory(1024, 300_000_000, (byte) 7);`));
  await screen.setBreakpoint("setMemory");
  await screen.press("Run");
  await screen.button("Run").click();
  await screen.write(program("System.out.print(1);"));
  // The VM may hang, or it may crash, and the page may hear of that before or after the edit.
  await screen.press("Restart");
  await screen.press("Run");
  expect(await screen.output()).toBe("1");
  if (await screen.button("Dismiss").isVisible()) await screen.button("Dismiss").click();
  await screen.press("Undo edits");
});

test("a new subclass that throws compiled code away is named", async () => {
  await screen.write(`public class Main {
int value() { return 1; }
static int twice(Main main) { return 2 * main.value(); }
public static void main(String[] args) throws Exception {
  Main main = new Main();
  for (int i = 0; i < 200_000; i++) twice(main);
  Class.forName("Fancy");
}
}
class Fancy extends Main { int value() { return 2; } }`);
  await screen.press("Run");
  await screen.tab("JIT");
  await poll(() => screen.region("Deoptimisations").textContent()).toContain(
    "the new class Fancy overrides Main.value",
  );
  await screen.tab("Data areas");
});

test("a long list and a long string can be read to their ends", async () => {
  await screen.write(
    program(
      'var list = new java.util.ArrayList<String>();\nwhile (list.size() < 100) list.add("n" + list.size());\nString text = "x".repeat(500);',
    ),
  );
  await screen.press("Run");
  await screen.press("Back");
  const local = (name: string) =>
    screen.page
      .getByRole("listitem")
      .filter({ hasText: `${name} =` })
      .getByRole("button");
  await local("text").click();
  await screen.region("Followed object").getByText("x".repeat(500)).waitFor();
  await screen.tab("Data areas");
  await local("list").click();
  await screen.retype("First one shown", "99\n");
  await poll(() => screen.items("Contents")).toEqual([expect.stringContaining('"n99"')]);
  await screen.tab("Data areas");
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
  await screen.retype("Young generation", "900");
  await screen.button("Apply and start again").click();
  expect(await screen.page.getByRole("alert").textContent()).toContain("must be from 192 KB to 320 MB");
  await screen.retype("Young generation", "5");
  await screen.retype("Tenuring threshold", "0");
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

test("a link and saved work of version 1 open", async () => {
  const other = await Screen.open(browser, `${server.url}#${VERSION_1.link}`);
  onTestFinished(() => other.page.context().close());
  const source = () => other.page.getByRole("textbox", { name: "Source of 인사.java" }).textContent();
  expect(await source()).toBe("class 인사 {}");
  await other.page.evaluate((json) => localStorage.setItem("dalgona-inspector:playground", json), VERSION_1.saved);
  await other.page.goto("about:blank");
  await other.page.goto(server.url);
  await other.settled();
  expect(await source()).toBe("class 인사 {}");
  await other.button("Settings").click();
  expect(await other.page.getByLabel("Tenuring threshold").inputValue()).toBe("3");
});

test.each(["Hello.class", "hello.jar"])("a dropped %s runs", async (name) => {
  await screen.awaiting(() => drop(name, readFileSync(join(folder, name))));
  expect(await screen.region("Bytecode").textContent()).toContain("Hello.main(String[])");
  await screen.press("Run");
  expect(await screen.output()).toBe("Hello, world!\n");
});

test("sources and jars survive a reload, and a visit to an example", async () => {
  await screen.choose("Resolution");
  await screen.page.reload();
  await screen.settled();
  await screen.choose("Playground");
  expect(await tabs()).toEqual(["Main.java", "Extra.java", "Classes and jars"]);
  await screen.tab("Main.java");
  expect(await screen.region("Source").textContent()).toContain("new Extra()");
  await screen.press("Run");
  expect(await screen.output()).toBe("Hello, world!\n");

  await screen.press("Undo edits");
  expect(await screen.region("Source").textContent()).toContain("sum += i");
  await screen.press("Undo: Go back to the original program");
  expect(await tabs()).toEqual(["Main.java", "Extra.java", "Classes and jars"]);
  await screen.press("Undo edits");
});

test("a class that is made for an error keeps the editor, where Tab indents", async () => {
  await screen.write(program("System.out.print(new Extra().value);"));
  await screen.press("New");
  for (const key of ["Control+Home", "End", "Enter", "Tab"]) await screen.page.keyboard.press(key);
  await screen.awaiting(() => screen.page.keyboard.type("int value = 5;"));
  expect(await editor("Extra.java").textContent()).toBe("class Extra {        int value = 5;}");
  await screen.press("Run");
  expect(await screen.output()).toBe("5");

  await screen.tab("Extra.java");
  await screen.press("Remove");
  await screen.press("Undo: Remove Extra.java");
  await screen.press("Run");
  expect(await screen.output()).toBe("5");
});

test("an added program is shown, and helpers from two packages leave it chosen", async () => {
  await screen.write(program("System.out.print(1);"));
  await add(screen, "Solo.java");
  expect(await screen.region("Source").locator("[aria-current]").textContent()).toContain("solo");
  await screen.button("Settings").click();
  await screen.page.getByLabel("Main class or jar").selectOption("Main");
  await screen.press("Apply and start again");
  await add(screen, "a/Util.java", "b/Util.java");
  expect(await tabs()).toEqual(["a/Util.java", "b/Util.java", "Solo.java", "Main.java", "Extra.java"]);
  await screen.write(program("System.out.print(a.Util.name() + b.Util.name());"));

  await screen.tab("b/Util.java");
  await screen.setBreakpoint("public static");
  await screen.press("Run");
  expect(await editor("b/Util.java").locator("[aria-current]").textContent()).toContain('return "b"');
  await screen.press("Undo edits");
});

test("a breakpoint moves to code, or says that there is none, and stops in a static block", async () => {
  await screen.write(
    `public class Main {\nstatic int a;\nstatic {\n// first\na = 1;\n}\npublic static void main(String[] args) {\nint b;\n\nb = a;\n}\n}\n// last`,
  );
  await screen.setBreakpoint("// first");
  await poll(() => screen.status()).toBe("Paused at a breakpoint · step 0");
  await screen.setBreakpoint("int b;");
  await screen.settled();
  await screen.press("Run");
  expect(await screen.region("Source").locator("[aria-current]").textContent()).toBe("b = a;");
  await screen.setBreakpoint("// last");
  expect(await screen.page.getByRole("alert").textContent()).toContain("no code at or after line 13");
  await screen.button("Dismiss").click();
  await screen.press("Undo edits");
});

test("an exception's name stays in view, and every frame can be reached", async () => {
  await screen.write(
    "public class Main {\nstatic int f(int n) {\nreturn n > 0 ? f(n - 1) : 1 / n;\n}\npublic static void main(String[] args) {\nf(200);\n}\n}",
  );
  await screen.press("Run");
  const [log, name] = [
    await screen.page.getByRole("log").boundingBox(),
    await screen.page.getByText("Exception in thread").boundingBox(),
  ];
  expect([name!.y - log!.y >= -2, name!.y - log!.y < 30, log!.height > 100]).toEqual([true, true, true]);
  await screen.press("Back");
  await screen.tab("Data areas");
  expect(await screen.sentence()).toContain("throws an ArithmeticException");
  await screen.retype("First one shown", "200\n");
  await poll(() => screen.items("Local variables")).toEqual(["int n = 200"]);
  await screen.press("Back");
  expect((await screen.region("Operand stack").boundingBox())!.y).toBeLessThan(400);
});

test("a tree and a map are drawn without overlap, and can be searched, panned and zoomed", async () => {
  await screen.write(`public class Main {
static class Tree { int key; Tree left, right; }
static Tree grow(int low, int high) {
  if (low > high) return null;
  Tree tree = new Tree();
  tree.key = (low + high) / 2;
  tree.left = grow(low, tree.key - 1);
  tree.right = grow(tree.key + 1, high);
  return tree;
}
public static void main(String[] args) {
  Tree root = grow(1, 15);
  var ages = new java.util.HashMap<>(java.util.Map.of("kim", 20, "lee", 31));
}
}`);
  await screen.press("Run");
  await screen.press("Back");
  expect((await screen.items("Local variables"))[2]).toMatch(/ages = HashMap #\d+ \{"\w+"=\d+, "\w+"=\d+\}$/);
  await screen.tab("Heap and collector");
  await screen.tab("Graph");
  const nodes = screen.page.getByRole("group", { name: "Graph" }).getByRole("button");
  await poll(() => nodes.count()).toBe(17);
  await screen.photograph("graph");
  const boxes = await nodes.evaluateAll((all) => all.map((node) => node.getBoundingClientRect().toJSON() as DOMRect));
  const overlaps = (one: DOMRect) =>
    boxes.some(
      (other) =>
        other !== one &&
        one.left < other.right &&
        other.left < one.right &&
        one.top < other.bottom &&
        other.top < one.bottom,
    );
  expect(boxes.filter(overlaps)).toEqual([]);
  const area = (await screen.page.getByRole("group", { name: "Graph" }).boundingBox())!;
  await screen.drag({ x: area.x + 5, y: area.y + 5 }, 40, 30);
  expect((await nodes.first().boundingBox())!.x).toBeCloseTo(boxes[0].x + 40, -1);
  await screen.button("Zoom in").click();
  expect((await nodes.first().boundingBox())!.width).toBeGreaterThan(boxes[0].width * 1.3);
  await screen.page.getByRole("searchbox").fill("lee");
  await screen.page.locator(".found").click();
  await poll(async () => (await screen.items("Contents")).sort()).toEqual([
    expect.stringMatching(/^"kim" → .*20/),
    expect.stringMatching(/^"lee" → .*31/),
  ]);
  await screen.button("Real structure").first().click();
  await poll(() => screen.items("Fields")).toContain("int size = 2");
  await screen.button("Real structure").first().click();
  await screen.tab("Spaces");
});

test("a class file that a source hides is named, and a jar needs no Main-Class", async () => {
  await screen.write("class Hello { public static void main(String[] args) {} }");
  await add(screen, "Hello.class");
  expect(await screen.page.getByRole("alert").textContent()).toContain("Hello.class will not be used");
  await screen.press("Undo: Add Hello.class");
  await screen.press("Remove");
  await add(screen, "plain.jar");
  await screen.press("Run");
  expect(await screen.output()).toBe("Hello, world!\n");
});

test("jars that are added in two tabs are both kept", async () => {
  const other = new Screen(await screen.page.context().newPage());
  await other.page.goto(server.url);
  await other.settled();
  writeFileSync(join(folder, "copy.jar"), readFileSync(join(folder, "plain.jar")));
  await Promise.all([add(other, "hello.jar"), add(screen, "copy.jar")]);
  const showsAll = (tab: Screen) =>
    poll(async () =>
      (await tab.items("Classes and jars"))
        .join()
        .match(/\w+\.jar/g)
        ?.sort(),
    ).toEqual(["copy.jar", "hello.jar", "plain.jar"]);
  await Promise.all([other, screen].map(showsAll));
  await other.page.reload();
  await showsAll(other);
  await other.page.close();
});

test("a project's folder runs as a module, with its resources", async () => {
  await screen.press("Undo edits");
  await screen.press("Remove");
  await screen.awaiting(() => chooseFolder("shop"));
  await screen.press("Run");
  expect(await screen.output()).toBe("shop 42");
});

test.each([
  [["-cp", "built", "shop.Shop"], "null 43"],
  [["-jar", "thin.jar"], "null 43"],
  [["-p", "built", "-m", "shop/shop.Shop"], "shop 43"],
])("the command line's %j finds its classes and resources", async (args, output) => {
  const given = await serveInspector(args, folder);
  onTestFinished(given.stop);
  const other = await Screen.open(browser, given.url);
  await other.press("Run");
  expect(await other.output()).toBe(output);
  await other.page.context().close();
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
  // The server has compiled it, so the page has started no javac.
  expect(
    await other.page.evaluate(
      () => performance.getEntriesByName(new URL("dalgona/manifest.json", location.href).href).length,
    ),
  ).toBe(1);
  await other.press("Run");
  expect([await other.output(), other.errors]).toEqual([output, []]);
  await other.page.context().close();
});

test("the static site works from the plainest of hosts, and in a frame", async () => {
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

  await other.button("Share").click();
  await other.page.getByRole("checkbox", { name: "Bytecode" }).uncheck();
  const code = other.page.getByRole("textbox", { name: "HTML to paste" });
  await poll(() => code.inputValue()).toMatch(/^<iframe .*classes=.*<\/iframe>$/);
  writeFileSync(join(folder, "blog.html"), `<!doctype html><body style="width: 760px">${await code.inputValue()}`);
  await other.page.goto(`${host.url}blog.html`);
  const frame = other.page.frameLocator("iframe");
  await poll(() => frame.getByRole("status").textContent()).toBe("Paused · step 6");
  expect(await frame.getByRole("list", { name: "Operands" }).first().textContent()).toBe("int 2");
  expect([
    await frame.getByRole("region", { name: "Bytecode" }).count(),
    await frame.getByRole("tab").allTextContents(),
  ]).toEqual([0, ["Call.java", "Data areas"]]);
  await other.photograph("embedded");
  await frame.getByRole("textbox", { name: "Source of Call.java" }).press("x");
  await poll(() => frame.getByRole("status").textContent()).toBe("The program has errors.");
  await other.page.context().close();
});
