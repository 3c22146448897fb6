// Dalgona for Windows beside HotSpot for Windows, both under Wine. docs/windows.md lists what is left out, and why.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { fetchJdk } from "../../scripts/package/staging.js";
import { programsIn } from "../programs/catalogue.js";
import { REFERENCE_OPTIONS } from "../support/modes.js";
import { ROOT, run, type RunOptions } from "../support/processes.js";
import { dalgona, newFolder, node, onWindows, provideWindows, windowsPath } from "./wine.js";

const source = (name: string) => windowsPath(join(ROOT, `${name}.java`));
const OWN_SOURCES = [
  ...["Paths", "Launches", "Connections"].map((name) => source(`test/windows/${name}`)),
  ...["Check", "Streams", "Compression"].map((name) => source(`test/os/${name}`)),
];
/** From Debian's libh2-java and libjetty9-java. */
const SHOP_JARS = [
  "h2",
  "servlet-api",
  ...["server", "servlet", "security", "http", "io", "util", "util-ajax"].map((name) => `jetty9-${name}`),
].map((name) => windowsPath(`/usr/share/java/${name}.jar`));
/** HotSpot warns of functions that Wine lacks. */
const QUIET = "-XX:-PrintWarnings";

/** Under Wine 8, HotSpot 21 crashes when it lists the network's interfaces, as it does to seed a random number. */
const STEADY = 17;
/** One asks for the bean that only Unix has. The other meets that crash, and needs Java 21. */
const FAIL_ON_HOTSPOT = ["Management", "VirtualThreads"];

provideWindows();

