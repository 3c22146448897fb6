// From a workspace's files to a program that can start.
import { decompress, download } from "../../../api/browser/download.js";
import { createJvm, type Jvm } from "../../../api/browser/index.js";
import { tableRows } from "../../../classfile/attributes.js";
import { parseClassFile } from "../../../classfile/parser.js";
import type { Program } from "../../messages.js";
import { decodePrecompiled } from "../../precompiled.js";
import { MODULE_INFO, type Project } from "../../project.js";
import { type CompiledExamples, SITE } from "../../site.js";
import { baseName, pathOfSource, sourcePathOf, withoutComments } from "../../source-paths.js";
import { Problem } from "../../text/problem.js";
import { type Binaries, isClassFile, isJar, mainsInJars, mainsOf, withExtras, type Work } from "../../work.js";
import { EXAMPLES } from "../examples.js";
import { recall, remember } from "./saved-work.js";
import type { Compiled, Diagnostic, Libraries, Tools } from "../../tools.js";
import type { Workspace } from "./workspaces.js";

export interface Build {
  /** Null if there are errors, or there is nothing to run. */
  readonly program: Program | null;
  readonly diagnostics: readonly Diagnostic[];
  /** What could be started. */
  readonly mains: readonly string[];
  /** By the name of each source: its path as its classes know it, and in order the lines that have code. */
  readonly sources: ReadonlyMap<string, { readonly path: string; readonly lines: readonly number[] }>;
  /** The class files that are not used, since a source defines the same class. */
  readonly shadowed: readonly string[];
}

export const NO_BUILD: Build = { program: null, diagnostics: [], mains: [], sources: new Map(), shadowed: [] };

export const librariesOf = ({ extras, modules }: Workspace, { binaries }: Work): Libraries => ({
  binaries: withExtras(binaries, extras),
  modules,
});

export async function startTools(assets: URL): Promise<Jvm> {
  const url = new URL(SITE.tools, location.href);
  const deflated = await download(url, { cache: "no-cache" });
  if (!deflated) throw new Problem("notFound", url.href);
  return createJvm({ checkpoint: await decompress(deflated), assets });
}

/** `javac` is a large download, so it is spared a program that came with its classes, and one that it compiled at the last visit. */
export async function compile(
  tools: Tools,
  workspace: Workspace,
  work: Work,
  library: string,
  isWanted: () => boolean,
): Promise<Compiled | null> {
  const { sources } = work.project;
  const libraries = librariesOf(workspace, work);
  const names = sources.map(({ name }) => name);
  if (sources.length === 0) return { classes: {}, diagnostics: [], names };
  const textOf = (project: Project) => JSON.stringify(project.sources.map(({ name, text }) => [name, text]));
  if (EXAMPLES.some(({ project }) => textOf(project) === textOf(work.project))) {
    const examples = (await new Response(
      await download(new URL(SITE.examples, location.href)),
    ).json()) as CompiledExamples;
    const classes = Object.entries(examples[sources[0].text]).map(([path, bytes]) => [path, Uint8Array.from(bytes)]);
    return { classes: Object.fromEntries(classes), diagnostics: [], names };
  }
  if (work.binaries === workspace.original.binaries && textOf(work.project) === textOf(workspace.original.project)) {
    const given = await workspace
      .precompiled?.()
      .then((json) => decodePrecompiled(json, library, work.project))
      .catch(() => null);
    if (given) return given;
  }
  if (Object.keys({ ...libraries.binaries, ...libraries.modules }).length > 0)
    return tools.compile(sources, libraries, isWanted);
  const input = `${library} ${textOf(work.project)}`;
  // Without the browser's storage, it only takes longer.
  const known = await recall<Compiled>(workspace.key, input).catch(() => undefined);
  const compiled = known ?? (await tools.compile(sources, libraries, isWanted));
  if (!known && compiled?.classes && !workspace.parts) remember(workspace.key, input, compiled).catch(() => {});
  return compiled;
}

export function buildOf({ sources, settings }: Project, { binaries, modules }: Libraries, compiled: Compiled): Build {
  const { diagnostics } = compiled;
  if (!compiled.classes) return { ...NO_BUILD, diagnostics };
  const files = Object.entries(compiled.classes).map(([name, bytes]) => ({ name, bytes, file: parseClassFile(bytes) }));
  const paths = sources.map(({ text }, index) => pathOfSource({ name: compiled.names[index], text }));
  const classesOf = (path: string) => files.filter(({ file }) => sourcePathOf(file) === path);
  const linesOf = (path: string) =>
    classesOf(path)
      .flatMap(({ file }) =>
        file.methods.flatMap(({ code }) =>
          code ? tableRows(file, code, "LineNumberTable", (row) => (row.u2(), row.u2())) : [],
        ),
      )
      .sort((one, other) => one - other);
  // The first source's classes come first.
  const own = Object.fromEntries([...paths.flatMap(classesOf), ...files].map(({ name, bytes }) => [name, bytes]));
  const part = (wanted: boolean): Binaries =>
    Object.fromEntries(Object.entries(binaries).filter(([name]) => isJar(name) === wanted));

  const declaration = sources.find(({ name }) => baseName(name) === "module-info.java");
  const module = MODULE_INFO in own && /\bmodule\s+([^\s{]+)/.exec(withoutComments(declaration!.text))![1];
  const named = [
    ...new Set([...mainsOf(own).map((name) => (module ? `${module}/${name}` : name)), ...mainsOf(binaries)]),
  ];
  const mains = named.length > 0 ? named : mainsInJars(binaries);
  // A class in a jar or a module, or one that inherits `main`, is not among those.
  const isPossible =
    mains.includes(settings.main) || (sources.length === 0 && settings.main !== "" && !isJar(settings.main));
  const main = isPossible ? settings.main : mains.at(0);
  return {
    program: main ? { classes: { ...part(false), ...own }, jars: part(true), modules, main, settings } : null,
    diagnostics,
    mains,
    sources: new Map(sources.map(({ name }, index) => [name, { path: paths[index], lines: linesOf(paths[index]) }])),
    shadowed: Object.keys(binaries).filter((name) => isClassFile(name) && name in own),
  };
}
