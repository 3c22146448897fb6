import { parseSize, setFlag } from "../../flags/flags.js";
import { optionError } from "./refusal.js";
import { KB } from "../../memory/address-map.js";
import { VM_NAME } from "../../natives/jdk/internal/util/system-props.js";
import { parseJdwpOptions } from "../../serviceability/jdwp/options.js";
import type { GivenOptions } from "../options.js";
import { applyLogOption } from "./log-option.js";
import { checkSizes, checkStackSize } from "./sizes.js";
import { applyFlag } from "./vm-flags.js";
import type { VmSettings } from "./vm-settings.js";

/** The module system reads its options from properties. One that ends in a dot may repeat, and is numbered. */
const MODULE_PROPERTIES: ReadonlyMap<string, string> = new Map([
  ["--module-path", "jdk.module.path"],
  ["--upgrade-module-path", "jdk.module.upgrade.path"],
  ["--limit-modules", "jdk.module.limitmods"],
  ["--add-modules", "jdk.module.addmods."],
  ["--add-reads", "jdk.module.addreads."],
  ["--add-exports", "jdk.module.addexports."],
  ["--add-opens", "jdk.module.addopens."],
  ["--patch-module", "jdk.module.patch."],
  ["--enable-native-access", "jdk.module.enable.native.access."],
  ["--illegal-native-access", "jdk.module.illegal.native.access"],
]);

/** JEP 421. An older library cannot do without its finalizers. */
const FINALIZATION_OPTION_RELEASE = 18;
const GC_DETAILS = ["gc", "gc+heap"] as const;

/** Takes the settings, then the pattern's match: the whole argument and its groups. */
type Handler = (settings: VmSettings, argument: string, ...groups: string[]) => void;

/** The first pattern that matches an argument handles it. */
const RULES: readonly (readonly [RegExp, Handler])[] = [
  [/^-D([^=]*)=?(.*)$/s, setProperty],
  [
    /^--sun-misc-unsafe-memory-access=(allow|warn|debug|deny)$/,
    ({ options }, _, policy) => options.properties.set("sun.misc.unsafe.memory.access", policy),
  ],
  [/^--finalization=(enabled|disabled)$/, setFinalization],
  [/^(--[a-z-]+)=(.*)$/s, setModuleOption],
  [/^-XX:([+-])PrintGC(Details)?$/, setGcLog],
  [/^-XX:.*$/s, applyFlag],
  [/^-Xmx(.*)$/, heapSize("MaxHeapSize", "maximum heap", 1)],
  [/^-Xms(.*)$/, heapSize("InitialHeapSize", "initial heap", 0)],
  [/^-Xmn(.*)$/, heapSize("MaxNewSize", "initial young generation", 1)],
  [/^-Xss(.*)$/, setStackSize],
  [/^-X(int|mixed|comp)$/, setExecution],
  [/^-Xrs$/, ({ flags }) => setFlag(flags, "ReduceSignalUsage", true)],
  [/^-Xnoclassgc$/, ({ flags }) => setFlag(flags, "ClassUnloading", false)],
  [/^--enable-preview$/, ({ options }) => (options.previewEnabled = true)],
  [/^-(ea|da|enableassertions|disableassertions)(?::(.*))?$/s, setAssertions],
  [/^-(esa|enablesystemassertions)$/, ({ options }) => (options.assertions.system = true)],
  [/^-(dsa|disablesystemassertions)$/, ({ options }) => (options.assertions.system = false)],
  [/^-Xverify(?::(.*))?$/, setVerification],
  [/^-verbose(:class)?$/, ({ options }) => options.logs[0].tagSets.add("class+load").add("class+unload")],
  [/^-verbose:gc$/, ({ options }) => options.logs[0].tagSets.add("gc")],
  [/^-Xlog(:.*)?$/s, ({ options }, argument) => applyLogOption(argument, options.logs)],
  [/^-Xloggc:(.+)$/s, setGcLogFile],
  [
    /^-Xbootclasspath\/a:(.*)$/s,
    ({ options, delimiter }, _, path) => options.bootClassPath.push(...path.split(delimiter)),
  ],
  [
    /^(-Xbootclasspath(?:\/p)?):/,
    (_settings, _argument, option) => {
      throw optionError(`${option} is no longer a supported option.`, "stdout");
    },
  ],
  [/^-(?:javaagent:|agentlib:instrument=)(.*)$/s, ({ options }, _, agent) => options.javaAgents.push(agent)],
  [/^-(?:agentlib:jdwp(?:=|$)|Xrunjdwp:)(.*)$/s, setJdwp],
  [
    /^(-agentlib|-agentpath|-Xrun)/,
    (_settings, _argument, option) => {
      throw optionError(
        `Error: Dalgona does not support native agents (${option}). It has -javaagent and -agentlib:jdwp.`,
      );
    },
  ],
  [/^(-verbose:.*|-Xshare:dump)$/, refuse],
  [/^-Xshare:(auto|on|off)$/, ({ options }, _, mode) => (options.usesSnapshot = mode !== "off")],
  // As in a `java` that has no display.
  [/^-splash:/, () => {}],
  // These tune or check parts of HotSpot that are not here.
  [/^-X(batch|debug|noagent|check:jni|(maxf|minf|maxjitcodesize).+)$/, () => {}],
];

