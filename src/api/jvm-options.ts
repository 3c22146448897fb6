// From the API's options to a VM's.
import { type FlagName, type Flags, isGiven, setFlag } from "../flags/flags.js";
import { MB } from "../memory/address-map.js";
import { Refusal } from "../vm/arguments/refusal.js";
import { readOption } from "../vm/arguments/spellings.js";
import { applyVmArguments } from "../vm/arguments/vm-arguments.js";
import { defaultOptions, type GivenOptions, settleOptions, type VmOptions } from "../vm/options.js";
import { isSandboxed, limitOf, type RunOptions } from "./options.js";

/** For a sandbox's classes and stacks together. */
const SANDBOX_METADATA_SIZE = 256 * MB;

/** What names the program, and the API's option for each. */
const OWN_OPTIONS: ReadonlyMap<string, string> = new Map([
  ["--class-path", "classPath"],
  ["-jar", "jar"],
  ["--module", "module"],
]);

/** Only a VM that has a process to itself can do these. */
const NEED_A_PROCESS: readonly FlagName[] = ["OnError", "ErrorFile", "StartAttachListener", "PrintFlagsInitial"];
/** The sandbox's host would refuse what these ask for. They are refused sooner, so that none is ignored. */
const NEED_POWERS: readonly FlagName[] = ["OnOutOfMemoryError", "ManagementServer", "DumpWasm"];

/** Where a VM is to run. Paths are the guest's. */
export interface Setting {
  readonly libraryHome: string;
  readonly javaHome: string;
  readonly classPath: readonly string[];
  readonly modulePath: readonly string[];
  readonly delimiter: string;
  /** The library's feature release. */
  readonly release: number;
  readonly physicalMemory: number;
  /** Prints a line on stderr. */
  readonly note: (line: string) => void;
}

export function vmOptionsOf(options: RunOptions, setting: Setting, flags: Flags): VmOptions {
  const { libraryHome, javaHome, classPath, delimiter } = setting;
  const given = defaultOptions(libraryHome, flags);
  const maxHeap = limitOf(options, "maxHeap");
  if (maxHeap !== Infinity) setFlag(flags, "MaxHeapSize", maxHeap);
  given.limits = {
    offHeap: limitOf(options, "maxOffHeap"),
    threads: limitOf(options, "maxThreads"),
    metadata: isSandboxed(options) ? SANDBOX_METADATA_SIZE : Infinity,
  };
  given.assertions.user = options.enableAssertions ?? false;
  given.properties = new Map([
    ["java.home", javaHome],
    ["sun.boot.library.path", `${javaHome}/lib`],
    ["java.class.path", classPath.join(delimiter)],
    // Java 17 knows them by the longer names.
    ...["stdout", "stderr", "sun.stdout", "sun.stderr"].map((name) => [`${name}.encoding`, "UTF-8"] as const),
    ...Object.entries(options.properties ?? {}),
  ]);
  if (options.module) given.properties.set("jdk.module.main", options.module.split("/")[0]);
  try {
    const words = argumentsOf(options, setting);
    if (words.length > 0) applyVmArguments(given, [["command line", words]], setting);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new TypeError(`The option "jvmOptions" is wrong. ${error.problem}`, { cause: error });
  }
  refuseWhatCannotBe(options, given);
  if ((flags.MaxHeapSize || Infinity) > maxHeap)
    throw new TypeError(`The option "jvmOptions" asks for a larger heap than maxHeap, ${maxHeap} bytes`);
  return settleOptions(given, setting.physicalMemory);
}

/** Each as one word. */
function argumentsOf({ jvmOptions = [], module, source }: RunOptions, { modulePath, delimiter }: Setting): string[] {
  const words = modulePath.length > 0 ? [`--module-path=${modulePath.join(delimiter)}`] : [];
  const unread = jvmOptions.toReversed();
  for (let word; (word = unread.pop()) !== undefined;) {
    const { name, value } = readOption(word, { next: () => unread.pop() });
    if (OWN_OPTIONS.has(name)) throw new Refusal(`Use the option "${OWN_OPTIONS.get(name)}" in place of ${word}`);
    if (name === "--source" && source) words.push(`-Djdk.internal.javac.source=${value}`);
    else if (name !== "-server" && name !== "-client") words.push(value === undefined ? name : `${name}=${value}`);
  }
  // Nothing else would make the modules of the path roots.
  if (modulePath.length > 0 && !module && !words.some((word) => word.startsWith("--add-modules=")))
    words.push("--add-modules=ALL-MODULE-PATH");
  return source ? [...words, "--add-modules=ALL-DEFAULT"] : words;
}

function refuseWhatCannotBe(options: RunOptions, { flags, jdwp, javaAgents, logs }: GivenOptions): void {
  const flagAmong = (names: readonly FlagName[]) =>
    names.flatMap((name) => (isGiven(flags, name) && flags[name] ? `-XX:${name}` : [])).at(0);
  const needsProcess = jdwp ? "-agentlib:jdwp" : flagAmong(NEED_A_PROCESS);
  if (needsProcess)
    throw new TypeError(`The option "jvmOptions" cannot have ${needsProcess}, which needs a process of its own`);
  const hasLogFile = logs.some(({ target }) => typeof target === "object");
  const needsPowers = javaAgents.length > 0 ? "-javaagent" : hasLogFile ? "a log file" : flagAmong(NEED_POWERS);
  if (needsPowers && isSandboxed(options))
    throw new TypeError(`The option "jvmOptions" cannot have ${needsPowers} in the sandbox`);
}
