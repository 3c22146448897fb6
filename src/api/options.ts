// The API's options, and the checks that say what is wrong with one.
import { GB, MAX_HEAP_SIZE, MB } from "../memory/address-map.js";
import { parseSize } from "../flags/flags.js";
import { describeValue } from "./errors.js";

/** Bytes, or a text such as "64m". */
export type Size = number | string;

/** Gets each piece of a stream, as UTF-8 text and as bytes. */
export type OutputListener = (text: string, bytes: Uint8Array) => void;

export interface CommonOptions {
  /** "sandbox" unless given. "node" gives all of `java`'s powers. */
  host?: "sandbox" | "node";
  /** Jars, folders and `folder/*`. In the sandbox, an entry may also name something in `files`. */
  classPath?: readonly string[];
  properties?: Readonly<Record<string, string>>;
  /** The sandbox's files, by path. A relative one starts at the working directory, `/work`. */
  files?: Readonly<Record<string, string | Uint8Array>>;
  stdin?: string | Uint8Array;
  onStdout?: OutputListener;
  onStderr?: OutputListener;
  /** Turns on `assert` outside the JDK, as `-ea` does. */
  enableAssertions?: boolean;
  /** Ends the VM. */
  signal?: AbortSignal;
  /** For the whole program, or for each call into a library. */
  timeoutMs?: number;
  maxHeap?: Size;
  /** For direct buffers, mappings and `Unsafe.allocateMemory`. */
  maxOffHeap?: Size;
  maxThreads?: number;
  /** How much the guest may add to the sandbox's files. */
  maxFileSpace?: Size;
  /** For stdout and stderr together. */
  maxOutput?: Size;
}

/** One of `jar`, `mainClass` and `source` says what to run. */
export interface RunOptions extends CommonOptions {
  jar?: string;
  mainClass?: string;
  /** The text of one source file. Its first class is the main one. */
  source?: string;
  args?: readonly string[];
  /** For starting the VM and compiling `source`, which do not count towards `timeoutMs`. */
  compileTimeoutMs?: number;
}

export interface RunResult {
  readonly exitCode: number;
  /** Empty if it went to a listener. */
  readonly stdout: string;
  readonly stderr: string;
  /** The sandbox's files. Those in the working directory have relative paths. */
  readonly files: Record<string, Uint8Array>;
}

const SANDBOX_DEFAULTS = {
  timeoutMs: 60_000,
  compileTimeoutMs: 60_000,
  maxHeap: 256 * MB,
  maxOffHeap: 64 * MB,
  maxThreads: 256,
  maxFileSpace: 64 * MB,
  maxOutput: 16 * MB,
} as const;

export const isSandboxed = (options: CommonOptions): boolean => options.host !== "node";

const bytesOf = (size: Size): number => (typeof size === "number" ? size : (parseSize(size) ?? NaN));

/** A limit as given, or the sandbox's default, or none. */
export function limitOf(options: RunOptions, name: keyof typeof SANDBOX_DEFAULTS): number {
  return bytesOf(options[name] ?? (isSandboxed(options) ? SANDBOX_DEFAULTS[name] : Infinity));
}

/** What a value must be, in words and as a test. */
export type Rule = readonly [expected: string, test: (value: unknown) => boolean];

const isText = (value: unknown): value is string => typeof value === "string";
export const isData = (value: unknown) => isText(value) || value instanceof Uint8Array;

export const recordOf = (test: Rule[1]) => (value: unknown) =>
  Object.prototype.toString.call(value) === "[object Object]" && Object.values(value as object).every(test);

function size(least: number, most: number, range: string): Rule {
  const isInRange = (bytes: number) => bytes >= least && bytes <= most && bytes === Math.floor(bytes);
  return [
    `a size${range}, in bytes or like "64m"`,
    (value) => (isText(value) || typeof value === "number") && isInRange(bytesOf(value)),
  ];
}

const NAME: Rule = ["a string that is not empty", (value) => isText(value) && value !== ""];
const TEXTS: Rule = ["an array of strings", (value) => Array.isArray(value) && [...value].every(isText)];
const LISTENER: Rule = ["a function", (value) => typeof value === "function"];
const DURATION: Rule = ["a positive number", (value) => typeof value === "number" && value > 0];
/** The library starts a handful of its own. */
const MIN_THREADS = 8;

export const COMMON_RULES: Record<keyof CommonOptions, Rule> = {
  host: ['"sandbox" or "node"', (value) => value === "sandbox" || value === "node"],
  classPath: TEXTS,
  properties: ["an object of strings", recordOf(isText)],
  files: ["an object of strings and Uint8Arrays", recordOf(isData)],
  stdin: ["a string or a Uint8Array", isData],
  onStdout: LISTENER,
  onStderr: LISTENER,
  enableAssertions: ["a boolean", (value) => typeof value === "boolean"],
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
  timeoutMs: DURATION,
  maxHeap: size(4 * MB, MAX_HEAP_SIZE, ` from 4m to ${MAX_HEAP_SIZE / MB}m`),
  maxOffHeap: size(4 * MB, Infinity, " of at least 4m"),
  maxThreads: [`a number of at least ${MIN_THREADS}`, (value) => typeof value === "number" && value >= MIN_THREADS],
  maxFileSpace: size(0, 2 * GB, " of at most 2g"),
  maxOutput: size(0, Infinity, ""),
};

const RUN_RULES: Record<keyof RunOptions, Rule> = {
  ...COMMON_RULES,
  jar: NAME,
  mainClass: NAME,
  source: NAME,
  args: TEXTS,
  compileTimeoutMs: DURATION,
};

/** Throws a `TypeError` that names the first wrong option. */
export function checkOptions(options: CommonOptions, rules: Readonly<Record<string, Rule>>): void {
  if (!recordOf(() => true)(options))
    throw new TypeError(`The options must be an object, not ${describeValue(options)}`);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name))
      throw new TypeError(`Unknown option "${name}". The options are: ${Object.keys(rules).join(", ")}`);
    const [expected, test] = rules[name];
    if (value !== undefined && !test(value))
      throw new TypeError(`The option "${name}" must be ${expected}, not ${describeValue(value)}`);
  }
  const misplaced = (["files", "maxFileSpace"] as const).find((name) => options[name] !== undefined);
  if (misplaced && !isSandboxed(options))
    throw new TypeError(`The option "${misplaced}" is for the sandbox, and cannot go with host: "node"`);
}

export function checkRunOptions(options: RunOptions): void {
  checkOptions(options, RUN_RULES);
  if ([options.jar, options.mainClass, options.source].filter(Boolean).length !== 1)
    throw new TypeError('Exactly one of the options "jar", "mainClass" and "source" must be given');
}