/** Release 21 is the one that the package has. */
describe.each([21, 17])("library %i", (release) => {
  const homes = new Map<number, string>();
  let classes: string;

  const hotSpot = (command: string, args: readonly string[], options?: RunOptions, of = release) =>
    onWindows(
      join(homes.get(of)!, `bin/${command}.exe`),
      [command === "java" ? QUIET : `-J${QUIET}`, ...args],
      options,
    );
  const ours = (args: readonly string[], options: RunOptions = {}) =>
    dalgona(args, { ...options, env: release === 21 ? {} : { DALGONA_JAVA_HOME: windowsPath(homes.get(release)!) } });

  async function compile(args: readonly string[]): Promise<void> {
    const options = ["-J-XX:TieredStopAtLevel=1", "-nowarn", "-g", "-encoding", "UTF-8", "-d", classes];
    const { status, stderr } = await hotSpot("javac", [...options, ...args]);
    expect(status, stderr).toBe(0);
  }

  async function expectAgreement(
    args: readonly string[],
    { reference = release, endsAbruptly = false } = {},
  ): Promise<void> {
    const expected = await hotSpot("java", [...REFERENCE_OPTIONS, ...args], { cwd: newFolder() }, reference);
    expect(expected.stdout).not.toBe("");
    if (!endsAbruptly) expect(expected.status, expected.stderr).toBe(0);
    expect(await ours(args, { cwd: newFolder() })).toEqual(expected);
  }

  beforeAll(async () => {
    for (const each of [21, 17]) homes.set(each, (await fetchJdk(each, "Windows")).home);
    classes = windowsPath(newFolder());
    await compile(["--release", "17", ...OWN_SOURCES]);
  });

  test.each(["Streams", "Compression"])("%s", (name) => expectAgreement(["-cp", `none;${classes}`, name]));

  test.each(["Paths", "Launches", "Connections"])("%s", (name) =>
    expectAgreement(["-cp", classes, name], { reference: STEADY }),
  );

  test("a C library", async () => {
    const folder = newFolder();
    const includes = ["include", "include/win32"].map((path) => `-I${join(homes.get(release)!, path)}`);
    const output = ["-o", join(folder, "natives.dll"), join(ROOT, "test/jni/natives.c")];
    expect(await run("x86_64-w64-mingw32-gcc", ["-O2", "-shared", ...includes, ...output])).toMatchObject({
      status: 0,
    });
    await compile(["-XDstringConcat=inline", source("test/jni/Natives")]);
    const args = [`-Djava.library.path=${windowsPath(folder)}`, "-cp", classes, "Natives"];
    // HotSpot's C library holds a part of the errors back until the end, so only their order differs.
    const { stdout } = await hotSpot("java", [...REFERENCE_OPTIONS, ...args]);
    expect(stdout).toMatch(/hook\r\n$/);
    expect(await ours(args)).toMatchObject({ status: 3, stdout });
  });

  test.each(["Drawing", "Filters"])("%s", async (name) => {
    await compile([
      "--release",
      "17",
      "-sourcepath",
      windowsPath(join(ROOT, "test/graphics")),
      source(`test/graphics/${name}`),
    ]);
    await expectAgreement(["-Djava.awt.headless=true", "-cp", classes, name]);
  });

  test("H2 and Jetty", async () => {
    const classPath = ["-cp", [classes, ...SHOP_JARS].join(";")];
    await compile(["--release", "17", ...classPath, source("test/windows/Shop")]);
    await expectAgreement(
      ["-Dorg.eclipse.jetty.LEVEL=OFF", "-Dorg.eclipse.jetty.util.log.announce=false", ...classPath, "Shop"],
      { reference: STEADY },
    );
  });

  test("javac writes the same classes and messages", async () => {
    const compileWith = async (javac: typeof ours) => {
      const cwd = newFolder();
      cpSync(join(ROOT, "test/os"), join(cwd, "src"), { recursive: true });
      const outcome = await javac(["-encoding", "UTF-8", "-Xlint:all", "-d", "out", "src\\*.java"], { cwd });
      const names = readdirSync(join(cwd, "out"));
      return { ...outcome, classes: names.map((name) => [name, readFileSync(join(cwd, "out", name), "base64")]) };
    };
    const expected = await compileWith((args, options) => hotSpot("javac", args, options));
    expect(expected.classes.length).toBeGreaterThan(15);
    expect(await compileWith((args, options) => ours(["javac", ...args], options))).toEqual(expected);
  });

  test("the sandbox's files behave as Windows' do", async () => {
    const cwd = newFolder();
    const expected = await hotSpot(
      "java",
      ["-Dsun.stdout.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-cp", classes, "Paths", "portable"],
      { cwd },
      STEADY,
    );
    const env = { DALGONA_JAVA_HOME: release === 21 ? "" : windowsPath(homes.get(release)!) };
    writeFileSync(
      join(cwd, "run.mjs"),
      `import { runJava } from "dalgona";
      const { stdout, stderr } = await runJava({ classPath: [process.argv[2]], mainClass: "Paths", args: ["portable"] });
      process.stdout.write(stdout + stderr);`,
    );
    const stdout = expected.stdout.replaceAll("\r\n", "\n");
    expect(await node(["run.mjs", classes], { cwd, env })).toEqual({ ...expected, status: 0, stdout });
  });

  test("the API calls, grants folders, sets a working folder and variables, draws text, and starts Java with all its powers", async () => {
    const cwd = newFolder();
    cpSync(join(import.meta.dirname, "embedder.mjs"), join(cwd, "embedder.mjs"));
    const env = { DALGONA_JAVA_HOME: release === 21 ? "" : windowsPath(homes.get(release)!) };
    expect(await node(["embedder.mjs", classes], { cwd, env })).toEqual({
      status: 0,
      stdout: [
        "42 C:\\work",
        "written DejaVu Sans",
        "from a child",
        "sugar sweet false false",
        "sugar sweet true true",
        `openjdk ${release}`,
        "",
      ].join("\n"),
      stderr: "",
    });
  });

  describe("the test programs", () => {
    const programs = ["test/programs", "test/programs/modern"]
      .flatMap((folder) => programsIn(join(ROOT, folder)))
      .filter(({ since, until }) => since <= release && release <= until);

    beforeAll(async () => {
      const visible = new Set(
        programs.flatMap(({ options }) => options.filter((option) => /^--add-(exports|modules)/.test(option))),
      );
      for (const isIndy of [false, true]) {
        const paths = programs.filter(({ usesInvoke }) => usesInvoke === isIndy).map(({ path }) => windowsPath(path));
        await compile([
          "-cp",
          classes,
          `-XDstringConcat=${isIndy ? "indyWithConstants" : "inline"}`,
          ...visible,
          ...paths,
        ]);
      }
    });

    test.concurrent.each(programs.filter(({ name }) => !FAIL_ON_HOTSPOT.includes(name)))(
      "$name",
      ({ name, options, endsAbruptly }) => expectAgreement([...options, "-cp", classes, name], { endsAbruptly }),
    );
  });
});
