// A project with its class files and jars, and how a user's files become part of one.
import { Access } from "../classfile/access-flags.js";
import { checkClassFile } from "../classfile/format-check.js";
import { externalName } from "../classfile/descriptors.js";
import { parseClassFile } from "../classfile/parser.js";
import { JavaError } from "../control/java-error.js";
import { ZipArchive } from "../host/zip-archive.js";
import { MB } from "../memory/address-map.js";
import { isSourceName, LIMITS, type Project, type SourceFile } from "./project.js";
import { baseName, pathOfSource } from "./source-paths.js";
import { Problem } from "./text/problem.js";

/** By name: `lib.jar`, or the path of a class file or a resource, such as `app/Main.class`. */
export type Binaries = Readonly<Record<string, Uint8Array>>;

export interface Work {
  readonly project: Project;
  readonly binaries: Binaries;
}

/** The user's own files come first on the class path, and hide the extras of the same names. */
export const withExtras = (binaries: Binaries, extras: Binaries): Binaries => ({ ...binaries, ...extras, ...binaries });

export const isJar = (name: string): boolean => /\.jar$/i.test(name);

export const isClassFile = (name: string): boolean => name.endsWith(".class");

/** Throws a `Problem`, as the functions below do. */
export function checkSize(name: string, size: number): void {
  const limit = name.endsWith(".java") ? LIMITS.sourceBytes : LIMITS.binaryBytes;
  if (size > limit) throw new Problem("tooLarge", name, limit / MB);
}

/** A class file is named by its path in a class path. */
export type UserFile = { readonly name: string } & ({ readonly text: string } | { readonly bytes: Uint8Array });

export function checkedFile(name: string, bytes: Uint8Array): UserFile {
  checkSize(name, bytes.length);
  if (isSourceName(name)) return { name, text: sourceText(name, bytes) };
  if (name.endsWith(".class")) return { name: classPathOf(name, bytes), bytes };
  if (!isJar(name)) throw new Problem("unknownKind", name);
  if (new ZipArchive(bytes).isEmpty) throw new Problem("notAJar", name);
  return { name: name.replaceAll(":", "_"), bytes };
}

/** Two sources are the same file if they have one name in one package. */
export const placeOf = (file: UserFile): string => ("text" in file ? pathOfSource(file) : file.name);

export const replaces = (added: UserFile, old: SourceFile): boolean =>
  placeOf(added) === placeOf(old) || (old.name.includes("/") && placeOf(added) === old.name);

/** The files go first, in place of any that they replace. Sources that share a name get their packages before it. */
export function withFiles({ project, binaries }: Work, files: readonly UserFile[]): Work {
  const places = files.map(placeOf);
  const unique = files.filter((_, index) => places.indexOf(places[index]) === index);
  const fresh = unique.flatMap((file) => ("text" in file ? { ...file, breakpoints: [] } : []));
  const sources = [...fresh, ...project.sources.filter((old) => !fresh.some((file) => replaces(file, old)))];
  const named = (file: SourceFile): SourceFile =>
    sources.some((other) => other !== file && baseName(other.name) === file.name) &&
    !sources.some((other) => other !== file && other.name === placeOf(file) && other.name !== file.name)
      ? { ...file, name: placeOf(file) }
      : file;
  const added = unique.flatMap((file) => ("bytes" in file ? [[file.name, file.bytes] as const] : []));
  const all = [...added, ...Object.entries(binaries).filter(([name]) => !places.includes(name))];
  if (all.reduce((sum, [, { length }]) => sum + length, 0) > LIMITS.binaryBytes || all.length > LIMITS.files)
    throw new Problem("tooMuch", LIMITS.files, LIMITS.binaryBytes / MB);
  return {
    project: { ...project, sources: sources.map(named) },
    binaries: added.length > 0 ? Object.fromEntries(all) : binaries,
  };
}

/** Does to `current` what made `after` of `before`, and leaves its other entries alone. */
export function withChange<Value>(
  current: Readonly<Record<string, Value>>,
  before: Readonly<Record<string, Value>>,
  after: Readonly<Record<string, Value>>,
): Record<string, Value> {
  const names = new Set([...Object.keys(after), ...Object.keys(current)]);
  const entries = Array.from(names, (name) => [name, (before[name] === after[name] ? current : after)[name]] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function sourceText(name: string, bytes: Uint8Array): string {
  let text = "\0";
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // It is refused below.
  }
  if (text.includes("\0")) throw new Problem("notSource", name);
  return text.replace(/\r\n?/g, "\n");
}

/** The VM checks the version when it loads the class. */
function classPathOf(name: string, bytes: Uint8Array): string {
  try {
    const maxMajorVersion = bytes[7];
    return `${checkClassFile(bytes, { name: null, maxMajorVersion, previewEnabled: true }).name}.class`;
  } catch (error) {
    if (!(error instanceof JavaError)) throw error;
    throw new Problem("notAClassFile", name, error.message ?? error.className);
  }
}

/** An attribute of the main section of a jar's manifest. */
export function manifestValue(jar: Uint8Array, name: string): string | undefined {
  const bytes = new ZipArchive(jar).read("META-INF/MANIFEST.MF") ?? [];
  // A line may be broken in the middle of a character.
  const unfolded = Array.from(bytes, (byte) => String.fromCharCode(byte))
    .join("")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\n ", "");
  const value = new RegExp(`^${name}: (.*)`, "im").exec(unfolded.split("\n\n")[0])?.[1];
  return value && new TextDecoder().decode(Uint8Array.from(value, (char) => char.charCodeAt(0)));
}

function hasMain(classFile: Uint8Array | null): boolean {
  try {
    return parseClassFile(classFile!).methods.some(
      ({ name, descriptor, accessFlags }) =>
        name === "main" && /^\((\[Ljava\/lang\/String;)?\)V$/.test(descriptor) && !(accessFlags & Access.private),
    );
  } catch {
    return false;
  }
}

const classesWithMain = (names: readonly string[], read: (name: string) => Uint8Array | null): string[] =>
  names
    .filter((name) => isClassFile(name) && hasMain(read(name)))
    .map((name) => externalName(name.slice(0, -".class".length)));

/** The classes that have a `main`, then the jars that name one. */
export function mainsOf(binaries: Binaries): string[] {
  const names = Object.keys(binaries);
  return [
    ...classesWithMain(names, (name) => binaries[name]),
    ...names.filter((name) => isJar(name) && manifestValue(binaries[name], "Main-Class")),
  ];
}

/** The classes with a `main` inside the jars. It reads every class, so it is for when nothing else can run. */
export function mainsInJars(binaries: Binaries): string[] {
  const archives = Object.entries(binaries).flatMap(([name, bytes]) => (isJar(name) ? new ZipArchive(bytes) : []));
  return archives.flatMap((jar) =>
    classesWithMain(
      jar.names.filter((name) => !name.startsWith("META-INF/")),
      (name) => jar.read(name),
    ),
  );
}
