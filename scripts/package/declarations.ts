import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";

/** Names the sources that a folder of declarations was made from. */
const STAMP = "sources.sha256";

/** Writes the declarations of `entries`, and of the files that those declarations import, unless they are up to date. */
export function writeDeclarations(root: string, entries: readonly string[], target: string): void {
  const sources = join(root, "src");
  const stamp = hashOf(sources, entries);
  if (existsSync(join(target, STAMP)) && readFileSync(join(target, STAMP), "utf8") === stamp) return;
  console.error("Writing the type declarations...");
  rmSync(target, { recursive: true, force: true });

  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile) as {
    config: { compilerOptions: object };
  };
  const paths = entries.map((entry) => join(root, entry));
  const program = ts.createProgram(paths, {
    ...ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options,
    ...{ noEmit: false, incremental: false, noCheck: true },
    ...{ declaration: true, emitDeclarationOnly: true, stripInternal: true },
  });

  const reached = new Set(paths);
  for (const path of reached) {
    const { emitSkipped } = program.emit(program.getSourceFile(path), (_name, text) => {
      const output = join(target, relative(sources, path).replace(/\.ts$/, ".d.ts"));
      mkdirSync(dirname(output), { recursive: true });
      // A project without @types/node still compiles, and loses only the types of Node's streams and children.
      writeFileSync(output, text.replace(/^import .* from "node:.*$/gm, "// @ts-ignore\n$&"));
      for (const { fileName } of ts.preProcessFile(text).importedFiles) {
        if (fileName.startsWith(".")) reached.add(join(dirname(path), fileName.replace(/\.js$/, ".ts")));
      }
    });
    if (emitSkipped) throw new Error(`TypeScript could not declare ${path}`);
  }
  writeFileSync(join(target, STAMP), stamp);
}

function hashOf(sources: string, entries: readonly string[]): string {
  const hash = createHash("sha256").update([ts.version, ...entries].join("\0"));
  for (const name of readdirSync(sources, { recursive: true, encoding: "utf8" }).sort()) {
    if (name.endsWith(".ts")) hash.update(`\0${name}\0`).update(readFileSync(join(sources, name)));
  }
  return hash.digest("hex");
}
