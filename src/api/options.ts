// The API's options, and the checks that say what is wrong with one.
import { GB, MAX_HEAP_SIZE, MB } from "../memory/address-map.js";
import { parseSize } from "../flags/flags.js";
import { describeValue } from "./errors.js";
import type { Input, OutputTarget } from "./streams/types.js";

/** Bytes, or a text such as "64m". */
export type Size = number | string;

/** Gets each piece of a stream, as UTF-8 text and as bytes. */
export type OutputListener = (text: string, bytes: Uint8Array) => void;

/** In Node, the path of a folder or a file. In a browser, a `FileSystemDirectoryHandle` or a `File`. */
export type FolderSource = string | Blob | { readonly kind: "directory"; readonly name: string };

/** It is read-only unless it says otherwise. */
export type Folder = FolderSource | { readonly path: FolderSource; readonly writable?: boolean };

export interface CommonOptions {
  /** "sandbox" unless given. "node" gives all of `java`'s powers. */
  host?: "sandbox" | "node";
  /** Jars, folders and `folder/*`. In the sandbox, an entry may also name something in `files`. */
  classPath?: readonly string[];
  /** Modules, and folders of them. */
  modulePath?: readonly string[];
  /** Options as `java` takes them, such as `["--add-opens", "java.base/java.lang=ALL-UNNAMED", "-Xss4m"]`. */
  jvmOptions?: readonly string[];
  properties?: Readonly<Record<string, string>>;
  /** The working directory. In the sandbox it is a path of the guest's, `/work` unless given. */
  cwd?: string;
  /** The whole environment. Unless given, the sandbox has none, and `host: "node"` has the process's. */
  env?: Readonly<Record<string, string | undefined>>;
  /** The sandbox's files, by path. A relative one starts at the working directory. */
  files?: Readonly<Record<string, string | Uint8Array>>;
  /** Real folders and files that the sandbox may use, by the guest's path for each. */
  folders?: Readonly<Record<string, Folder>>;
  /** A stream is read only as fast as Java reads, and is closed when the VM ends. */
  stdin?: Input;
  /** Java waits while the stream is full. It is left open. */
  stdout?: OutputTarget;
  stderr?: OutputTarget;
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
  /** How much the guest may add to its writable folders. */
  maxFolderSpace?: Size;
  /** For stdout and stderr together. */
  maxOutput?: Size;
}

/** One of `jar`, `mainClass`, `module` and `source` says what to run. */
export interface RunOptions extends CommonOptions {
  jar?: string;
  mainClass?: string;
  /** A module with a main class, or `module/class`. */
  module?: string;
  /** The text of one source file. Its first class is the main one. */
  source?: string;
  args?: readonly string[];
  /** For starting the VM and compiling `source`, which do not count towards `timeoutMs`. */
  compileTimeoutMs?: number;
}

export interface RunResult {
  readonly exitCode: number;
  /** Empty if it went to a listener or a stream. */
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
  maxFolderSpace: 1 * GB,
  maxOutput: 16 * MB,
} as const;

export const isSandboxed = (options: CommonOptions): boolean => options.host !== "node";

const bytesOf = (size: Size): number => (typeof size === "number" ? size : (parseSize(size) ?? NaN));

/** A limit as given, or the sandbox's default, or none. */
export function limitOf(options: RunOptions, name: keyof typeof SANDBOX_DEFAULTS): number {
  return bytesOf(options[name] ?? (isSandboxed(options) ? SANDBOX_DEFAULTS[name] : Infinity));
}

/** A library's output is not kept, so it has no limit, and goes to `print` unless it has somewhere else to go. */
export function withLibraryDefaults<Options extends CommonOptions>(
  given: Options,
  print: (fd: 1 | 2, text: string) => void,
): Options {
  return {
    ...given,
    maxOutput: given.maxOutput ?? Infinity,
    onStdout: given.onStdout ?? (given.stdout ? undefined : (text) => print(1, text)),
    onStderr: given.onStderr ?? (given.stderr ? undefined : (text) => print(2, text)),
  };
}

/** What a value must be, in words and as a test. */
export type Rule = readonly [expected: string, test: (value: unknown) => boolean];

const isText = (value: unknown): value is string => typeof value === "string";
export const isData = (value: unknown): value is string | Uint8Array => isText(value) || value instanceof Uint8Array;

const isRecord = (value: unknown): value is object => Object.prototype.toString.call(value) === "[object Object]";
export const recordOf = (test: Rule[1]) => (value: unknown) => isRecord(value) && Object.values(value).every(test);

function size(least: number, most: number, range: string): Rule {
  const isInRange = (bytes: number) => bytes >= least && bytes <= most && bytes === Math.floor(bytes);
  return [
    `a size${range}, in bytes or like "64m"`,
    (value) => (isText(value) || typeof value === "number") && isInRange(bytesOf(value)),
  ];
}

