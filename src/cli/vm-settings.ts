import type { HeapOptions } from "../heap/heap-options.js";
import type { VmOptions } from "../vm/options.js";

/** What VM arguments write to, one after the other, so that the last of a kind wins. */
export interface VmSettings {
  readonly options: VmOptions;
  /** Only what was asked for: the sizes are settled together at the end. */
  readonly heap: { -readonly [Key in keyof HeapOptions]?: HeapOptions[Key] };
  /** The memory that the default heap is a share of, and the share in percent if one was given. */
  readonly ram: { size: number; maxPercentage?: number };
  /** `-XX:+IgnoreUnrecognizedVMOptions` holds for the options before it too. */
  readonly ignoresUnknown: boolean;
  warn(message: string): void;
}
