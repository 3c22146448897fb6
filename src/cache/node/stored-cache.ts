import { DIGEST_LENGTH, type ProgramCache } from "../program-cache.js";
import type { CacheFolder } from "./cache-folder.js";

/** A file for each section, whose names start with the key. */
export interface Sections {
  readonly folder: CacheFolder;
  readonly key: string;
}

export class StoredCache implements ProgramCache {
  private readonly writers = new Map<string, () => Uint8Array | undefined>();

  /** Without `own` sections it keeps nothing. A `shipped` one stands in until the program has its own. */
  constructor(
    readonly library: string,
    private readonly own: Sections | null,
    private readonly shipped: Sections | null = null,
  ) {}

  /** Loading OpenSSL takes milliseconds, which a run that asks for no digest is spared. */
  digest(bytes: Uint8Array): string {
    return process.getBuiltinModule("node:crypto").hash("sha256", bytes, "binary").slice(0, DIGEST_LENGTH);
  }

  read(section: string): Uint8Array | undefined {
    const { own, shipped } = this;
    return own?.folder.read(`${own.key}.${section}`) ?? shipped?.folder.peek(`${shipped.key}.${section}`);
  }

  writeAtExit(section: string, content: () => Uint8Array | undefined): void {
    this.writers.set(section, content);
  }

  close(): void {
    if (!this.own) return;
    const { folder, key } = this.own;
    let hasWritten = false;
    for (const [section, writer] of this.writers) {
      const content = writer();
      if (content) folder.write(`${key}.${section}`, content);
      hasWritten ||= content !== undefined;
    }
    this.writers.clear();
    if (hasWritten) folder.trim();
  }
}
