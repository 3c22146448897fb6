import { statSync } from "node:fs";
import { parseSize } from "../vm/options.js";
import { KB } from "../memory/address-map.js";
import { classifyHotSpotFlag } from "./hotspot-flags.js";
import { applyLogOption } from "./log-option.js";
import { optionError } from "../installation/refusal.js";
import { checkedStackSize } from "./sizes.js";
import type { VmSettings } from "./vm-settings.js";

type Setter<Value> = (settings: VmSettings, value: Value) => void;

type Flag =
  | { type: "switch"; set: Setter<boolean> }
  | { type: "number"; set: Setter<number>; min: number; max: number }
  | { type: "text"; set: Setter<string> };

const onOff = (set: Setter<boolean>): Flag => ({ type: "switch", set });
const number = (set: Setter<number>, min = 0, max = Infinity): Flag => ({ type: "number", set, min, max });
const text = (set: Setter<string>): Flag => ({ type: "text", set });
const log = (tags: string) => onOff((settings, on) => applyLogOption(`-Xlog:${tags}=${on ? "info" : "off"}`, settings));
const property = (name: string) => number(({ options }, value) => options.properties.set(name, String(value)));

/** The `-XX` flags that mean something here. */
const FLAGS: Readonly<Record<string, Flag>> = {
  MaxHeapSize: number(({ heap }, size) => (heap.maxSize = size)),
  InitialHeapSize: number(({ heap }, size) => (heap.initialSize = size)),
  MaxNewSize: number(({ heap }, size) => (heap.youngSize = size)),
  MaxRAM: number(({ ram }, size) => (ram.size = size)),
  MaxRAMPercentage: number(({ ram }, share) => (ram.maxPercentage = share), 0, 100),
  SurvivorRatio: number(({ heap }, ratio) => (heap.survivorRatio = ratio), 1),
  MaxTenuringThreshold: number(({ heap }, age) => (heap.maxTenuringThreshold = age), 0, 16),
  StressGC: onOff(({ heap }, on) => (heap.stressInterval = on ? (heap.stressInterval ?? 1) : undefined)),
  StressGCInterval: number(({ heap }, interval) => (heap.stressInterval = interval), 1),
  VerifyHeap: onOff(({ heap }, on) => (heap.verify = on)),
  DisableExplicitGC: onOff(({ options }, on) => (options.disableExplicitGc = on)),
  PrintGC: log("gc"),
  PrintGCDetails: log("gc*"),
  MaxDirectMemorySize: property("sun.nio.MaxDirectMemorySize"),
  AutoBoxCacheMax: property("java.lang.Integer.IntegerCache.high"),
  ThreadStackSize: number(
    ({ options }, size) => (options.stackSize = checkedStackSize(size * KB, `-XX:ThreadStackSize=${size}`)),
  ),

  UseCompiler: onOff(({ options }, on) => on || (options.execution = "interpreted")),
  TieredStopAtLevel: number(({ options }, level) => level > 0 || (options.execution = "interpreted"), 0, 4),
  CompileThresholdScaling: number(({ options }, factor) => (options.compileThresholdScaling = factor)),
  PrintCompilation: onOff(({ options }, on) => (options.printCompilation = on)),
  PrintDeoptimization: onOff(({ options }, on) => (options.printDeoptimization = on)),
  DumpWasm: text(({ options }, folder) => {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw optionError(`-XX:DumpWasm needs a folder that exists, not '${folder}'`);
    options.wasmFolder = folder;
  }),
  PrintIR: text(({ options }, part) => (options.printIr = part)),

  ShowCodeDetailsInExceptionMessages: onOff(({ options }, on) => (options.helpfulNullMessages = on)),
  BytecodeVerificationRemote: onOff(({ options }, on) => {
    if (!on || options.verify === "none") options.verify = on ? "remote" : "none";
  }),
  BytecodeVerificationLocal: onOff(({ options }, on) => {
    if (on || options.verify === "all") options.verify = on ? "all" : "remote";
  }),
};

/** `-XX:+Name`, `-XX:-Name` or `-XX:Name=value`. */
export function applyFlag(argument: string, settings: VmSettings): void {
  const [, sign, setting, name, value] = /^-XX:([+-]?)(([^=]*)(?:=(.*))?)$/s.exec(argument)!;
  if (!Object.hasOwn(FLAGS, name)) {
    const kind = classifyHotSpotFlag(name);
    if (kind === "missed" && sign !== "-") settings.warn(`Ignoring option ${argument}; Dalgona does not support it`);
    if (kind === "unknown" && !settings.ignoresUnknown) throw optionError(`Unrecognized VM option '${setting}'`);
    return;
  }

  const flag = FLAGS[name];
  const improper = `Improperly specified VM option '${setting}'`;
  if (flag.type === "switch") {
    if (!sign) throw optionError(`Missing +/- setting for VM option '${setting}'`);
    if (value !== undefined) throw optionError(improper);
    return flag.set(settings, sign === "+");
  }
  if (sign) throw optionError(`Unexpected +/- setting in VM option '${setting}'`);
  if (value === undefined) throw optionError(improper);
  if (flag.type === "text") return flag.set(settings, value);

  const amount = /(Percentage|Scaling)$/.test(name) && /^\d+\.\d*$/.test(value) ? Number(value) : parseSize(value);
  if (amount === null) throw optionError(improper);
  if (amount < flag.min || amount > flag.max) {
    const range = flag.max === Infinity ? `[ ${flag.min} ... ]` : `[ ${flag.min} ... ${flag.max} ]`;
    throw optionError(`${setting} is outside the allowed range ${range}\n${improper}`);
  }
  flag.set(settings, amount);
}
