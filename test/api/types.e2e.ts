// What `dalgona types` writes is checked by TypeScript, with a program that uses it.
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { dalgona, hotSpot, ROOT } from "../support/processes.js";
import { compiledFixture } from "./fixtures.js";

const SAME = `type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
  const is = <Expected>() => <Actual>(_value: Actual, ..._: Same<Actual, Expected> extends true ? [] : [never]) => {};`;

const { folder, classes } = compiledFixture("Library", {
  "package.json": '{ "type": "module" }',
  "broken/A.class": "not a class",
  "in-node.ts": `import { createJvm } from "dalgona";
    import type { Library_Point, List } from "./node.js";
    ${SAME}
    using jvm = await createJvm();
    const Library = jvm.type("fixtures.Library");
    is<bigint>()(Library.twice(Library.BIG));
    Library.counter = 1;
    using library = new Library();
    is<[number, number, string]>()([library.size$, library.size(), library.then$()] as [number, number, string]);
    is<Library_Point>()(Library.point());
    is<List<string>>()(new (jvm.type("fixtures.Library.Point"))(1, ["a"]).tags());
    is<string[]>()([...Library.point().tags()]);
    Library.pick(1, "a", 2);
    Library.pick(jvm.cast("short", 1));
    Library.fill(new Uint8Array(1));
    Library.when(new Date());
    Library.twiceLater(Promise.resolve(1)).thenAccept((value) => is<number>()(value));
    Library.describe({ visit: (value) => value + 1, label: async () => "n" });
    const list = new (jvm.type("java.util.ArrayList"))<string>();
    list.sort((one, other) => one.localeCompare(other));
    is<number>()(list.stream().map((text) => text.length).findFirst().get());
    is<List<string>>()(jvm.type("java.util.Collections").unmodifiableList(list));
    is<number>()(new (jvm.type("java.util.TreeMap"))({ a: 1 }).firstEntry().getValue());
    Library.count(list);
    Library.count(new (jvm.type("other.Undeclared"))());
    const found: unknown = list;
    if (found instanceof jvm.type("fixtures.Library")) is<string>()(found.name);
    is<number>()(jvm.type<{ size: number }>("fixtures.Hidden").size);
    jvm.type(String("any name")).anything();
    jvm.type("fixtures.Library[]");
    // @ts-expect-error
    jvm.type("fixtures.Librarry");
    // @ts-expect-error
    Library.missing();
    // @ts-expect-error
    Library.twice("1");
    // @ts-expect-error
    Library.BIG = 1n;
    // @ts-expect-error
    Library.count(new (jvm.type("java.util.HashSet"))());
    // @ts-expect-error
    Library.onAnotherThread(() => "text");
    // @ts-expect-error
    list.add(1);
    // @ts-expect-error
    new (jvm.type("java.util.List"))();`,
  "in-browser.ts": `import { createJvm } from "dalgona/browser";
    import type {} from "./browser.js";
    ${SAME}
    await using jvm = await createJvm();
    const Library = await jvm.type("fixtures.Library");
    is<Promise<bigint>>()(Library.twice(await Library.BIG));
    is<Promise<string>>()((await new Library()).name);
    for await (const tag of await (await Library.point()).tags()) is<string>()(tag);
    // @ts-expect-error
    Library.counter = 1;`,
});

test("the declarations check a program, in Node and in a browser", async () => {
  const jar = join(folder, "한 글.jar");
  await hotSpot("jar", ["--create", "--file", jar, "-C", classes, "."]);
  const [node, browser] = ["node.d.ts", "browser.d.ts"].map((name) => join(folder, name));
  const done = { status: 0, stdout: "", stderr: "" };
  expect(await dalgona(["types", "-o", node, jar, "java.util"])).toEqual(done);
  expect(await dalgona(["types", "--browser", classes, "-o", browser])).toEqual(done);

  const files = [node, browser, join(folder, "in-node.ts"), join(folder, "in-browser.ts")];
  const entry = (name: string) => [join(ROOT, `src/api/${name}/index.ts`)];
  const program = ts.createProgram(files, {
    ...{ strict: true, target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.NodeNext, types: ["node"] },
    typeRoots: [join(ROOT, "node_modules/@types")],
    paths: { dalgona: entry("node"), "dalgona/browser": entry("browser") },
  });
  const problems = files
    .map((file) => program.getSourceFile(file))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  const host = { getCurrentDirectory: () => folder, getCanonicalFileName: String, getNewLine: () => "\n" };
  expect(ts.formatDiagnostics(problems, host)).toBe("");
});

test.each([
  [[], "Usage: dalgona types"],
  [["-o", "library.jar", "java.util"], "Usage: dalgona types"],
  [["missing.jar"], "missing.jar is not a jar, a folder or a package of the JDK"],
  [[join(folder, "package.json")], "Invalid or corrupt jarfile"],
  [[join(folder, "broken")], "Cannot read A.class"],
  [["-o", join(folder, "missing/a.d.ts"), "java.util.function"], "no such file or directory"],
])("refusal %#", async (args, message) => {
  expect(await dalgona(["types", ...args])).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
