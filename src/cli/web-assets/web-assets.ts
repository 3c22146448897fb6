// `dalgona web-assets <folder>`: writes all that a page needs from a static host. See `api/browser/manifest.ts`.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { BLOCK_SIZE, blockName, MANIFEST_FILE, packName, WORKER_FILE } from "../../api/browser/manifest.js";
import type { Manifest, Pack, Span } from "../../api/browser/manifest.js";
import { type ClassLibrary, holderOf } from "../../installation/class-library.js";
import { built } from "../../installation/installation.js";
import { launcherError } from "../../vm/arguments/refusal.js";
import { planPacks } from "./packs.js";
import { CORE_FILE, libraryFiles, archiveFiles } from "./archive-files.js";
import { type Read, typicalReads } from "./typical-reads.js";

const FOLDER_NAME = /^[0-9a-f]{16}$/;
/** As many as Node has threads for. */
const COMPRESSIONS_AT_ONCE = 4;

/** Gives a line for the user. It replaces what it wrote to `target` before, and touches nothing else there. */
export async function writeWebAssets(target: string, library: ClassLibrary): Promise<string> {
  const build = built("browser/build-id").toString();
  try {
    const old = readManifest(target);
    const isCurrent = old?.build === build && old.library === library.fullVersion;
    if (isCurrent && existsSync(join(target, old.folder, WORKER_FILE))) return `${target} is up to date\n`;
    mkdirSync(target, { recursive: true });
    const manifest = { build, library: library.fullVersion, ...(await writeFolder(target, library.home)) };
    writeFileSync(join(target, "dalgona.js"), built("browser/dalgona.js"));
    writeFileSync(join(target, MANIFEST_FILE), JSON.stringify(manifest satisfies Manifest));
    if (old && old.folder !== manifest.folder) rmSync(join(target, old.folder), { recursive: true, force: true });
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw launcherError(`Cannot write the assets to ${target}: ${error.message}`);
  }
  return `Wrote Dalgona and the class library of Java ${library.release} to ${target}\n`;
}

function readManifest(target: string): Manifest | null {
  const path = join(target, MANIFEST_FILE);
  if (!existsSync(path)) return null;
  try {
    const manifest = JSON.parse(readFileSync(path, "utf8")) as Manifest;
    if (FOLDER_NAME.test(manifest.folder)) return manifest;
  } catch {
    // Then it is not a manifest of assets either.
  }
  throw launcherError(`${path} is not Dalgona's. Give the assets a folder of their own, such as ${target}/dalgona`);
}

async function writeFolder(target: string, home: string): Promise<Omit<Manifest, "build" | "library">> {
  // Loaded here, or every command would wait for them.
  const { createHash } = await import("node:crypto");
  const { promisify } = await import("node:util");
  const { deflate } = await import("node:zlib");
  const { archive, files, core, warmUp } = layArchive(home, archiveFiles(home));
  const { boot, compiler } = await typicalReads();
  const spanOf = ([path, position, length]: Read): Span[] =>
    path in files ? [[files[path][0] + position, length]] : [];
  const plans = planPacks(archive.length, {
    boot: [core, warmUp, ...boot.flatMap(spanOf)],
    compiler: compiler.flatMap(spanOf),
  });

  const worker = built(`browser/${WORKER_FILE}`);
  const folder = createHash("sha256")
    .update(worker)
    .update(archive)
    .update(JSON.stringify(plans))
    .digest("hex")
    .slice(0, 16);
  const write = (path: string, content: Uint8Array) => {
    mkdirSync(dirname(join(target, folder, path)), { recursive: true });
    writeFileSync(join(target, folder, path), content);
  };
  const writePiece = async (name: string, spans: readonly Span[]) => {
    const contents = Buffer.concat(spans.map(([start, length]) => archive.subarray(start, start + length)));
    const compressed = await promisify(deflate)(contents, { chunkSize: BLOCK_SIZE });
    write(name, compressed);
    return compressed.length;
  };

  const packs: Pack[] = await Promise.all(
    plans.map(async (plan, index) => ({ ...plan, compressedSize: await writePiece(packName(index), plan.spans) })),
  );
  const writeBlocks = async (_: unknown, first: number) => {
    for (let index = first; index * BLOCK_SIZE < archive.length; index += COMPRESSIONS_AT_ONCE)
      await writePiece(blockName(index), [[index * BLOCK_SIZE, BLOCK_SIZE]]);
  };
  await Promise.all(Array.from({ length: COMPRESSIONS_AT_ONCE }, writeBlocks));
  for (const path of libraryFiles(home))
    if (/^(legal\/|release$|NOTICE$)/.test(path)) write(path, readFileSync(join(home, path)));
  write("NOTICES.txt", built("NOTICES.txt"));
  write(WORKER_FILE, worker);
  return { folder, files, core, warmUp, packs };
}

function layArchive(home: string, paths: readonly string[]) {
  const parts: Uint8Array[] = [];
  let end = 0;
  const append = (bytes: Uint8Array): Span => {
    parts.push(bytes);
    end += bytes.length;
    return [end - bytes.length, bytes.length];
  };
  const core = append(built(CORE_FILE));
  const warmUp = append(built("WarmUp.class"));
  const files = Object.fromEntries(paths.map((path) => [path, append(readFileSync(join(holderOf(home, path), path)))]));
  return { archive: Buffer.concat(parts), files, core, warmUp };
}
