// All that the inspector's server can answer with. A request's path is only ever looked up here, and never reaches a file system.
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  BLOCK_SIZE,
  blockName,
  type Manifest,
  MANIFEST_FILE,
  type Span,
  WORKER_FILE,
} from "../../api/browser/manifest.js";
import { SizingPolicy } from "../../heap/sizing.js";
import {
  DEFAULT_SETTINGS,
  GIVEN_CLASSES,
  GIVEN_PROGRAM,
  givenFile,
  type GivenProgram,
} from "../../inspector/project.js";
import { HAS_GIVEN_PROGRAM, SITE, snapshotName } from "../../inspector/site.js";
import { type ClassLibrary, holderOf } from "../../installation/class-library.js";
import { built, INSTALLATION } from "../../installation/installation.js";
import type { JavaHome } from "../../installation/java-home.js";
import { readShipped } from "../../installation/shipped-snapshots.js";
import { fileNameOf, shippedFolder } from "../../installation/snapshots.js";
import { Memory } from "../../memory/memory.js";
import { encodeSnapshot } from "../../vm/snapshot/snapshot.js";
import { CORE_FILE, archiveFiles } from "../web-assets/archive-files.js";
import { compileGiven, toolsCheckpoint } from "./compiler.js";
import type { GivenFiles } from "./given.js";

export type ServedFiles = Map<string, () => Uint8Array | string | Promise<Uint8Array | string>>;

const PIECES = "pieces";

/** The page, without the class library. */
export function pageFiles(): Map<string, () => Uint8Array> {
  const names = readdirSync(join(INSTALLATION, "dist/inspector"));
  return new Map(names.map((name) => [name, () => built(`inspector/${name}`)]));
}

export async function servedFiles(home: JavaHome, given: GivenFiles | null): Promise<ServedFiles> {
  const { library } = home;
  const files: ServedFiles = new Map([...pageFiles(), ...(await libraryFiles(library)), ...snapshotFiles(library)]);
  const page = built(`inspector/${SITE.page}`).toString();
  files.set("", () => (given ? page.replace("<body", `<body ${HAS_GIVEN_PROGRAM}`) : page));
  files.delete(SITE.page);
  let checkpoint: Promise<Uint8Array> | undefined;
  const tools = () => (checkpoint ??= toolsCheckpoint(home));
  files.set(SITE.tools, tools);
  if (given) {
    const lists = [given.files, given.extras, given.modules];
    const [names, extras, modules] = lists.map((list) => list.map(({ name }) => name));
    const program: GivenProgram = { files: names, extras, modules, settings: given.settings };
    files.set(GIVEN_PROGRAM, () => JSON.stringify(program));
    let classes: Promise<string> | undefined;
    // After a failure, the page compiles them itself and reports what is wrong.
    files.set(
      GIVEN_CLASSES,
      () =>
        (classes ??= tools()
          .then((bytes) => compileGiven(home, bytes, given))
          .catch(() => "{}")),
    );
    lists.flat().forEach(({ bytes }, index) => files.set(givenFile(index), () => bytes));
  }
  return files;
}

/** Over loopback, getting the build's snapshots is much quicker than booting. */
function snapshotFiles(library: ClassLibrary): ServedFiles {
  const { youngReservation } = new SizingPolicy({ maxSize: DEFAULT_SETTINGS.maxHeapSize });
  return new Map(
    [{ main: null, added: [] }, null].flatMap((layer) => {
      const variant = { layer, systemAssertions: false, previewEnabled: false, youngReservation };
      const path = join(shippedFolder(library), fileNameOf(library, variant));
      return existsSync(path)
        ? [[snapshotName(variant), () => encodeSnapshot(readShipped(path, () => new Memory())!)]]
        : [];
    }),
  );
}

/** What `dalgona web-assets` would write, but made on demand: no packs, and blocks in zlib's format that are only stored. */
async function libraryFiles({ home, fullVersion }: ClassLibrary): Promise<ServedFiles> {
  const { deflateSync } = await import("node:zlib");
  const names = archiveFiles(home);
  let end = 0;
  const parts = [join(INSTALLATION, "dist", CORE_FILE), ...names.map((name) => join(holderOf(home, name), name))].map(
    (path) => {
      const span: Span = [end, statSync(path).size];
      end += span[1];
      return { path, span };
    },
  );
  const manifest: Manifest = {
    build: built("browser/build-id").toString(),
    folder: PIECES,
    library: fullVersion,
    files: Object.fromEntries(names.map((name, index) => [name, parts[index + 1].span])),
    core: parts[0].span,
    packs: [],
    isLocal: true,
  };
  const readBlock = (first: number): Uint8Array => {
    const block = new Uint8Array(BLOCK_SIZE);
    for (const {
      path,
      span: [start, length],
    } of parts) {
      const [from, to] = [Math.max(start, first), Math.min(start + length, first + BLOCK_SIZE)];
      if (from >= to) continue;
      const fd = openSync(path, "r");
      readSync(fd, block, from - first, to - from, from - start);
      closeSync(fd);
    }
    return deflateSync(block, { level: 0 });
  };
  const files: ServedFiles = new Map();
  files.set(`${SITE.library}/${MANIFEST_FILE}`, () => JSON.stringify(manifest));
  files.set(`${SITE.library}/${PIECES}/${WORKER_FILE}`, () => built(`browser/${WORKER_FILE}`));
  for (let index = 0; index * BLOCK_SIZE < end; index++)
    files.set(`${SITE.library}/${PIECES}/${blockName(index)}`, () => readBlock(index * BLOCK_SIZE));
  return files;
}
