import type { HeapOptions } from "../heap/heap-options.js";
import { GB, KB, MB } from "../memory/address-map.js";

/** Everything that is decided before a VM starts. */
export interface VmOptions {
  /** The JDK whose class library runs. */
  javaHome: string;
  /** The system properties that the VM gives the library. The library adds those of the platform. */
  properties: Map<string, string>;
  heap: HeapOptions;
  /** Tighter bounds than the address map sets: on off-heap memory, on classes and stacks together, and on threads. */
  limits?: { offHeap: number; metadata: number; threads: number };
  /** In bytes, for a thread that names no size of its own. */
  stackSize: number;
  execution: "mixed" | "interpreted" | "compiled";
  /** Which classes are verified. "remote" means those outside the bootstrap loader. */
  verify: "none" | "remote" | "all";
  previewEnabled: boolean;
  /** Whether a snapshot may take the place of boot. */
  usesSnapshot: boolean;
  assertions: {
    user: boolean;
    system: boolean;
    /** In command-line order, so the last match wins. Names have dots; the unnamed package is "". */
    directives: { name: string; isPackage: boolean; enabled: boolean }[];
  };
  /** Those of `LOG_TAGS` that are on. */
  logTags: Set<string>;
  compileThresholdScaling: number;
  printCompilation: boolean;
  /** The JIT prints its intermediate form for methods whose name contains this. */
  printIr: string | null;
  printDeoptimization: boolean;
  /** Where the JIT writes each module that it makes. */
  wasmFolder: string | null;
  helpfulNullMessages: boolean;
  disableExplicitGc: boolean;
  /** Folders and jars that the bootstrap loader searches after the JDK's image. */
  bootClassPath: string[];
  /** By module: the folders and jars that come before its own contents. The library learns of them from `properties`. */
  modulePatches: Map<string, string[]>;
  /** The options as `RuntimeMXBean.getInputArguments` reports them. */
  inputArguments: string[];
}

export const LOG_TAGS: readonly string[] = ["gc", "gc+age", "gc+heap", "class+load"];

export const DEFAULT_STACK_SIZE = 1 * MB;

/** A decimal or hexadecimal number with an optional k, m, g or t. Gives null for any other text. */
export function parseSize(text: string): number | null {
  const match = /^(\d+|0x[\da-f]+)([kmgt]?)$/i.exec(text);
  if (!match) return null;
  return Number(match[1]) * KB ** ["", "k", "m", "g", "t"].indexOf(match[2].toLowerCase());
}

export function defaultMaxHeapSize(physicalMemory: number): number {
  return Math.min(Math.floor(physicalMemory / 4 / MB) * MB, 2 * GB);
}

export function defaultVmOptions(javaHome: string, physicalMemory: number): VmOptions {
  return {
    javaHome,
    properties: new Map(),
    heap: { maxSize: defaultMaxHeapSize(physicalMemory) },
    stackSize: DEFAULT_STACK_SIZE,
    execution: "mixed",
    verify: "remote",
    previewEnabled: false,
    usesSnapshot: true,
    assertions: { user: false, system: false, directives: [] },
    logTags: new Set(),
    compileThresholdScaling: 1,
    printCompilation: false,
    printIr: null,
    printDeoptimization: false,
    wasmFolder: null,
    helpfulNullMessages: true,
    disableExplicitGc: false,
    bootClassPath: [],
    modulePatches: new Map(),
    inputArguments: [],
  };
}

/** Options with two dashes answer on stdout, and their older spellings on stderr. */
export type OutputStream = "stdout" | "stderr";

export interface ProgramLaunch {
  mode: "class" | "jar" | "module" | "source";
  /** A class name, a jar's path, `module[/class]`, or in source mode the `module/class` of the JDK's source launcher. */
  what: string;
  args: string[];
  /** Loads the main class, but does not run it. */
  dryRun?: boolean;
}

export type LaunchAction =
  | ProgramLaunch
  | { mode: "version"; stream: OutputStream }
  | { mode: "list-modules" }
  | { mode: "describe-module"; what: string }
  | { mode: "validate-modules" };

/** What is printed before the action. */
export interface LaunchPreamble {
  showVersion?: OutputStream;
  /** `option` is the whole of `-XshowSettings[:category]`. A size that the command line does not give is 0. */
  showSettings?: { option: string; initialHeapSize: number; maxHeapSize: number; stackSize: number };
  showResolvedModules?: boolean;
}

/** What the main thread does once the library has booted. */
export type Launch = LaunchAction & LaunchPreamble;
