import { MB } from "../memory/address-map.js";

/** Sizes are in bytes. One that cannot be met is brought to the nearest that can. */
export interface HeapOptions {
  /** `-Xmx`. */
  readonly maxSize: number;
  /** `-Xms`. By default the generations start at `INITIAL_YOUNG_SIZE` and `INITIAL_OLD_SIZE`. */
  readonly initialSize?: number;
  /** `-Xmn`: Eden and both survivor spaces. By default it adapts to the cost of collecting. */
  readonly youngSize?: number;
  /** `-XX:SurvivorRatio`: Eden's size over one survivor space's. */
  readonly survivorRatio?: number;
  /** `-XX:MaxTenuringThreshold`: the most minor collections that an object survives without being promoted. */
  readonly maxTenuringThreshold?: number;
  /** The young generation's addresses, for a heap whose snapshot others will take over. By default it follows the sizes. */
  readonly youngReservation?: number;
  /** Collects at every nth allocation and poisons what it frees. Off when 0 or absent. */
  readonly stressInterval?: number;
  /** Checks the whole heap before and after each collection. Off by default. */
  readonly verify?: boolean;
}

export const INITIAL_YOUNG_SIZE = 10 * MB;
export const INITIAL_OLD_SIZE = 54 * MB;
export const DEFAULT_SURVIVOR_RATIO = 8;
export const DEFAULT_MAX_TENURING_THRESHOLD = 15;
