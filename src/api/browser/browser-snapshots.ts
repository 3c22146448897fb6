import { captureSnapshot } from "../../vm/snapshot/capture.js";
import { decodeSnapshot, type Snapshot } from "../../vm/snapshot/snapshot.js";
import { suits, variantsFor } from "../../vm/snapshot/variants.js";
import type { VmParts } from "../../vm/vm.js";
import type { Platform } from "../platform.js";

/** Where a browser keeps what it has made. `make` gives null if there is nothing to keep. */
export type Keeper = (name: string, make: () => Promise<Uint8Array<ArrayBuffer> | null>) => Promise<Uint8Array | null>;

/** A snapshot is larger than the classes that it is made from, so the first visit makes its own, in place of a boot. */
export async function browserSnapshot(
  platform: Platform,
  warmUp: () => Uint8Array,
  keep: Keeper,
  { options, host }: VmParts,
): Promise<Snapshot | undefined> {
  const variant = variantsFor(options, host).at(0);
  const bytes = variant && (await keep(JSON.stringify(variant), () => captureSnapshot(platform, variant, warmUp())));
  const snapshot = bytes && decodeSnapshot(bytes);
  return snapshot && suits(snapshot.state, options) ? snapshot : undefined;
}
