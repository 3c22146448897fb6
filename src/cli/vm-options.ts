import { readFileSync, statSync } from "node:fs";
import { delimiter } from "node:path";
import type { JavaHome } from "../installation/java-home.js";
import type { Surroundings } from "../installation/surroundings.js";
import { optionError } from "../vm/arguments/refusal.js";
import { applyVmArguments, type VmArguments } from "../vm/arguments/vm-arguments.js";
import { defaultOptions, settleOptions, type VmOptions } from "../vm/options.js";
import { defaultProperties } from "./vm-properties.js";
import { splitQuoted } from "./words.js";

export function vmOptionsOf({ library, path }: JavaHome, surroundings: Surroundings, given: VmArguments): VmOptions {
  const options = defaultOptions(library.home);
  const { flags } = options;
  for (const [name, value] of Object.entries(defaultProperties(path, surroundings.env)))
    options.properties.set(name, value);
  applyVmArguments(
    options,
    given.map(([origin, words]) => [origin, words.flatMap(expandOptionsFile)]),
    { release: library.release, delimiter, note: (line) => surroundings.note(line) },
  );
  if (flags.DumpWasm && !statSync(flags.DumpWasm, { throwIfNoEntry: false })?.isDirectory())
    throw optionError(`-XX:DumpWasm needs a folder that exists, not '${flags.DumpWasm}'`);
  return settleOptions(options, surroundings.physicalMemory(flags.UseContainerSupport));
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
