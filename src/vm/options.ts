import { defaultFlags, type Flags, isGiven } from "../flags/flags.js";
import type { HeapOptions } from "../heap/heap-options.js";
import { KB, MB } from "../memory/address-map.js";
import type { JdwpOptions } from "../serviceability/jdwp/options.js";
import { settleHeap } from "./ergonomics.js";
import { type LogOutput, newLogOutput } from "./log.js";

/** What whoever starts a VM asks for. */
export interface GivenOptions {
  /** The JDK whose class library runs. */
  javaHome: string;
  /** The system properties that the VM gives the library. The library adds those of the platform. */
  properties: Map<string, string>;
  readonly flags: Flags;
  /** Tighter bounds than the address map sets: on off-heap memory, on classes and stacks together, and on threads. */
  limits?: { offHeap: number; metadata: number; threads: number };
  previewEnabled: boolean;
  runsFinalizers: boolean;
  /** Whether a snapshot may take the place of boot. */
  usesSnapshot: boolean;
  assertions: {
    user: boolean;
    system: boolean;
    /** In command-line order, so the last match wins. Names have dots; the unnamed package is "". */
    directives: { name: string; isPackage: boolean; enabled: boolean }[];
  };
  /** The first is stdout. */
  logs: LogOutput[];
  /** Folders and jars that the bootstrap loader searches after the JDK's image. */
  bootClassPath: string[];
  /** By module: the folders and jars that come before its own contents. The library learns of them from `properties`. */
  modulePatches: Map<string, string[]>;
  /** What follows each `-javaagent:`. */
  javaAgents: string[];
  /** It needs the stepping build of the core module, and no cache. */
  jdwp?: JdwpOptions;
  /** A debugger reads the frames, so compiled code must keep every local. `jdwp` implies it. */
  isDebugged?: boolean;
  /** The options as `RuntimeMXBean.getInputArguments` reports them. */
  inputArguments: string[];
  /** The program and arguments that would start this VM again, if it has a process to itself. */
  command?: readonly string[];
}

/** Everything that is decided before a VM starts: what was asked for, and what the flags come to. */
export interface VmOptions extends GivenOptions {
  readonly heap: HeapOptions;
  /** In bytes, for a thread that names no size of its own. */
  readonly stackSize: number;
  readonly execution: "mixed" | "interpreted" | "compiled";
  /** Which classes are verified. "remote" means those outside the bootstrap loader. */
  readonly verify: "none" | "remote" | "all";
}

export const DEFAULT_STACK_SIZE = 1 * MB;

export function defaultOptions(javaHome: string, flags = defaultFlags()): GivenOptions {
  return {
    javaHome,
    properties: new Map(),
    flags,
    previewEnabled: false,
    runsFinalizers: true,
    usesSnapshot: true,
    assertions: { user: false, system: false, directives: [] },
    logs: [newLogOutput(1)],
    bootClassPath: [],
    modulePatches: new Map(),
    javaAgents: [],
    inputArguments: [],
  };
}

export function settleOptions(given: GivenOptions, physicalMemory: number): VmOptions {
  const { flags, properties } = given;
  // The library learns of these two flags from properties.
  if (isGiven(flags, "MaxDirectMemorySize"))
    properties.set("sun.nio.MaxDirectMemorySize", String(flags.MaxDirectMemorySize));
  if (isGiven(flags, "AutoBoxCacheMax"))
    properties.set("java.lang.Integer.IntegerCache.high", String(flags.AutoBoxCacheMax));
  const compiles = flags.UseCompiler && flags.TieredStopAtLevel > 0 && flags.CompileThresholdScaling > 0;
  return {
    ...given,
    heap: settleHeap(flags, physicalMemory),
    stackSize: flags.ThreadStackSize * KB,
    execution: !compiles ? "interpreted" : flags.UseInterpreter ? "mixed" : "compiled",
    verify: flags.BytecodeVerificationLocal ? "all" : flags.BytecodeVerificationRemote ? "remote" : "none",
  };
}

/** Options with two dashes answer on stdout, and their older spellings on stderr. */
export type OutputStream = "stdout" | "stderr";

export interface ProgramLaunch {
  mode: "class" | "jar" | "module" | "source";
  /** A class name, a jar's path, `module[/class]`, or in source mode the `module/class` of the JDK's source launcher. */
  what: string;
  args: string[];
  /** The arguments that stand for the files that match them, where no shell has seen to that. */
  patterns?: string[];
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
