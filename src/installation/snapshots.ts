import { statSync } from "node:fs";
import { join } from "node:path";
import { bootInputs } from "../vm/snapshot/boot-inputs.js";
import { captureSnapshot } from "../vm/snapshot/capture.js";
import type { Snapshot } from "../vm/snapshot/snapshot.js";
import type { VmParts } from "../vm/vm.js";
import { built } from "./installation.js";
import type { JavaHome } from "./java-home.js";
import { SnapshotFile } from "./snapshot-cache.js";

/**
 * Making a snapshot takes longer than a boot, so it waits until the same inputs come a second time.
 * It is kept in the Java home, which is private to the user.
 */
export async function snapshotFor({ path, library }: JavaHome, parts: VmParts): Promise<Snapshot | undefined> {
  const inputs = bootInputs(parts.options, parts.host);
  // A library that is its own home is not private.
  if (inputs === null || path === library.home) return undefined;
  const { size, mtimeMs } = statSync(join(library.home, "lib/modules"));
  const file = new SnapshotFile(
    join(path, "snapshots"),
    `${built("build-id").toString()} ${size} ${mtimeMs} ${inputs}`,
  );
  const found = file.read();
  if (found === null) file.write("seen");
  if (found !== "seen") return found === null || found === "unrepeatable" ? undefined : found;
  const snapshot = await captureSnapshot(parts, built("WarmUp.class"));
  file.write(snapshot ?? "unrepeatable");
  return snapshot ?? undefined;
}