const NAME: Rule = ["a string that is not empty", (value) => isText(value) && value !== ""];
const TEXTS: Rule = ["an array of strings", (value) => Array.isArray(value) && [...value].every(isText)];
export const BOOLEAN: Rule = ["a boolean", (value) => typeof value === "boolean"];
const LISTENER: Rule = ["a function", (value) => typeof value === "function"];
const hasMethods = (value: unknown, ...keys: PropertyKey[]) =>
  keys.every((key) => typeof Reflect.get(Object(value) as object, key) === "function");
const TARGET: Rule = [
  "a writable stream",
  (value) => hasMethods(value, "getWriter") || hasMethods(value, "write", "on", "off"),
];
const isName = NAME[1];
const isSource = (value: unknown) => isName(value) || value instanceof Blob || hasMethods(value, "getDirectoryHandle");
const isFolder = (value: unknown) => {
  const { path, writable = false, ...others } = Object(value) as Record<string, unknown>;
  return isSource(value) || (isSource(path) && typeof writable === "boolean" && Object.keys(others).length === 0);
};
const isVariable = ([name, value = ""]: [string, unknown]) =>
  /^.[^=]*$/s.test(name) && isText(value) && !(name + value).includes("\0");
const DURATION: Rule = ["a positive number", (value) => typeof value === "number" && value > 0];
/** The library starts a handful of its own. */
const MIN_THREADS = 8;

export const COMMON_RULES: Record<keyof CommonOptions, Rule> = {
  host: ['"sandbox" or "node"', (value) => value === "sandbox" || value === "node"],
  classPath: TEXTS,
  modulePath: TEXTS,
  jvmOptions: TEXTS,
  cwd: NAME,
  env: ["an object of environment variables", (value) => isRecord(value) && Object.entries(value).every(isVariable)],
  properties: ["an object of strings", recordOf(isText)],
  files: ["an object of strings and Uint8Arrays", recordOf(isData)],
  folders: ["an object of paths, or of { path, writable }", recordOf(isFolder)],
  stdin: [
    "a string, a Uint8Array or a readable stream",
    (value) => isData(value) || hasMethods(value, Symbol.asyncIterator) || hasMethods(value, "getReader"),
  ],
  stdout: TARGET,
  stderr: TARGET,
  onStdout: LISTENER,
  onStderr: LISTENER,
  enableAssertions: BOOLEAN,
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
  timeoutMs: DURATION,
  maxHeap: size(4 * MB, MAX_HEAP_SIZE, ` from 4m to ${MAX_HEAP_SIZE / MB}m`),
  maxOffHeap: size(4 * MB, Infinity, " of at least 4m"),
  maxThreads: [`a number of at least ${MIN_THREADS}`, (value) => typeof value === "number" && value >= MIN_THREADS],
  maxFileSpace: size(0, 2 * GB, " of at most 2g"),
  maxFolderSpace: size(0, Infinity, ""),
  maxOutput: size(0, Infinity, ""),
};

const RUN_RULES: Record<keyof RunOptions, Rule> = {
  ...COMMON_RULES,
  jar: NAME,
  mainClass: NAME,
  module: NAME,
  source: NAME,
  args: TEXTS,
  compileTimeoutMs: DURATION,
};

/** Throws a `TypeError` that names the first wrong option. */
export function checkOptions(given: object, rules: Readonly<Record<string, Rule>>): void {
  const options: CommonOptions = given;
  if (!isRecord(options)) throw new TypeError(`The options must be an object, not ${describeValue(options)}`);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name))
      throw new TypeError(`Unknown option "${name}". The options are: ${Object.keys(rules).join(", ")}`);
    const [expected, test] = rules[name];
    if (value !== undefined && !test(value))
      throw new TypeError(`The option "${name}" must be ${expected}, not ${describeValue(value)}`);
  }
  const misplaced = (["files", "folders", "maxFileSpace", "maxFolderSpace"] as const).find(
    (name) => options[name] !== undefined,
  );
  if (misplaced && !isSandboxed(options))
    throw new TypeError(`The option "${misplaced}" is for the sandbox, and cannot go with host: "node"`);
  if ((options.stdout && options.onStdout) || (options.stderr && options.onStderr))
    throw new TypeError("Output goes either to a stream or to a listener, and not to both");
}

export function checkRunOptions(options: RunOptions): void {
  checkOptions(options, RUN_RULES);
  if ([options.jar, options.mainClass, options.module, options.source].filter(Boolean).length !== 1)
    throw new TypeError('Exactly one of the options "jar", "mainClass", "module" and "source" must be given');
}
