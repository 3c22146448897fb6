// A project with its class files and jars, and how a user's files become part of one.
import { Access } from "../classfile/access-flags.js";
import { checkClassFile } from "../classfile/format-check.js";
import { externalName } from "../classfile/descriptors.js";
import { parseClassFile } from "../classfile/parser.js";
import { JavaError } from "../control/java-error.js";
import { ZipArchive } from "../host/zip-archive.js";
import { MB } from "../memory/address-map.js";
import { isSourceName, LIMITS, type Project } from "./project.js";

/** By name: `lib.jar`, or a class file's path such as `app/Main.class`. */
export type Binaries = Readonly<Record<string, Uint8Array>>;

export interface Work {
  readonly project: Project;
  readonly binaries: Binaries;
}

export const isJar = (name: string): boolean => /\.jar$/i.test(name);

/** Throws an `Error` whose message is for the user. */
export function checkSize(name: string, size: number): void {
  const limit = name.endsWith(".java") ? LIMITS.sourceBytes : LIMITS.binaryBytes;
  if (size > limit) throw new Error(`${name} is larger than ${limit / MB} MB, which is the inspector's limit.`);
}

/** A class file is named by its path in a class path. */
export type UserFile = { readonly name: string } & ({ readonly text: string } | { readonly bytes: Uint8Array });

/** Throws an `Error` whose message is for the user. */
export function checkedFile(name: string, bytes: Uint8Array): UserFile {
  checkSize(name, bytes.length);
  if (isSourceName(name)) return { name, text: sourceText(name, bytes) };
  if (name.endsWith(".class")) return { name: classPathOf(name, bytes), bytes };
  if (!isJar(name)) throw new Error(`${name} is not a .java, .class or .jar file.`);
  if (new ZipArchive(bytes).isEmpty) throw new Error(`${name} is not a jar: it is no zip file, or an empty one.`);
  return { name: name.replaceAll(":", "_"), bytes };
}

/** The files go first, in place of any with the same names. Throws an `Error` whose message is for the user. */
export function withFiles({ project, binaries }: Work, files: readonly UserFile[]): Work {
  const unique = files.filter(({ name }, index) => files.findIndex((other) => other.name === name) === index);
  const isKept = (name: string) => !unique.some((file) => file.name === name);
  const sources = unique.flatMap((file) => ("text" in file ? { ...file, breakpoints: [] } : []));
  const added = unique.flatMap((file) => ("bytes" in file ? [[file.name, file.bytes] as const] : []));
  const all = [...added, ...Object.entries(binaries).filter(([name]) => isKept(name))];
  checkSize(
    "The sum of the class files and jars",
    all.reduce((sum, [, { length }]) => sum + length, 0),
  );
  return {
    project: { ...project, sources: [...sources, ...project.sources.filter(({ name }) => isKept(name))] },
    binaries: added.length > 0 ? Object.fromEntries(all) : binaries,
  };
}

function sourceText(name: string, bytes: Uint8Array): string {
  let text = "\0";
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // It is refused below.
  }
  if (text.includes("\0")) throw new Error(`${name} is not Java source: it is not text in UTF-8.`);
  return text.replace(/\r\n?/g, "\n");
}

/** The VM checks the version when it loads the class. */
function classPathOf(name: string, bytes: Uint8Array): string {
  try {
    const maxMajorVersion = bytes[7];
    return `${checkClassFile(bytes, { name: null, maxMajorVersion, previewEnabled: true }).name}.class`;
  } catch (error) {
    if (!(error instanceof JavaError)) throw error;
    throw new Error(`${name} is not a class file that can be loaded: ${error.message}`, { cause: error });
  }
}

/** The classes that have a `main`, then the jars that name one. */
export function mainsOf(binaries: Binaries): string[] {
  const [jars, classes] = [true, false].map((wanted) =>
    Object.entries(binaries).filter(([name]) => isJar(name) === wanted),
  );
  const files = classes.map(([, bytes]) => parseClassFile(bytes));
  const runnable = files.filter(({ methods }) =>
    methods.some(({ name, accessFlags }) => name === "main" && !(accessFlags & Access.private)),
  );
  const manifestOf = (jar: Uint8Array) =>
    new TextDecoder().decode(new ZipArchive(jar).read("META-INF/MANIFEST.MF") ?? undefined);
  return [
    ...runnable.map(({ name }) => externalName(name)),
    ...jars.flatMap(([name, jar]) => (/^Main-Class:/im.test(manifestOf(jar)) ? name : [])),
  ];
}
