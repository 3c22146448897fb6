import { parseSize } from "../../flags/flags.js";
import { optionError, type Refusal } from "./refusal.js";
import { MB } from "../../memory/address-map.js";
import { type Decorator, DECORATORS, type LogOutput, newLogOutput, TAG_SETS } from "../log.js";

/** Each of our tag sets has one level of detail, so a level only says whether it is on. */
const LEVELS_ON = ["trace", "debug", "info"];
const LEVELS_OFF = ["warning", "error", "off"];

/** With these tags HotSpot tells of its own machinery, so that here there is truly nothing to tell. */
const MACHINERY =
  /\b(gc|age|heap|ref|ergo|classhisto|safepoint|handshake|metaspace|cds|aot|codecache|pagesize|stringdedup)\b/;

const USUAL_ROTATION = { count: 5, size: 20 * MB };
const MAX_FILE_COUNT = 1000;

export const LOG_HELP = `Usage: -Xlog[:<selections>[:<output>[:<decorators>[:<output options>]]]]
  selections      <tag>[+<tag>...][*][=<level>], separated by commas, or "disable"
  tag sets        ${TAG_SETS.join(", ")}
  levels          ${[...LEVELS_ON, ...LEVELS_OFF].join(", ")}
  output          stdout, stderr or file=<name>, where %p is the process id and %t the time
  decorators      ${Object.keys(DECORATORS).join(", ")}, or "none"
  output options  filecount=<n>,filesize=<size>
`;

/** `-Xlog[:selections[:output[:decorators[:output options]]]]`. Quotes let a file's name have a colon. */
export function applyLogOption(argument: string, outputs: LogOutput[]): void {
  const fields = [...argument.matchAll(/:((?:"[^"]*"|[^:])*)/g)].map(([, field]) => field);
  const [selections = "", name = "", decorators = "", outputOptions = ""] = fields;
  if (selections === "async") return;
  if (selections === "disable") return void outputs.splice(0, Infinity, newLogOutput(1));
  const invalid = (reason: string) => invalidLogOption(reason, argument);
  if (fields.length > 4) throw invalid("Too many fields.");

  const target = targetOf(name, outputOptions, invalid);
  const nameOf = (of: LogOutput["target"]) => (typeof of === "number" ? of : of.name);
  const output = outputs.find((each) => nameOf(each.target) === nameOf(target)) ?? newLogOutput(target);
  if (!outputs.includes(output)) outputs.push(output);
  output.decorators = decorators ? decoratorsOf(decorators.toLowerCase(), invalid) : newLogOutput(target).decorators;

  for (const selection of (selections || "all").split(",")) {
    const [pattern, level = "info"] = selection.toLowerCase().split("=");
    const matching = TAG_SETS.filter((tagSet) => selects(pattern, tagSet));
    if (LEVELS_OFF.includes(level)) for (const tagSet of matching) output.tagSets.delete(tagSet);
    else if (!LEVELS_ON.includes(level)) throw invalid(`Invalid level '${level}' in log selection.`);
    else if (matching.length > 0 || MACHINERY.test(pattern)) for (const tagSet of matching) output.tagSets.add(tagSet);
    else throw invalid(`Dalgona has no log for '${pattern}'. It has ${TAG_SETS.join(", ")}.`);
  }
}

export function invalidLogOption(reason: string, argument = "-Xlog"): Refusal {
  return optionError(`${reason}\nInvalid -Xlog option '${argument}'.`);
}

function targetOf(name: string, outputOptions: string, invalid: (reason: string) => Refusal): LogOutput["target"] {
  const rotation = { ...USUAL_ROTATION };
  for (const option of outputOptions ? outputOptions.split(",") : []) {
    const [key, text = ""] = option.split("=");
    const value = parseSize(text);
    if (key === "filecount" && value !== null && value <= MAX_FILE_COUNT) rotation.count = value;
    else if (key === "filesize" && value !== null) rotation.size = value;
    // No message here has more than one line.
    else if (key !== "foldmultilines") throw invalid(`Invalid option '${option}' for log output.`);
  }
  if (["", "stdout", "#0"].includes(name)) return 1;
  if (["stderr", "#1"].includes(name)) return 2;
  const [, type = "file", path] = /^(?:([^="]*)=)?(.*)$/s.exec(name)!;
  if (type !== "file") throw invalid(`Unsupported log output type: ${type}=`);
  return { name: path.replace(/^"(.*)"$/s, "$1"), ...rotation };
}

function decoratorsOf(list: string, invalid: (reason: string) => Refusal): Decorator[] {
  if (list === "none") return [];
  const all = Object.keys(DECORATORS) as Decorator[];
  const wanted = list.split(",").map((word) => {
    const decorator = all.find((name) => word === name || word === DECORATORS[name][0]);
    if (!decorator) throw invalid(`Invalid decorator '${word}'.`);
    return decorator;
  });
  return all.filter((name) => wanted.includes(name));
}

/** A pattern selects the set of exactly its tags, in any order; with `*`, every set that has them. */
function selects(pattern: string, tagSet: string): boolean {
  if (pattern === "all") return true;
  const tags = tagSet.split("+");
  const wanted = pattern.replace(/\*$/, "").split("+");
  return wanted.every((tag) => tags.includes(tag)) && (pattern.endsWith("*") || wanted.length === tags.length);
}
