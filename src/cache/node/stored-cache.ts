import { DIGEST_LENGTH, type ProgramCache } from "../program-cache.js";
import type { CacheFolder } from "./cache-folder.js";

/** A program's cache as a file for each section, whose names start with the program's key. */
export class StoredCache implements ProgramCache {
  private readonly writers = new Map<string, () => Uint8Array | undefined>();

  constructor(
    private readonly folder: CacheFolder,
    private readonly key: string,
    readonly library: string,
  ) {}

  /** Loading OpenSSL takes milliseconds, which a run that asks for no digest is spared. */
  digest(bytes: Uint8Array): string {
    return process.getBuiltinModule("node:crypto").hash("sha256", bytes, "binary").slice(0, DIGEST_LENGTH);
  }

  read(section: string): Uint8Array | undefined {
    return this.folder.read(`${this.key}.${section}`);
  }

  writeAtExit(section: string, content: () => Uint8Array | undefined): void {
    this.writers.set(section, content);
  }

  close(): void {
    let hasWritten = false;
    for (const [section, writer] of this.writers) {
      const content = writer();
      if (content) this.folder.write(`${this.key}.${section}`, content);
      hasWritten ||= content !== undefined;
    }
    this.writers.clear();
    if (hasWritten) this.folder.trim();
  }
}
