import { HostError } from "../../host/host-error.js";
import type { Mount, MountedStatus } from "../../host/sandbox/mount.js";
import { KB } from "../../memory/address-map.js";

/** Only workers have it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** Each read is a trip to the browser's own process, so it takes at least this much. */
const READ_AHEAD = 1024 * KB;

/** A user's file, or a folder of them as it is at the start. Their contents are read only when the guest reads them. */
export class BlobMount implements Mount {
  private readonly files = new Map<string, Blob>();
  private readonly folders = new Map<string, string[]>();
  private window = { path: "", start: 0, bytes: new Uint8Array(0) };

  async add(source: Blob | FileSystemHandle, path = ""): Promise<void> {
    if (source instanceof Blob) return void this.files.set(path, source);
    if (source.kind === "file") return this.add(await (source as FileSystemFileHandle).getFile(), path);
    const names: string[] = [];
    this.folders.set(path, names);
    for await (const [name, entry] of source as FileSystemDirectoryHandle) {
      names.push(name);
      await this.add(entry, path === "" ? name : `${path}/${name}`);
    }
  }

  stat(path: string): MountedStatus | null {
    const file = this.files.get(path);
    if (!file && !this.folders.has(path)) return null;
    return { isDirectory: !file, size: file?.size ?? 0, modifiedMs: file instanceof File ? file.lastModified : 0 };
  }

  list(path: string): string[] {
    return this.folders.get(path)!;
  }

  read(path: string, into: Uint8Array, position: number): void {
    const { start, bytes } = this.window;
    if (this.window.path !== path || position < start || position + into.length > start + bytes.length) {
      const part = this.files.get(path)!.slice(position, position + Math.max(into.length, READ_AHEAD));
      try {
        this.window = { path, start: position, bytes: new Uint8Array(new FileReaderSync().readAsArrayBuffer(part)) };
      } catch (error) {
        // The file has changed since it was chosen.
        throw new HostError("EIO", (error as Error).message);
      }
    }
    const offset = position - this.window.start;
    into.set(this.window.bytes.subarray(offset, offset + into.length));
  }
}
