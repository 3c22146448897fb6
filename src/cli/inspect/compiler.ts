// `javac` for the page. It takes seconds to start, so that is done here once, and the page starts from a checkpoint.
import { dirname, join } from "node:path";
import type { Jvm } from "../../api/browser/calls/types.js";
import type { JvmOptions } from "../../api/calls/types.js";
import { startJvm } from "../../api/create-jvm.js";
import { nodePlatform } from "../../api/node/node-platform.js";
import { buildIdOf } from "../../api/browser/manifest.js";
import { encodePrecompiled } from "../../inspector/precompiled.js";
import { FORMAT_VERSION } from "../../inspector/project.js";
import { Tools } from "../../inspector/tools.js";
import { checkedFile, withExtras, withFiles } from "../../inspector/work.js";
import { identityOf } from "../../installation/class-library.js";
import { hashOfText } from "../../installation/hashes.js";
import { built } from "../../installation/installation.js";
import type { JavaHome } from "../../installation/java-home.js";
import { SnapshotFile } from "../../installation/snapshot-cache.js";
import { MB } from "../../memory/address-map.js";
import { SOURCE_LAUNCHER } from "../../vm/launcher.js";
import type { GivenFiles } from "./given.js";
import type { GivenFile } from "./given-list.js";

const byName = (files: readonly GivenFile[]) =>
  Object.fromEntries(files.map(({ name, bytes }) => [name, bytes] as const).reverse());

/** A VM that is to a checkpoint as the page's is. Awaiting a call that is not asynchronous does no harm. */
async function startTools({ library }: JavaHome, options: JvmOptions): Promise<Jvm> {
  const platform = nodePlatform();
  const cacheFor: typeof platform.cacheFor = (options) => platform.cacheFor!(options, SOURCE_LAUNCHER, true);
  const buildId = () => buildIdOf({ build: built("browser/build-id").toString(), library: library.fullVersion });
  return (await startJvm({ ...platform, cacheFor, buildId }, { ...options, timeoutMs: Infinity })) as unknown as Jvm;
}

/** The content of `SITE.tools`. It is kept with the user's snapshots. */
export async function toolsCheckpoint(home: JavaHome): Promise<Uint8Array> {
  const { path, library } = home;
  const name = `${hashOfText(`${built("build-id").toString()} ${built("browser/build-id").toString()} ${identityOf(library)}`)}.tools`;
  // A library that is its own home is not private.
  const file = path === library.home ? null : new SnapshotFile(join(dirname(path), "boots"), name);
  const kept = file?.read();
  if (kept instanceof Uint8Array) return kept;

  const jvm = startTools(home, { maxHeap: 512 * MB });
  const tools = new Tools(() => jvm);
  try {
    for (const text of [built("WarmUp.java").toString(), "class Wrong { int value = missing; }"])
      await tools.compile([{ name: "WarmUp.java", text, breakpoints: [] }], { binaries: {}, modules: {} }, () => true);
    const { promisify } = await import("node:util");
    const { deflate } = await import("node:zlib");
    const bytes = await promisify(deflate)(await (await jvm).checkpoint());
    file?.write(bytes);
    return bytes;
  } finally {
    tools.stop();
  }
}

/** Compiles the sources as the page would, but without fetching `javac`. */
export async function compileGiven(
  home: JavaHome,
  checkpoint: Uint8Array,
  { files, extras, modules, settings }: GivenFiles,
): Promise<string> {
  const { inflateSync } = await import("node:zlib");
  const tools = new Tools(() => startTools(home, { checkpoint: inflateSync(checkpoint) }));
  const empty = { project: { version: FORMAT_VERSION, sources: [], settings }, binaries: {} } as const;
  const { project, binaries } = withFiles(
    empty,
    files.map(({ name, bytes }) => checkedFile(name, bytes)),
  );
  const libraries = { binaries: withExtras(binaries, byName(extras)), modules: byName(modules) };
  try {
    return encodePrecompiled(home.library.fullVersion, (await tools.compile(project.sources, libraries, () => true))!);
  } finally {
    tools.stop();
  }
}
