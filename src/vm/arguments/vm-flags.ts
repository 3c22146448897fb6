import { flagNamed, isFlagName, parseFlagValue, rangeProblem, setFlag } from "../../flags/flags.js";
import { optionError } from "./refusal.js";
import { classifyHotSpotFlag } from "./hotspot-flags.js";
import type { VmSettings } from "./vm-settings.js";

/** `-XX:+Name`, `-XX:-Name` or `-XX:Name=value`. */
export function applyFlag({ flags, origin }: VmSettings, argument: string): void {
  const [, sign, setting, name, text] = /^-XX:([+-]?)(([^=]*)(?:=(.*))?)$/s.exec(argument)!;
  if (!isFlagName(name)) {
    const kind = classifyHotSpotFlag(name);
    const isOff = sign === "-" || text === "" || text === "0";
    if (kind === "tuning" || (kind === "lacking" && isOff) || flags.IgnoreUnrecognizedVMOptions) return;
    throw optionError(
      kind === "lacking"
        ? `Dalgona does not support the VM option '${setting}'`
        : `Unrecognized VM option '${setting}'`,
    );
  }

  const { type } = flagNamed(name);
  const improper = `Improperly specified VM option '${setting}'`;
  if (type === "bool" && !sign) throw optionError(`Missing +/- setting for VM option '${setting}'`);
  if (type !== "bool" && sign) throw optionError(`Unexpected +/- setting in VM option '${setting}'`);
  if ((type === "bool") !== (text === undefined)) throw optionError(improper);
  const value = type === "bool" ? sign === "+" : parseFlagValue(name, text);
  if (value === null) throw optionError(improper);
  const problem = rangeProblem(name, value);
  if (problem) throw optionError(`${problem}\n${improper}`);
  setFlag(flags, name, type === "ccstrlist" && flags[name] ? `${flags[name]}\n${value}` : value, origin);
}
