// The flags as HotSpot prints them, in the columns that scripts cut.
import { FLAG_NAMES, type FlagName, flagNamed, type Flags, originOf } from "./flags.js";

function valueText(flags: Flags, name: FlagName): string {
  const value = flags[name];
  if (typeof value !== "number") return String(value).replaceAll("\n", " ");
  return flagNamed(name).type === "double" ? value.toFixed(6) : String(BigInt(value));
}

/** `-XX:+PrintFlagsFinal`. */
export function flagListing(flags: Flags): string {
  const rows = FLAG_NAMES.toSorted().map((name) => {
    const { type, isManageable } = flagNamed(name);
    const kind = isManageable ? "{manageable}" : "{product}";
    const setting = `${type.padStart(9)} ${name.padEnd(39)}  = ${valueText(flags, name).padEnd(30)}`;
    return `${setting} ${kind.padStart(20)} {${originOf(flags, name)}}\n`;
  });
  return `[Global flags]\n${rows.join("")}`;
}

/** The flags that are not at their defaults, as options. */
export function flagOptions(flags: Flags): string[] {
  return [...flags.origins.keys()].sort().map((name) => flagOption(flags, name));
}

export function flagOption(flags: Flags, name: FlagName): string {
  const value = flags[name];
  return typeof value === "boolean" ? `-XX:${value ? "+" : "-"}${name}` : `-XX:${name}=${valueText(flags, name)}`;
}
