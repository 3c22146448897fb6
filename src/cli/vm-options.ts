import { readFileSync, statSync } from "node:fs";
import { delimiter } from "node:path";
import { flagListing, flagOptions } from "../flags/flag-listing.js";
import { defaultFlags, type Flags, setFlag } from "../flags/flags.js";
import type { JavaHome } from "../installation/java-home.js";
import { optionError } from "../installation/refusal.js";
import type { Surroundings } from "../installation/surroundings.js";
import { VM_NAME } from "../natives/jdk/internal/util/system-props.js";
import { defaultOptions, settleOptions, type VmOptions } from "../vm/options.js";
import { checkSizes } from "./sizes.js";
import { addModuleProperty, applyVmArgument } from "./vm-arguments.js";
import { defaultProperties } from "./vm-properties.js";
import type { VmSettings } from "./vm-settings.js";
import { splitQuoted } from "./words.js";

/** Arguments for the VM, by where they come from. A later one wins. */
export type VmArguments = readonly (readonly [VmSettings["origin"], readonly string[]])[];

/** These hold for the arguments before them too. */
const EARLY_FLAGS = /^-XX:[+-](IgnoreUnrecognizedVMOptions|PrintWarnings)$/;

export function vmOptionsOf({ library, path }: JavaHome, surroundings: Surroundings, given: VmArguments): VmOptions {
  const args = given.flatMap(([origin, words]) => words.flatMap(expandOptionsFile).map((word) => ({ origin, word })));
  const options = defaultOptions(library.home);
  const { flags } = options;
  const warn = (message: string) => flags.PrintWarnings && surroundings.note(`${VM_NAME} warning: ${message}`);
  const settings: VmSettings = { options, flags, release: library.release, origin: "command line", warn };

  for (const [name, value] of Object.entries(defaultProperties(path, surroundings.env)))
    options.properties.set(name, value);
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
  if (flags.DumpWasm && !statSync(flags.DumpWasm, { throwIfNoEntry: false })?.isDirectory())
    throw optionError(`-XX:DumpWasm needs a folder that exists, not '${flags.DumpWasm}'`);
  checkSizes(flags, warn);
  return settleOptions(options, surroundings.physicalMemory(flags.UseContainerSupport));
}

/** What the `Print` flags ask to be told about the options, before anything runs. */
export function optionReport({ flags, inputArguments }: VmOptions): string {
  const given = inputArguments.filter((word) => word.startsWith("-XX:"));
  const parts: [keyof Flags, () => string][] = [
    ["PrintVMOptions", () => given.map((word) => `VM option '${word.slice("-XX:".length)}'\n`).join("")],
    ["PrintFlagsInitial", () => flagListing(defaultFlags())],
    ["PrintCommandLineFlags", () => `${flagOptions(flags).join(" ")} \n`],
    ["PrintFlagsFinal", () => flagListing(flags)],
  ];
  return parts.map(([flag, text]) => (flags[flag] ? text() : "")).join("");
}

export function splitOptions(text: string, source: string): string[] {
  const words = splitQuoted(text);
  if (!words) throw optionError(`Unmatched quote in ${source}`);
  return words;
}

function expandOptionsFile(argument: string): string[] {
  const path = /^-XX:VMOptionsFile=(.*)$/s.exec(argument)?.[1];
  if (path === undefined) return [argument];
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch {
    throw optionError(`Could not open options file '${path}'`);
  }
  return splitOptions(text, path);
}
