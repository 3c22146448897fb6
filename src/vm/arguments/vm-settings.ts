import type { Flags } from "../../flags/flags.js";
import type { GivenOptions } from "../options.js";

/** What VM arguments write to, one after the other, so that the last of a kind wins. */
export interface VmSettings {
  readonly options: GivenOptions;
  readonly flags: Flags;
  /** The library's feature release. */
  readonly release: number;
  /** What separates the entries of a list of paths. */
  readonly delimiter: string;
  /** Where the argument in hand comes from. */
  origin: "command line" | "environment";
  warn(message: string): void;
}
