import { flagListing, flagOptions } from "../../flags/flag-listing.js";
import { defaultFlags, type Flags } from "../../flags/flags.js";
import type { VmOptions } from "../options.js";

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