/** Arguments for the VM, by where they come from. A later one wins. */
export type VmArguments = readonly (readonly [VmSettings["origin"], readonly string[]])[];

/** These hold for the arguments before them too. */
const EARLY_FLAGS = /^-XX:[+-](IgnoreUnrecognizedVMOptions|PrintWarnings)$/;

/** Writes what the arguments ask for to `options`, or throws a `Refusal`. `note` prints a line on stderr. */
export function applyVmArguments(
  options: GivenOptions,
  given: VmArguments,
  { release, delimiter, note }: Pick<VmSettings, "release" | "delimiter"> & { note(line: string): void },
): void {
  const args = given.flatMap(([origin, words]) => words.map((word) => ({ origin, word })));
  const { flags } = options;
  const warn = (message: string) => flags.PrintWarnings && note(`${VM_NAME} warning: ${message}`);
  const settings: VmSettings = { options, flags, release, delimiter, origin: "command line", warn };
  for (const { origin, word } of [...args.filter(({ word }) => EARLY_FLAGS.test(word)), ...args]) {
    settings.origin = origin;
    applyVmArgument(word, settings);
  }
  options.inputArguments = args
    .map(({ word }) => word)
    .filter((word) => !/^-D(java\.class\.path|sun\.java\.(command|launcher))/.test(word));
  if (options.bootClassPath.length > 0)
    options.properties.set("jdk.boot.class.path.append", options.bootClassPath.join(delimiter));
  if (options.inputArguments.some((word) => word.startsWith("-Dcom.sun.management")))
    setFlag(flags, "ManagementServer", true);
  if (flags.ManagementServer) addModuleProperty(options, "jdk.module.addmods.", "jdk.management.agent");
  checkSizes(flags, warn);
}

function applyVmArgument(argument: string, settings: VmSettings): void {
  for (const [pattern, handle] of RULES) {
    const match = pattern.exec(argument);
    if (match) return handle(settings, argument, ...match.slice(1));
  }
  unrecognized(settings, argument);
}

function refuse(_: VmSettings, argument: string): void {
  throw optionError(`Dalgona does not support the option ${argument}`);
}

function unrecognized({ flags }: VmSettings, argument: string): void {
  if (!(flags.IgnoreUnrecognizedVMOptions && argument.startsWith("-X")))
    throw optionError(`Unrecognized option: ${argument}`);
}

function setJdwp({ options }: VmSettings, _: string, text: string): void {
  const jdwp = options.jdwp
    ? "Cannot load this JVM TI agent twice, check your java command line for duplicate jdwp options."
    : parseJdwpOptions(text);
  if (typeof jdwp === "string") throw optionError(`ERROR: ${jdwp}`);
  options.jdwp = jdwp;
}

function heapSize(flag: "MaxHeapSize" | "InitialHeapSize" | "MaxNewSize", subject: string, min: number): Handler {
  return ({ flags }, argument, size) => setFlag(flags, flag, sizeOf(size, argument, subject, min));
}

