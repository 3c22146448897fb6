// `dalgona web-assets <folder>`: writes all that a page needs from a static host. See `api/browser/manifest.ts`.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { BLOCK_SIZE, blockName, MANIFEST_FILE, packName, WORKER_FILE } from "../../api/browser/manifest.js";
import type { Manifest, Pack, Span, Stage } from "../../api/browser/manifest.js";
import type { Host } from "../../host/host.js";
import type { ClassLibrary } from "../../installation/class-library.js";
import { built } from "../../installation/installation.js";
import { launcherError } from "../../vm/arguments/refusal.js";
import { planPacks } from "./packs.js";
import { libraryFiles } from "./archive-files.js";
import { layArchive } from "./layout.js";

const FOLDER_NAME = /^[0-9a-f]{16}$/;
/** As many as Node has threads for. */
const COMPRESSIONS_AT_ONCE = 4;
/** 10 takes ten times as long as 9, and saves a further twentieth. */
const BROTLI_QUALITIES: Record<Stage, number> = { launch: 10, boot: 10, index: 9, compiler: 9 };

/** Gives a line for the user. It replaces what it wrote to `target` before, and touches nothing else there. */
export async function writeWebAssets(host: Host, target: string, library: ClassLibrary): Promise<string> {
  const build = built("browser/build-id").toString();
  try {
    const old = readManifest(target);
    const isCurrent = old?.build === build && old.library === library.fullVersion;
    if (isCurrent && existsSync(join(target, old.folder, WORKER_FILE))) return `${target} is up to date\n`;
    mkdirSync(target, { recursive: true });
    const manifest = { build, library: library.fullVersion, ...(await writeFolder(host, target, library)) };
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

async function writeFolder(
  host: Host,
  target: string,
  library: ClassLibrary,
): Promise<Omit<Manifest, "build" | "library">> {
  // Loaded here, or every command would wait for them.
  const { createHash } = await import("node:crypto");
  const { promisify } = await import("node:util");
  const { brotliCompress, constants, deflate, deflateSync } = await import("node:zlib");
  const { archive, stages, ...contents } = await layArchive(host, library);
  const plans = planPacks(archive.length, stages);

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
  const writeTwin = async (path: string, content: Uint8Array, stage: Stage) => {
    const params = { [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITIES[stage] };
    write(`${path}.br`, await promisify(brotliCompress)(content, { params }));
  };
  const writePiece = async (name: string, spans: readonly Span[], stage?: Stage) => {
    const piece = Buffer.concat(spans.map(([start, length]) => archive.subarray(start, start + length)));
    const compressed = await promisify(deflate)(piece, { chunkSize: BLOCK_SIZE });
    write(name, compressed);
    if (stage) await writeTwin(name, deflateSync(piece, { level: 0 }), stage);
    return compressed.length;
  };

  const packs: Pack[] = await Promise.all(
    plans.map(async (plan, index) => ({
      ...plan,
      compressedSize: await writePiece(packName(index), plan.spans, plan.stage),
    })),
  );
  const writeBlocks = async (_: unknown, first: number) => {
    for (let index = first; index * BLOCK_SIZE < archive.length; index += COMPRESSIONS_AT_ONCE)
      await writePiece(blockName(index), [[index * BLOCK_SIZE, BLOCK_SIZE]]);
  };
  await Promise.all(Array.from({ length: COMPRESSIONS_AT_ONCE }, writeBlocks));
  const { home } = library;
  for (const path of libraryFiles(home))
    if (/^(legal\/|release$|NOTICE$)/.test(path)) write(path, readFileSync(join(home, path)));
  write("NOTICES.txt", built("NOTICES.txt"));
  write(WORKER_FILE, worker);
  await writeTwin(WORKER_FILE, worker, "boot");
  return { folder, ...contents, packs };
}
