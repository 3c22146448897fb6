import { CacheFolder } from "../cache/node/cache-folder.js";
import { MB } from "../memory/address-map.js";

const BOUNDS = { bytes: 160 * MB, files: 64 };

/** In place of a snapshot, a file may say that its variant was wanted once, or that its boot cannot be repeated. */
const NOTES = ["seen", "unrepeatable"] as const;
type Note = (typeof NOTES)[number];

/** One variant's snapshot in the user's cache. Whatever is wrong with it, it counts as absent. */
export class SnapshotFile {
  private readonly folder: CacheFolder;

  constructor(
    path: string,
    private readonly name: string,
  ) {
    this.folder = new CacheFolder(path, BOUNDS);
  }

  read(): Uint8Array | Note | null {
    const bytes = this.folder.read(this.name);
    if (!bytes) return null;
    return bytes.length === 1 ? NOTES[bytes[0]] : bytes;
  }

  write(content: Uint8Array | Note): void {
    this.folder.write(this.name, typeof content === "string" ? Uint8Array.of(NOTES.indexOf(content)) : content);
    this.folder.trim();
  }
}