function setStackSize({ flags }: VmSettings, argument: string, text: string): void {
  const size = sizeOf(text, argument, "thread stack", 0);
  checkStackSize(size, argument);
  setFlag(flags, "ThreadStackSize", Math.ceil(size / KB));
}

function setExecution({ flags }: VmSettings, _: string, mode: string): void {
  setFlag(flags, "UseCompiler", mode !== "int");
  setFlag(flags, "UseInterpreter", mode !== "comp");
}

function setFinalization(settings: VmSettings, argument: string, state: string): void {
  if (settings.release < FINALIZATION_OPTION_RELEASE && state === "disabled") unrecognized(settings, argument);
  settings.options.runsFinalizers = state === "enabled";
}

/** The older options for the collector's log: a file takes what the flags would print. */
function setGcLog(settings: VmSettings, argument: string, sign: string, details?: string): void {
  const { logs } = settings.options;
  const file = logs.find(({ target, tagSets }) => typeof target === "object" && tagSets.has("gc"));
  applyFlag(settings, argument);
  for (const tagSet of details ? GC_DETAILS : (["gc"] as const)) {
    if (sign === "+") (file ?? logs[0]).tagSets.add(tagSet);
    else if (!details) logs[0].tagSets.delete(tagSet);
  }
}

function setGcLogFile({ options: { logs }, flags }: VmSettings, _: string, file: string): void {
  applyLogOption(`-Xlog:${flags.PrintGCDetails ? GC_DETAILS.join() : "gc"}:file="${file}"`, logs);
  if (flags.PrintGC || flags.PrintGCDetails) for (const tagSet of GC_DETAILS) logs[0].tagSets.delete(tagSet);
}

function sizeOf(text: string, argument: string, subject: string, min: number): number {
  const size = parseSize(text);
  if (size === null || size < min) throw optionError(`Invalid ${subject} size: ${argument}`);
  return size;
}

function setProperty({ options, warn }: VmSettings, argument: string, name: string, value: string): void {
  if (name === "java.ext.dirs" && value !== "") {
    throw optionError(`${argument} is not supported.  Use -classpath instead.`, "stdout");
  }
  const isReserved = [...MODULE_PROPERTIES.values()].some((reserved) =>
    `${name}.`.startsWith(reserved.replace(/\.?$/, ".")),
  );
  if (isReserved) warn(`Ignoring option ${argument}; the property is reserved for the module options`);
  else options.properties.set(name, value);
}

function setModuleOption(settings: VmSettings, argument: string, option: string, value: string): void {
  if (option === "--illegal-access") return settings.warn(`Ignoring option ${argument}; support was removed in 17.0`);
  const property = MODULE_PROPERTIES.get(option);
  if (property === undefined) return unrecognized(settings, argument);
  if (option === "--patch-module") addModulePatch(settings, value);
  addModuleProperty(settings.options, property, value);
}

function addModuleProperty({ properties }: GivenOptions, property: string, value: string): void {
  let index = 0;
  while (properties.has(property + index)) index++;
  properties.set(property.endsWith(".") ? property + index : property, value);
}

function addModulePatch({ options, delimiter }: VmSettings, value: string): void {
  const split = value.indexOf("=");
  if (split < 0) throw optionError("Missing '=' in --patch-module specification", "stdout");
  options.modulePatches.set(value.slice(0, split), value.slice(split + 1).split(delimiter));
}

function setAssertions({ options: { assertions } }: VmSettings, _: string, option: string, target?: string): void {
  const enabled = option.startsWith("e");
  if (!target) {
    assertions.user = enabled;
    return;
  }
  const isPackage = target.endsWith("...");
  assertions.directives.push({ name: isPackage ? target.slice(0, -"...".length) : target, isPackage, enabled });
}

function setVerification({ flags, warn }: VmSettings, argument: string, scope = "all"): void {
  if (!["none", "remote", "all"].includes(scope)) throw optionError(`Unrecognized verification option: ${argument}`);
  if (scope === "none") warn("Options -Xverify:none and -noverify let a malformed class corrupt the VM.");
  setFlag(flags, "BytecodeVerificationRemote", scope !== "none");
  setFlag(flags, "BytecodeVerificationLocal", scope === "all");
}
