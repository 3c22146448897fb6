import type { Variant } from "../vm/snapshot/variants.js";

/** The names of the page's files, relative to it. The build puts them in `dist/inspector`, but for the last two. */
export const SITE = {
  page: "index.html",
  worker: "worker.js",
  steppingCore: "stepping-core.wasm",
  /** The class files of the built-in programs. */
  examples: "examples.json",
  /** A checkpoint of the VM of `Tools`, in zlib's format. */
  tools: "tools.bin",
  library: "dalgona",
} as const;

/** Only `dalgona inspect` serves these, and only the commonest. */
export const snapshotName = (variant: Variant): string => `snapshot-${JSON.stringify(variant).replace(/\W+/g, "-")}`;

/** By the text of a source: its class files, by path. */
export type CompiledExamples = Record<string, Record<string, number[]>>;

/** The server adds this attribute to the page's body if it has a `GivenProgram`. */
export const HAS_GIVEN_PROGRAM = "data-given";
