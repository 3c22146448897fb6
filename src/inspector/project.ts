// What a user works on. Links and saved work hold it as JSON, so its form changes only with `FORMAT_VERSION`.
import { KB, MB } from "../memory/address-map.js";
import { Problem } from "./text/problem.js";

export const FORMAT_VERSION = 1;

export interface Settings {
  /** A class, a jar or `module/class`. Empty for the first one that has a `main`. */
  readonly main: string;
  readonly args: readonly string[];
  readonly properties: Readonly<Record<string, string>>;
  readonly assertions: boolean;
  readonly jit: boolean;
  /** `-Xmn`, `-Xmx` and `-XX:MaxTenuringThreshold`. */
  readonly youngSize: number;
  readonly maxHeapSize: number;
  readonly tenuringThreshold: number;
}

export interface SourceFile {
  readonly name: string;
  readonly text: string;
  /** Line numbers. */
  readonly breakpoints: readonly number[];
}

export interface Project {
  readonly version: typeof FORMAT_VERSION;
  readonly sources: readonly SourceFile[];
  readonly settings: Settings;
}

/** What `dalgona inspect` tells its page of the files that it was given. Counting on through the lists, file `i` is served as `given/<i>`. */
export interface GivenProgram {
  readonly files: readonly string[];
  /** The rest of the class path, which cannot be edited: resources, and what manifests name. */
  readonly extras: readonly string[];
  readonly modules: readonly string[];
  readonly settings: Settings;
}

export const MODULE_INFO = "module-info.class";
export const GIVEN_PROGRAM = "given.json";
export const GIVEN_CLASSES = "given-classes.json";
export const givenFile = (index: number): string => `given/${index}`;

export const DEFAULT_SETTINGS: Settings = {
  main: "",
  args: [],
  properties: {},
  assertions: false,
  jit: true,
  youngSize: 10 * MB,
  maxHeapSize: 256 * MB,
  tenuringThreshold: 15,
};

export const LIMITS = {
  youngSize: [192 * KB, 320 * MB],
  maxHeapSize: [8 * MB, 1024 * MB],
  tenuringThreshold: [0, 15],
  sourceBytes: 1 * MB,
  binaryBytes: 64 * MB,
  files: 5000,
} as const;

/** A file's name is also its path for `javac`. */
export const isSourceName = (name: string): boolean => /^([^/\\\0:.]+\/)*[^/\\\0:]{1,200}\.java$/.test(name);

/** Says what is wrong with the settings, if anything is. */
export function settingsProblem({ youngSize, maxHeapSize, tenuringThreshold }: Settings): Problem | null {
  const isWithin = (value: number, [least, most]: readonly [number, number]) =>
    Number.isInteger(value) && value >= least && value <= most;
  const range = ([least, most]: readonly [number, number]) => [`${least / KB} KB`, `${most / MB} MB`] as const;
  if (!isWithin(youngSize, LIMITS.youngSize)) return new Problem("badYoungSize", ...range(LIMITS.youngSize));
  if (!isWithin(maxHeapSize, LIMITS.maxHeapSize)) return new Problem("badHeapSize", ...range(LIMITS.maxHeapSize));
  if (maxHeapSize - youngSize < 4 * MB) return new Problem("heapTooSmall");
  if (!isWithin(tenuringThreshold, LIMITS.tenuringThreshold))
    return new Problem("badThreshold", ...LIMITS.tenuringThreshold);
  return null;
}

/** Throws a `Problem`. */
export function parseProject(json: string): Project {
  const damaged = new Problem("damaged");
  let project: Partial<Project> | null;
  try {
    project = JSON.parse(json) as Partial<Project> | null;
  } catch {
    throw damaged;
  }
  if (typeof project?.version === "number" && project.version > FORMAT_VERSION) throw new Problem("fromLaterVersion");
  const { version, sources, settings } = project ?? {};
  const isSound =
    version === FORMAT_VERSION && Array.isArray(sources) && sources.every(isSource) && isSettings(settings);
  if (!isSound || new Set(sources.map(({ name }) => name)).size < sources.length) throw damaged;
  return { version, sources, settings };
}

const isText = (value: unknown): value is string => typeof value === "string";

function isSource(file: Partial<SourceFile> | null): file is SourceFile {
  const { name, text, breakpoints } = file ?? {};
  return (
    isText(name) &&
    isSourceName(name) &&
    isText(text) &&
    Array.isArray(breakpoints) &&
    breakpoints.every(Number.isInteger)
  );
}

function isSettings(settings: Settings | undefined): settings is Settings {
  const hasTypes = Object.entries(DEFAULT_SETTINGS).every(
    ([name, value]) => settings?.[name as keyof Settings]?.constructor === value.constructor,
  );
  return (
    hasTypes && [...settings!.args, ...Object.values(settings!.properties)].every(isText) && !settingsProblem(settings!)
  );
}
