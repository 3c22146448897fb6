import { LOG_TAGS } from "../vm/options.js";
import { optionError } from "../installation/refusal.js";
import type { VmSettings } from "./vm-settings.js";

/** Each of our tag sets has one level of detail, so a level only says whether it is on. */
const LEVELS_ON = ["trace", "debug", "info"];
const LEVELS_OFF = ["warning", "error", "off"];

/** `-Xlog[:selections[:output[:decorators]]]`, where a selection is `tag+tag[*][=level]`. */
export function applyLogOption(argument: string, { options: { logTags }, warn }: VmSettings): void {
  const [, selections, output] = argument.split(":");
  if (selections === "disable") return logTags.clear();
  if (selections === "async") return;
  const toStdout = !output || output === "stdout";

  for (const selection of (selections || "all").split(",")) {
    const [pattern, level = "info"] = selection.toLowerCase().split("=");
    const matching = LOG_TAGS.filter((tagSet) => selects(pattern, tagSet));
    if (LEVELS_OFF.includes(level)) {
      if (toStdout) for (const tagSet of matching) logTags.delete(tagSet);
    } else if (!LEVELS_ON.includes(level)) {
      throw optionError(`Invalid level '${level}' in log selection.\nInvalid -Xlog option '${argument}'.`);
    } else if (!toStdout) {
      return warn(`Ignoring option ${argument}; Dalgona logs only to stdout`);
    } else if (matching.length === 0) {
      warn(`Ignoring log selection ${selection}; Dalgona logs only ${LOG_TAGS.join(", ")}`);
    } else {
      for (const tagSet of matching) logTags.add(tagSet);
    }
  }
}

/** A pattern selects the set of exactly its tags, in any order; with `*`, every set that has them. */
function selects(pattern: string, tagSet: string): boolean {
  if (pattern === "all") return true;
  const tags = tagSet.split("+");
  const wanted = pattern.replace(/\*$/, "").split("+");
  return wanted.every((tag) => tags.includes(tag)) && (pattern.endsWith("*") || wanted.length === tags.length);
}
