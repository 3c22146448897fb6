// C libraries, compiled here with `cc`, must behave as they do on HotSpot.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { LIBRARY, REFERENCE_HOME } from "../support/jdk.js";
import { MODES, REFERENCE_OPTIONS } from "../support/modes.js";
import { compile, dalgona, hotSpot, run, WITHOUT_KOFFI } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "libjunk.so": "This is no library, though it is long enough to have the header of one.",
});
const source = (name: string) => join(import.meta.dirname, name);
const options = ["--enable-native-access=ALL-UNNAMED", `-Djava.library.path=${folder}`, "-cp", folder];

const hasLinker = LIBRARY.release >= 22;
const PROGRAMS = [
  "Natives",
  "Loading",
  "Limits",
  "Addresses",
  "Threads",
  "Identity",
  ...(hasLinker ? ["Linking"] : []),
];

async function compileC(name: string, file: string, ...flags: string[]): Promise<void> {
  const includes = ["include", "include/linux"].map((path) => `-I${join(LIBRARY.home, path)}`);
  const output = join(folder, `lib${name}.so`);
  const outcome = await run("cc", ["-O2", "-shared", "-fPIC", ...includes, "-o", output, source(file), ...flags]);
  expect(outcome).toMatchObject({ status: 0, stderr: "" });
}

const IDENTITIES = ["IN_PLACE", "WAITS", "KERNEL"];

async function compileIdentities(): Promise<void> {
  await compileC("keeper", "keeper.c");
  for (const name of IDENTITIES) await compileC(name, "identity.c", `-D${name}`, join(folder, "libkeeper.so"));
}

beforeAll(() =>
  Promise.all([
    compile(folder, ["-XDstringConcat=inline", ...PROGRAMS.map((name) => source(`${name}.java`))]),
    compileC("natives", "natives.c"),
    compileC("addresses", "addresses.c", "-Wl,--no-as-needed", join(REFERENCE_HOME, "lib/server/libjvm.so")),
    compileC("threads", "threads.c", "-pthread"),
    compileIdentities(),
    compileC("linking", "linking.c"),
    compileC("hooks", "hooks.c", "-DVERSION=JNI_VERSION_1_2"),
    compileC("future", "hooks.c", "-DVERSION=0x7f0000"),
  ]),
);

async function expectSameAsHotSpot(mode: string, args: string[], lastLine: RegExp): Promise<void> {
  const expected = await hotSpot("java", [...REFERENCE_OPTIONS, ...args]);
  expect(expected.stdout.trimEnd().split("\n").at(-1)).toMatch(lastLine);
  expect(await dalgona([...MODES[mode], ...args])).toEqual(expected);
}

describe.concurrent("JNI", () => {
  test("a wait that needs the event loop is refused in a call from C on the VM's own thread", async () => {
    expect(await dalgona([...options, "Limits"])).toEqual({
      status: 0,
      stdout: "Dalgona cannot wait for I/O in a call from C\n3\n",
      stderr: "",
    });
  });

  test("addresses, mappings, descriptors and symbols are shared with C", () => {
    const quiet = LIBRARY.release >= 23 ? ["--sun-misc-unsafe-memory-access=allow"] : [];
    return expectSameAsHotSpot("default", [...quiet, ...options, "Addresses", folder], /^linking: 7 true$/);
  });

  test("C blocks, keeps data for each thread, and attaches its own", () =>
    expectSameAsHotSpot("default", [...options, "Threads"], /^done$/));

  test.each(IDENTITIES)("C sees each Java thread as one thread, and a dependency ends well: %s", (library) =>
    expectSameAsHotSpot("default", [...options, "Identity", library], /^kept by a dependency$/),
  );

  test.runIf(hasLinker)("the foreign linker", () => {
    const libraries = ["liblinking.so", "libthreads.so"].map((name) => join(folder, name));
    return expectSameAsHotSpot("default", [...options, "Linking", ...libraries], /^on the caller's: main$/);
  });

  test.each(Object.keys(MODES))("the function table: %s", (mode) =>
    expectSameAsHotSpot(mode, [...options, "Natives"], /^hook$/),
  );

  test("loading and unloading", () =>
    expectSameAsHotSpot("default", ["-XX:-PrintWarnings", ...options, "Loading"], /^unloaded: true$/));

  test("without koffi, Java runs and a library is refused", async () => {
    const env = WITHOUT_KOFFI;
    const { status, stderr } = await dalgona([...options, "Natives"], { env });
    expect(status).toBe(1);
    expect(stderr).toMatch(/UnsatisfiedLinkError: .*libnatives.so: loading a C library needs .* koffi\n/);
  });

  // From Debian's libxerial-sqlite-jdbc-java.
  const sqlite = "/usr/share/java/xerial-sqlite-jdbc.jar";
  test.runIf(existsSync(sqlite))("sqlite-jdbc", async () => {
    const classes = join(folder, "sqlite");
    await compile(classes, ["-cp", sqlite, source("Sqlite.java")]);
    const libraries = `-Djava.library.path=/usr/lib/${process.arch === "arm64" ? "aarch64" : "x86_64"}-linux-gnu/jni`;
    const args = [options[0], libraries, "-cp", `${classes}:${sqlite}`, "Sqlite"];
    await expectSameAsHotSpot("default", args, /UNIQUE constraint failed/);
  });
});
