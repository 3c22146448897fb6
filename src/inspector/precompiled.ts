// `javac` is a large download, so a program's classes come with it where they can.
import { isSourceName, type Project } from "./project.js";
import type { Compiled } from "./tools.js";
import { type Binaries, checkedFile } from "./work.js";

interface Precompiled {
  /** The version of the class library. Another may not load them. */
  readonly library: string;
  readonly names: readonly string[];
  readonly classes: readonly (readonly number[])[];
}

export function encodePrecompiled(library: string, { names, classes }: Compiled): string {
  return JSON.stringify({
    library,
    names,
    classes: Object.values(classes ?? {}).map((bytes) => [...bytes]),
  } satisfies Precompiled);
}

/** Null if they do not fit. It may come from a link, so it throws at whatever is damaged. */
export function decodePrecompiled(json: string, library: string, { sources }: Project): Compiled | null {
  const { names, classes, ...made } = JSON.parse(json) as Precompiled;
  if (made.library !== library || classes.length === 0 || names.length !== sources.length || !names.every(isSourceName))
    return null;
  const files = classes.map((numbers) => Uint8Array.from(numbers));
  const byPath: Binaries = Object.fromEntries(files.map((bytes) => [checkedFile(".class", bytes).name, bytes]));
  return { classes: byPath, diagnostics: [], names };
}
