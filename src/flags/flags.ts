import { FLAG_TABLE } from "./flag-table.js";
import type { Flag, FlagValue } from "./flag.js";

export type FlagName = keyof typeof FLAG_TABLE;
export type FlagOrigin = "default" | "command line" | "environment" | "ergonomic" | "management" | "attach";

type FlagValues = { [Name in FlagName]: (typeof FLAG_TABLE)[Name]["initial"] };

/** One VM's value for each flag of the table, and where each value came from that is not the default. */
export type Flags = Readonly<FlagValues> & { readonly origins: Map<FlagName, FlagOrigin> };

export const FLAG_NAMES = Object.keys(FLAG_TABLE) as readonly FlagName[];

export const isFlagName = (name: string): name is FlagName => Object.hasOwn(FLAG_TABLE, name);
export const flagNamed = (name: FlagName): Flag => FLAG_TABLE[name];
export const originOf = (flags: Flags, name: FlagName): FlagOrigin => flags.origins.get(name) ?? "default";
export const isGiven = (flags: Flags, name: FlagName): boolean =>
  (flags.origins.get(name) ?? "ergonomic") !== "ergonomic";

export function defaultFlags(given: Partial<FlagValues> = {}): Flags {
  const flags = { origins: new Map() } as Flags;
  for (const name of FLAG_NAMES) (flags as Record<FlagName, FlagValue>)[name] = FLAG_TABLE[name].initial;
  for (const name of Object.keys(given) as FlagName[]) setFlag(flags, name, given[name]!);
  return flags;
}

export function setFlag<Name extends FlagName>(
  flags: Flags,
  name: Name,
  value: FlagValues[Name],
  origin: FlagOrigin = "command line",
): void {
  if (flagNamed(name).isFixed) return;
  (flags as FlagValues)[name] = value;
  flags.origins.set(name, origin);
}

/** Why a flag cannot have the value, or null if it can. */
export function rangeProblem(name: FlagName, value: FlagValue): string | null {
  const { type, range } = flagNamed(name);
  if (!range || (Number(value) >= range[0] && Number(value) <= range[1])) return null;
  const allowed = `[ ${range[0]} ... ${range[1] === Infinity ? "" : `${range[1]} `}]`;
  return `${type} ${name}=${value} is outside the allowed range ${allowed}`;
}

/** The value that text stands for after `-XX:Name=`, or null if it is not of the flag's type. */
export function parseFlagValue(name: FlagName, text: string): FlagValue | null {
  const { type, range } = flagNamed(name);
  if (type === "bool") return text === "true" ? true : text === "false" ? false : null;
  if (!range) return text;
  if (type === "double" && /^-?(\d+\.\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return Number(text);
  const magnitude = parseSize(/^(int|double)/.test(type) ? text.replace(/^-/, "") : text);
  return magnitude !== null && text.startsWith("-") ? -magnitude : magnitude;
}

/** A decimal or hexadecimal number with an optional k, m, g or t. Gives null for any other text. */
export function parseSize(text: string): number | null {
  const match = /^(\d+|0x[\da-f]+)([kmgt]?)$/i.exec(text);
  if (!match) return null;
  return Number(match[1]) * 1024 ** ["", "k", "m", "g", "t"].indexOf(match[2].toLowerCase());
}
