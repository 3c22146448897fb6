// Makes the snapshots that come with Dalgona, so that even a first run need not boot the library.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defaultFlags } from "../src/flags/flags.js";
import { SizingPolicy } from "../src/heap/sizing.js";
import { NodeClock } from "../src/host/node/node-clock.js";
import { NodeMount } from "../src/host/node/node-mount.js";
import { mountOfBytes } from "../src/host/sandbox/mount.js";
import { SandboxHost } from "../src/host/sandbox/sandbox-host.js";
import { GB, MAX_HEAP_SIZE } from "../src/memory/address-map.js";
import { type ClassLibrary, findClassLibrary } from "../src/installation/class-library.js";
import { built } from "../src/installation/installation.js";
import { PAGES_FILE } from "../src/installation/shipped-snapshots.js";
import { fileNameOf, makeSnapshot, shippedFolder } from "../src/installation/snapshots.js";
import { launch } from "../src/vm/launcher.js";
import { defaultOptions, settleOptions } from "../src/vm/options.js";
import { type Rehearsal, rehearsalOf } from "../src/vm/snapshot/rehearsal.js";
import { Vm } from "../src/vm/vm.js";
import { PagePool } from "./package/page-pool.js";

const CLASS_PATH = { main: null, added: [] };
const SOURCE_FILE = { main: null, added: ["ALL-DEFAULT"] };
const JAVAC = { main: "jdk.compiler", added: ["ALL-DEFAULT"] };

/** `installed` are the JDKs of this machine. One of each other release gets the commonest snapshot. */
export async function shipSnapshots(
  installed: readonly ClassLibrary[],
  embedded = findClassLibrary({}),
): Promise<void> {
  const others = new Map(installed.toReversed().map((library) => [library.release, library]));
  others.delete(embedded.release);
  const wanted = [
    ...[CLASS_PATH, SOURCE_FILE, JAVAC, null].map((layer) => ({ library: embedded, layer, maxSize: GB })),
    { library: embedded, layer: CLASS_PATH, maxSize: MAX_HEAP_SIZE },
    ...Array.from(others.values(), (library) => ({ library, layer: CLASS_PATH, maxSize: GB })),
  ].map(({ library, layer, maxSize }) => {
    const { youngReservation } = new SizingPolicy({ maxSize });
    const variant = { layer, systemAssertions: false, previewEnabled: false, youngReservation };
    return { library, variant, path: join(shippedFolder(library), fileNameOf(library, variant)) };
  });
  // Their names say which build and library they are of.
  if (wanted.every(({ path }) => existsSync(path))) return;

  rmSync(shippedFolder(embedded), { recursive: true, force: true });
  const core = new WebAssembly.Module(built("core.wasm"));
  const rehearsals = new Map<ClassLibrary, Rehearsal>();
  const pools = new Map(wanted.map(({ path }) => [dirname(path), new PagePool()]));
  const files = new Map<string, Uint8Array>();
  for (const { library, variant, path } of wanted) {
    if (!rehearsals.has(library)) rehearsals.set(library, await rehearse(library, core));
    const bytes = await makeSnapshot(library, variant, core, rehearsals.get(library));
    if (!bytes && library === embedded)
      throw new Error("The library's boot cannot be a snapshot. DALGONA_DEBUG=1 says why.");
    if (bytes) files.set(path, pools.get(dirname(path))!.add(bytes));
  }
  // The pages come first, since a VM may start meanwhile.
  const pages = Array.from(pools, ([folder, { pages }]) => [join(folder, PAGES_FILE), Buffer.concat(pages)] as const);
  for (const [path, bytes] of [...pages, ...files]) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.tmp`, bytes);
    renameSync(`${path}.tmp`, path);
  }
}

/** Launches the warm-up program from a jar, which a class path leads to through a folder. */
async function rehearse({ home, system }: ClassLibrary, core: WebAssembly.Module): Promise<Rehearsal> {
  const streams = { input: new Uint8Array(), output() {} };
  const host = new SandboxHost({ clock: new NodeClock(true), streams, memorySize: GB });
  host.mount("/java", new NodeMount(home, true));
  host.mount("/classes/WarmUp.jar", mountOfBytes(built("WarmUp.jar")));
  const given = defaultOptions("/java", defaultFlags({ UseCompiler: false }));
  given.properties.set("java.class.path", ["/classes", "/classes/WarmUp.jar"].join(system === "Windows" ? ";" : ":"));
  const vm = new Vm({ host, options: settleOptions(given, GB), core });
  const status = await vm.run((env) => launch(env, { mode: "jar", what: "/classes/WarmUp.jar", args: [] }));
  host.close();
  if (status !== 0) throw new Error(`The warm-up program fails on ${home}`);
  return rehearsalOf(vm.area);
}
