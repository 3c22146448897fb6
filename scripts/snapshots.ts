// Makes the snapshots that come with Dalgona, so that even a first run need not boot the library.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { USUAL_YOUNG_RESERVATION } from "../src/heap/sizing.js";
import { type ClassLibrary, findClassLibrary } from "../src/installation/class-library.js";
import { built } from "../src/installation/installation.js";
import { fileNameOf, makeSnapshot, shippedFolder } from "../src/installation/snapshots.js";
import type { Variant } from "../src/vm/snapshot/variants.js";

const CLASS_PATH = { main: null, added: [] };
const SOURCE_FILE = { main: null, added: ["ALL-DEFAULT"] };
const JAVAC = { main: "jdk.compiler", added: ["ALL-DEFAULT"] };

/** `installed` are the JDKs of this machine. One of each other release gets the commonest snapshot. */
export async function shipSnapshots(installed: readonly ClassLibrary[]): Promise<void> {
  const embedded = findClassLibrary({});
  const others = new Map(installed.toReversed().map((library) => [library.release, library]));
  others.delete(embedded.release);
  const wanted = [
    ...[CLASS_PATH, SOURCE_FILE, JAVAC, null].map((layer) => ({ library: embedded, layer })),
    ...Array.from(others.values(), (library) => ({ library, layer: CLASS_PATH })),
  ].map(({ library, layer }) => {
    const variant = {
      layer,
      systemAssertions: false,
      previewEnabled: false,
      youngReservation: USUAL_YOUNG_RESERVATION,
    };
    return { library, variant, path: join(shippedFolder(library), fileNameOf(library, variant)) };
  });
  // Their names say which build and library they are of.
  if (wanted.every(({ path }) => existsSync(path))) return;

  rmSync(shippedFolder(embedded), { recursive: true, force: true });
  const core = new WebAssembly.Module(built("core.wasm"));
  for (const { library, variant, path } of wanted) {
    const bytes = await makeSnapshot(library, variant, core);
    if (!bytes && library === embedded)
      throw new Error("The library's boot cannot be a snapshot. DALGONA_DEBUG=1 says why.");
    if (!bytes) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.tmp`, bytes);
    renameSync(`${path}.tmp`, path);
  }
}
