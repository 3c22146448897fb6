import { parseSize } from "../vm/options.js";
import { delimiter } from "node:path";
import type { VmOptions } from "../vm/options.js";
import { applyLogOption } from "./log-option.js";
import { optionError } from "../installation/refusal.js";
import { checkedStackSize } from "./sizes.js";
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

/** Takes the settings, then the pattern's match: the whole argument and its groups. */
type Handler = (settings: VmSettings, argument: string, ...groups: string[]) => void;

/** The first pattern that matches an argument handles it. */
const RULES: readonly (readonly [RegExp, Handler])[] = [
  [/^-D([^=]*)=?(.*)$/s, setProperty],
  [
    /^--sun-misc-unsafe-memory-access=(allow|warn|debug|deny)$/,
    ({ options }, _, policy) => options.properties.set("sun.misc.unsafe.memory.access", policy),
  ],
  [/^--finalization=enabled$/, () => {}],
  [/^--finalization=disabled$/, ignore],
  [/^(--[a-z-]+)=(.*)$/s, setModuleOption],
  [/^-XX:.*$/s, (settings, argument) => applyFlag(argument, settings)],
  [/^-Xmx(.*)$/, ({ heap }, argument, size) => (heap.maxSize = sizeOf(size, argument, "maximum heap", 1))],
  [/^-Xms(.*)$/, ({ heap }, argument, size) => (heap.initialSize = sizeOf(size, argument, "initial heap", 0))],
  [
    /^-Xmn(.*)$/,
    ({ heap }, argument, size) => (heap.youngSize = sizeOf(size, argument, "initial young generation", 1)),
  ],
  [
    /^-Xss(.*)$/,
    ({ options }, argument, size) =>
      (options.stackSize = checkedStackSize(sizeOf(size, argument, "thread stack", 0), argument)),
  ],
  [/^-Xint$/, ({ options }) => (options.execution = "interpreted")],
  [/^-Xcomp$/, ({ options }) => (options.execution = "compiled")],
  [/^-Xmixed$/, ({ options }) => (options.execution = "mixed")],
  [/^--enable-preview$/, ({ options }) => (options.previewEnabled = true)],
  [/^-(ea|da|enableassertions|disableassertions)(?::(.*))?$/s, setAssertions],
  [/^-(esa|enablesystemassertions)$/, ({ options }) => (options.assertions.system = true)],
  [/^-(dsa|disablesystemassertions)$/, ({ options }) => (options.assertions.system = false)],
  [/^-Xverify(?::(.*))?$/, setVerification],
  [/^-verbose(:class)?$/, ({ options }) => options.logTags.add("class+load")],
  [/^-verbose:gc$/, ({ options }) => options.logTags.add("gc")],
  [/^-Xlog(:.*)?$/, (settings, argument) => applyLogOption(argument, settings)],
  [/^-Xbootclasspath\/a:(.*)$/s, ({ options }, _, path) => options.bootClassPath.push(...path.split(delimiter))],
  [
    /^(-Xbootclasspath(?:\/p)?):/,
    (_settings, _argument, option) => {
      throw optionError(`${option} is no longer a supported option.`, "stdout");
    },
  ],
  [
    /^(-javaagent|-agentlib|-agentpath|-Xrun)/,
    (_settings, _argument, option) => {
      throw optionError(`Error: Dalgona does not support agents (${option}).`);
    },
  ],
  [/^(-Xloggc:|-verbose:|-splash:).*$/, ignore],
  // These tune parts of HotSpot that are not here.
  [/^-Xshare:(auto|on|off)$/, ({ options }, _, mode) => (options.usesSnapshot = mode !== "off")],
  [/^-X(batch|debug|noagent|noclassgc|rs|check:jni|(maxf|minf|maxjitcodesize).+)$/, () => {}],
];

export function applyVmArgument(argument: string, settings: VmSettings): void {
  for (const [pattern, handle] of RULES) {
    const match = pattern.exec(argument);
    if (match) return handle(settings, argument, ...match.slice(1));
  }
  unrecognized(settings, argument);
}

function ignore({ warn }: VmSettings, option: string): void {
  warn(`Ignoring option ${option}; Dalgona does not support it`);
}

function unrecognized({ ignoresUnknown }: VmSettings, argument: string): void {
  if (!(ignoresUnknown && argument.startsWith("-X"))) throw optionError(`Unrecognized option: ${argument}`);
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
  const { properties } = settings.options;
  if (option === "--illegal-access") return settings.warn(`Ignoring option ${argument}; support was removed in 17.0`);
  const property = MODULE_PROPERTIES.get(option);
  if (property === undefined) return unrecognized(settings, argument);
  if (option === "--patch-module") addModulePatch(settings, value);
  let index = 0;
  while (properties.has(property + index)) index++;
  properties.set(property.endsWith(".") ? property + index : property, value);
}

function addModulePatch({ options }: VmSettings, value: string): void {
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

function setVerification({ options, warn }: VmSettings, argument: string, scope = "all"): void {
  if (!["none", "remote", "all"].includes(scope)) throw optionError(`Unrecognized verification option: ${argument}`);
  if (scope === "none") warn("Options -Xverify:none and -noverify let a malformed class corrupt the VM.");
  options.verify = scope as VmOptions["verify"];
}
