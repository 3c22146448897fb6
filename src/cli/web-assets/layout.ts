// Lays out the archive, and says which parts of it each stage reads. See `api/browser/manifest.ts`.
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import type { Span, Stage } from "../../api/browser/manifest.js";
import type { Host } from "../../host/host.js";
import { Header, RuntimeImage, SHORT_INDEX } from "../../host/runtime-image.js";
import { type ClassLibrary, holderOf, identityOf } from "../../installation/class-library.js";
import { built } from "../../installation/installation.js";
import { compilerSections } from "../../installation/program-caches.js";
import { archiveFiles, CORE_FILE } from "./archive-files.js";
import { type Read, typicalReads } from "./typical-reads.js";

const IMAGE = "lib/modules";

export async function layArchive(host: Host, library: ClassLibrary) {
  const { home } = library;
  const parts: Uint8Array[] = [];
  let end = 0;
  const append = (bytes: Uint8Array): Span => {
    parts.push(bytes);
    end += bytes.length;
    return [end - bytes.length, bytes.length];
  };
  const core = append(built(CORE_FILE));
  const warmUp = append(built("WarmUp.class"));
  const files = Object.fromEntries(
    archiveFiles(home).map((path) => [path, append(readFileSync(join(holderOf(home, path), path)))]),
  );
  const sections = Object.fromEntries(learntByCompiler(library).map(([name, bytes]) => [name, append(bytes)]));

  const { launch, boot, compiler } = await typicalReads();
  const image = new RuntimeImage(host, home);
  const starts = new Set([...launch, ...boot].flatMap(([path, position]) => (path === IMAGE ? position : [])));
  files[SHORT_INDEX] = append(Buffer.from(image.shortIndexOf(starts)));
  image.close();

  const spanOf = ([path, position, length]: Read): Span[] =>
    path in files ? [[files[path][0] + position, length]] : [];
  const isIndex = ([path, position, length]: Read) => path === IMAGE && position === 0 && length > Header.size;
  const spansOf = (reads: Read[]) => reads.filter((read) => !isIndex(read)).flatMap(spanOf);
  const stages: Record<Stage, Span[]> = {
    launch: [core, files[SHORT_INDEX], ...spansOf(launch)],
    boot: [warmUp, ...spansOf(boot)],
    index: boot.filter(isIndex).flatMap(spanOf),
    compiler: [...Object.values(sections), ...spansOf(compiler)],
  };
  const compilerCache = library.isEmbedded ? { library: identityOf(library), sections } : undefined;
  return { archive: Buffer.concat(parts), stages, files, core, warmUp, compilerCache };
}

function learntByCompiler(library: ClassLibrary): (readonly [section: string, bytes: Uint8Array])[] {
  const { folder, key } = compilerSections(library);
  const extensions = folder.list().map(({ path }) => extname(path));
  return extensions.sort().flatMap((extension) => {
    const bytes = folder.peek(key + extension);
    return bytes ? [[extension.slice(1), bytes] as const] : [];
  });
}
