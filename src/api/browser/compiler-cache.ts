import { sha256 } from "@noble/hashes/sha2";
import { DIGEST_LENGTH, type ProgramCache } from "../../cache/program-cache.js";
import type { Manifest, Span } from "./manifest.js";

/** What `javac` learnt during the build, as the archive has it. Nothing is kept. */
export function compilerCache(
  { library, sections }: NonNullable<Manifest["compilerCache"]>,
  read: (span: Span) => Uint8Array,
): ProgramCache {
  return {
    library,
    digest: (bytes) => String.fromCharCode(...sha256(bytes).subarray(0, DIGEST_LENGTH)),
    read: (section) => (Object.hasOwn(sections, section) ? read(sections[section]) : undefined),
    writeAtExit() {},
    close() {},
  };
}
