import type { Mount, MountedStatus } from "../../host/sandbox/mount.js";
import type { Manifest, Span } from "./manifest.js";
import type { Archive } from "./archive.js";

/** The class library's files, as they lie in the archive. */
export class LibraryMount implements Mount {
  private readonly files: ReadonlyMap<string, Span>;
  private readonly folders = new Map<string, Set<string>>();

  constructor(
    files: Manifest["files"],
    private readonly archive: Archive,
  ) {
    this.files = new Map(Object.entries(files));
    for (const path of this.files.keys()) {
      const names = path.split("/");
      for (const [depth, name] of names.entries()) {
        const folder = names.slice(0, depth).join("/");
        this.folders.set(folder, (this.folders.get(folder) ?? new Set<string>()).add(name));
      }
    }
  }

  stat(path: string): MountedStatus | null {
    const span = this.files.get(path);
    if (!span && !this.folders.has(path)) return null;
    return { isDirectory: !span, size: span?.[1] ?? 0, modifiedMs: 0 };
  }

  list(path: string): string[] {
    return [...this.folders.get(path)!];
  }

  read(path: string, into: Uint8Array, position: number): void {
    this.archive.read(into, this.files.get(path)![0] + position);
  }
}
