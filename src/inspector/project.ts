// What a user works on. Links and saved work hold it as JSON, so its form changes only with `FORMAT_VERSION`.
import { KB, MB } from "../memory/address-map.js";

export const FORMAT_VERSION = 1;

export interface Settings {
  /** A class or a jar. Empty for the first one that has a `main`. */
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

/** What `dalgona inspect` tells its page of the files that it was given. File `i` is served as `given/<i>`. */
export interface GivenProgram {
  readonly files: readonly string[];
  readonly settings: Settings;
}

export const GIVEN_PROGRAM = "given.json";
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
export const isSourceName = (name: string): boolean => /^[^/\\\0:]{1,200}\.java$/.test(name);

/** Says what is wrong with the settings, if anything is. */
export function settingsProblem({ youngSize, maxHeapSize, tenuringThreshold }: Settings): string | null {
  const isWithin = (value: number, [least, most]: readonly [number, number]) =>
    Number.isInteger(value) && value >= least && value <= most;
  const range = ([least, most]: readonly [number, number]) => `from ${least / KB} KB to ${most / MB} MB`;
  if (!isWithin(youngSize, LIMITS.youngSize)) return `The young generation's size must be ${range(LIMITS.youngSize)}.`;
  if (!isWithin(maxHeapSize, LIMITS.maxHeapSize)) return `The heap's size must be ${range(LIMITS.maxHeapSize)}.`;
  if (maxHeapSize - youngSize < 4 * MB) return "The heap must be at least 4 MB larger than the young generation.";
  if (!isWithin(tenuringThreshold, LIMITS.tenuringThreshold))
    return `The tenuring threshold must be from ${LIMITS.tenuringThreshold.join(" to ")}.`;
  return null;
}

/** Throws an `Error` whose message is for the user. */
export function parseProject(json: string): Project {
  const damaged = new Error("it is damaged");
  let project: Partial<Project> | null;
  try {
    project = JSON.parse(json) as Partial<Project> | null;
  } catch {
    throw damaged;
  }
  if (typeof project?.version === "number" && project.version > FORMAT_VERSION)
    throw new Error("it comes from a later version of Dalgona");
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
