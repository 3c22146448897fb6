import { dirname, join } from "node:path";
import { NodeClock } from "../host/node/node-clock.js";
import { NodeMount } from "../host/node/node-mount.js";
import { Memory } from "../memory/memory.js";
import { captureSnapshot } from "../vm/snapshot/capture.js";
import type { Rehearsal } from "../vm/snapshot/rehearsal.js";
import { decodeSnapshot, type Snapshot } from "../vm/snapshot/snapshot.js";
import { suits, type Variant, variantsFor } from "../vm/snapshot/variants.js";
import type { VmParts } from "../vm/vm.js";
import { type ClassLibrary, identityOf } from "./class-library.js";
import { hashOfText } from "./hashes.js";
import { built, INSTALLATION } from "./installation.js";
import type { JavaHome } from "./java-home.js";
import { readShipped } from "./shipped-snapshots.js";
import { SnapshotFile } from "./snapshot-cache.js";

/**
 * The best snapshot for a run, from those that the build made or else from the user's cache. Making one takes longer than
 * a boot, so that waits until the same variant is wanted a second time.
 */
export async function snapshotFor({ path, library }: JavaHome, parts: VmParts): Promise<Snapshot | undefined> {
  const newMemory = parts.newMemory ?? (() => new Memory());
  let mayMake = true;
  for (const variant of variantsFor(parts.options, parts.host)) {
    const name = fileNameOf(library, variant);
    let snapshot = readShipped(join(shippedFolder(library), name), newMemory);
    // A library that is its own home is not private.
    if (!snapshot && path !== library.home) {
      const file = new SnapshotFile(join(dirname(path), "boots"), name);
      const found = file.read();
      if (found === "seen" && mayMake) {
        const bytes = await makeSnapshot(library, variant, parts.core);
        file.write(bytes ?? "unrepeatable");
        snapshot = bytes && decodeSnapshot(bytes, newMemory());
      } else if (found === null && mayMake) {
        file.write("seen");
        mayMake = false;
      } else if (found instanceof Uint8Array) snapshot = decodeSnapshot(found, newMemory());
    }
    if (snapshot && suits(snapshot.state, parts.options)) return snapshot;
  }
  return undefined;
}

export function makeSnapshot(library: ClassLibrary, variant: Variant, core: WebAssembly.Module, rehearsal?: Rehearsal) {
  const platform = { core, library: new NodeMount(library.home, true), clock: new NodeClock(false) };
  const explain = (reason: string) => process.env.DALGONA_DEBUG && console.error(`No snapshot: ${reason}`);
  return captureSnapshot(platform, variant, built("WarmUp.class"), { rehearsal, explain });
}

/** The snapshots of other libraries than the embedded one hold only on the machine that built them. */
export function shippedFolder({ home, isEmbedded }: ClassLibrary): string {
  return isEmbedded ? join(home, "../snapshots") : join(INSTALLATION, "dist/snapshots/local");
}

export function fileNameOf(library: ClassLibrary, variant: Variant): string {
  return `${hashOfText([built("build-id").toString(), identityOf(library), JSON.stringify(variant)].join())}.snapshot`;
}
