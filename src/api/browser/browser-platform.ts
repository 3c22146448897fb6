import { mountedInode } from "../../host/sandbox/inodes.js";
import { mountOfBytes } from "../../host/sandbox/mount.js";
import { SOURCE_LAUNCHER } from "../../vm/launcher.js";
import type { NamedMount, Platform } from "../platform.js";
import { BlobMount } from "./blob-mount.js";
import { BrowserClock } from "./browser-clock.js";
import { browserSnapshot } from "./browser-snapshots.js";
import { compilerCache } from "./compiler-cache.js";
import { download } from "./download.js";
import { LibraryMount } from "./library-mount.js";
import { buildIdOf, type Manifest, packName, type Span, type Stage, stagesUpTo } from "./manifest.js";
import type { PieceStore } from "./piece-store.js";
import { Archive } from "./archive.js";

/** Gets the packs up to those of `lastStage` first. `base` is what the class path's URLs are relative to. */
export async function browserPlatform(
  manifest: Manifest,
  store: PieceStore,
  lastStage: Stage,
  base: string,
): Promise<Platform> {
  const sizes = new Map(manifest.packs.map(({ compressedSize }, index) => [packName(index), compressedSize]));
  const needed = manifest.packs.flatMap(({ stage }, index) =>
    stagesUpTo(lastStage).includes(stage) ? packName(index) : [],
  );
  await store.open(sizes, needed);
  const archive = new Archive(manifest.packs, (piece) => store.contentsOf(piece));
  const read = ([start, length]: Span) => {
    const bytes = new Uint8Array(length);
    archive.read(bytes, start);
    return bytes;
  };
  const { warmUp, compilerCache: learnt } = manifest;
  const platform: Platform = {
    core: await WebAssembly.compile(read(manifest.core)),
    buildId: () => buildIdOf(manifest),
    snapshotFor:
      warmUp &&
      ((parts) =>
        browserSnapshot(
          platform,
          () => read(warmUp),
          (name, make) => store.keep(name, make),
          parts,
        )),
    cacheFor: (options, main) =>
      learnt && options.usesSnapshot && main === SOURCE_LAUNCHER ? compilerCache(learnt, read) : undefined,
    library: new LibraryMount(manifest.files, archive),
    clock: new BrowserClock(),
    sleep,
    mountsOf: (entry) => mountsOf(entry, base),
    async folderOf(source, volume, isWritable) {
      if (typeof source === "string" || isWritable)
        throw new TypeError('In a browser, the option "folders" takes directory handles and files, and only to read');
      const mount = new BlobMount();
      await mount.add(source as Blob | FileSystemHandle);
      return mountedInode(volume, mount, "");
    },
  };
  return platform;
}

/** `Atomics.wait` needs shared memory, which a page gets only with special headers. */
function sleep(ms: number): void {
  const end = performance.now() + ms;
  while (performance.now() < end);
}

async function mountsOf(entry: string, base: string): Promise<NamedMount[] | null> {
  if (/(^|\/)\*?$/.test(entry))
    throw new TypeError(`The class path entry ${entry} is not in "files", and a web host's folders cannot be listed`);
  const url = new URL(entry, base);
  const bytes = await download(url);
  return bytes && [{ name: /[\w.+-]+\.jar$/.exec(url.pathname)?.[0] ?? "classes.jar", mount: mountOfBytes(bytes) }];
}
