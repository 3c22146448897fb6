// The JDK's `javac` and `javap`, in a VM of their own, which stays warm between uses.
import type { JavaObject, Jvm } from "../api/browser/calls/types.js";
import type { SourceFile } from "./project.js";
import { baseName } from "./source-paths.js";
import { type Binaries, isJar } from "./work.js";

export interface Diagnostic {
  /** Empty, with line 0, for one about no place. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly severity: "error" | "warning";
  readonly message: string;
}

export interface Compiled {
  /** Null if there were errors. */
  readonly classes: Binaries | null;
  readonly diagnostics: readonly Diagnostic[];
  /** For each source, the name that it was compiled under. */
  readonly names: readonly string[];
}

const WRONG_NAME = /is public, should be declared in a file named (.+\.java)$/;

/** What a program is compiled against. */
export interface Libraries {
  readonly binaries: Binaries;
  readonly modules: Binaries;
}

export class Tools {
  /** With the libraries' files that it has, by path. */
  private running: { readonly jvm: Promise<Jvm>; files: Binaries } | null = null;
  private latest: Promise<unknown> = Promise.resolve();

  constructor(private readonly createJvm: () => Promise<Jvm>) {}

  get hasStarted(): boolean {
    return this.running !== null;
  }

  /** Gives null without compiling if `isWanted` no longer holds when its turn comes. */
  compile(sources: readonly SourceFile[], libraries: Libraries, isWanted: () => boolean): Promise<Compiled | null> {
    return this.inTurn(async (jvm) => {
      if (!isWanted()) return null;
      await this.install(jvm, libraries);
      const first = await javac(
        jvm,
        sources,
        sources.map(({ name }) => name),
        libraries,
      );
      // As with `java File.java`, a public class need not be named like its file.
      const names = sources.map(({ name }) => {
        const wanted = first.diagnostics.flatMap(
          ({ file, message }) => (file === name && WRONG_NAME.exec(message)?.[1]) || [],
        );
        return name.slice(0, -baseName(name).length) + (wanted.at(0) ?? baseName(name));
      });
      const canRename =
        new Set(names).size === names.length && names.some((name, index) => name !== first.names[index]);
      return canRename ? javac(jvm, sources, names, libraries) : first;
    });
  }

  disassemble(name: string, classFile: Uint8Array): Promise<string> {
    const path = `javap/${name.replace(/[^\w$.]/g, "_").slice(-200)}.class`;
    return this.inTurn(async (jvm) => {
      await jvm.writeFile(path, classFile);
      const { output } = await runTool(jvm, "javap", ["-v", "-p", "-s", path]);
      await remove(jvm, [path]);
      return output;
    });
  }

  private inTurn<Result>(task: (jvm: Jvm) => Promise<Result>): Promise<Result> {
    const start = () => (this.running ??= { jvm: this.createJvm(), files: {} });
    const turn = this.latest.then(async () => task(await start().jvm));
    this.latest = turn.catch(() => this.stop());
    return turn;
  }

  private async install(jvm: Jvm, { binaries, modules }: Libraries): Promise<void> {
    const under = (folder: string, files: Binaries) =>
      Object.entries(files).map(([name, bytes]) => [`${folder}/${name}`, bytes] as const);
    const [old, files] = [
      this.running!.files,
      Object.fromEntries([...under("lib", binaries), ...under("modules", modules)]),
    ];
    await remove(
      jvm,
      Object.keys(old).filter((path) => !(path in files)),
    );
    const changed = Object.entries(files).filter(([path, bytes]) => bytes !== old[path]);
    await Promise.all(changed.map(([path, bytes]) => jvm.writeFile(path, bytes)));
    this.running!.files = files;
  }

  stop(): void {
    this.running?.jvm.then((jvm) => jvm.dispose()).catch(() => {});
    this.running = null;
  }
}

async function javac(
  jvm: Jvm,
  sources: readonly SourceFile[],
  names: readonly string[],
  { binaries, modules }: Libraries,
): Promise<Compiled> {
  const paths = names.map((name) => `src/${name}`);
  const jars = Object.keys(binaries).flatMap((name) => (isJar(name) ? `lib/${name}` : []));
  const isModule = names.some((name) => baseName(name) === "module-info.java");
  const modulePath = [...(isModule ? jars : []), ...(Object.keys(modules).length > 0 ? ["modules"] : [])];
  await Promise.all(sources.map(({ text }, index) => jvm.writeFile(paths[index], text.replace(/^#!/, "//"))));
  const separator = await (await jvm.type<{ pathSeparator: Promise<string> }>("java.io.File")).pathSeparator;
  const options = [
    "-g",
    "-proc:none",
    "-implicit:none",
    "-encoding",
    "UTF-8",
    "-d",
    "out",
    "-cp",
    ["lib", ...(isModule ? [] : jars)].join(separator),
  ];
  if (modulePath.length > 0)
    options.push("-p", modulePath.join(separator), ...(isModule ? [] : ["--add-modules=ALL-MODULE-PATH"]));
  const { status, output } = await runTool(jvm, "javac", [...options, ...paths]);
  const made = Object.entries(await jvm.readFiles()).filter(([path]) => path.startsWith("out/"));
  await remove(jvm, [...paths, ...made.map(([path]) => path)]);
  return {
    classes: status === 0 ? Object.fromEntries(made.map(([path, bytes]) => [path.slice("out/".length), bytes])) : null,
    diagnostics: parseDiagnostics(output, status !== 0).map((each) => ({
      ...each,
      file: sources[names.indexOf(each.file)]?.name ?? "",
    })),
    names,
  };
}

async function runTool(jvm: Jvm, name: string, args: string[]): Promise<{ status: number; output: string }> {
  const [ToolProvider, StringWriter, PrintWriter] = await Promise.all(
    ["java.util.spi.ToolProvider", "java.io.StringWriter", "java.io.PrintWriter"].map((type) => jvm.type(type)),
  );
  const tool = (await ((await ToolProvider.findFirst(name)) as JavaObject).get()) as JavaObject;
  const text = await new StringWriter();
  const writer = await new PrintWriter(text);
  const status = Number(await jvm.async(tool).run(writer, writer, ...args));
  return { status, output: String(await text.toString()) };
}

async function remove(jvm: Jvm, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const File = await jvm.type("java.io.File");
  await Promise.all(paths.map(async (path) => (await new File(path)).delete()));
}

/** `javac` prints a headline, the line of source, a caret, and then any details. */
function parseDiagnostics(output: string, hasFailed: boolean): Diagnostic[] {
  const pattern = /^src[/\\](.+\.java):(\d+): (error|warning): (.*)\n(?:(?: .*\n)*?.*\n([ \t]*)\^\n)?((?: {2}.*\n)*)/gm;
  const placed = Array.from(
    output.matchAll(pattern),
    ([, file, line, severity, headline, indent = "", details]): Diagnostic => ({
      file: file.replaceAll("\\", "/"),
      line: Number(line),
      column: indent.length,
      severity: severity === "error" ? "error" : "warning",
      message: `${headline}\n${details}`.trim(),
    }),
  );
  const isUnexplained = hasFailed && !placed.some(({ severity }) => severity === "error");
  return isUnexplained ? [{ file: "", line: 0, column: 0, severity: "error", message: output.trim() }] : placed;
}
