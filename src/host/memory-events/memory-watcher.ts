import { Descriptor, POLLIN, WOULD_BLOCK } from "../descriptor.js";
import { type DirectoryWatcher, INOTIFY_EVENT_SIZE } from "../events.js";
import type { DirectoryChange, FileSystem } from "../file-system.js";
import { HostError } from "../host-error.js";
import { encodeSystemText } from "../system-text.js";

/** `IN_MODIFY`, `IN_CREATE`, `IN_DELETE` and `IN_IGNORED` of inotify(7). */
const MASKS: Record<DirectoryChange, number> = { modified: 0x2, created: 0x100, deleted: 0x200, gone: 0x8000 };

interface Watch {
  /** Names the directory whatever path leads to it. */
  readonly identity: string;
  readonly stop: () => void;
  mask: number;
}

/** inotify, over the host's way of watching a directory. */
export class MemoryWatcher extends Descriptor implements DirectoryWatcher {
  private readonly watches = new Map<number, Watch>();
  private readonly events: Uint8Array[] = [];
  private lastId = 0;

  constructor(private readonly files: FileSystem) {
    super();
  }

  addWatch(path: string, mask: number): number {
    const { files } = this;
    const status = files.status(path, true);
    if (status === null) throw new HostError("ENOENT");
    const identity = `${status.dev}:${status.ino}`;
    for (const [id, watch] of this.watches) {
      if (watch.identity !== identity) continue;
      watch.mask = mask;
      return id;
    }
    const id = ++this.lastId;
    this.watches.set(id, { identity, mask, stop: files.watch(path, (change, name) => this.report(id, change, name)) });
    return id;
  }

  removeWatch(id: number): void {
    this.watches.get(id)?.stop();
    this.watches.delete(id);
  }

  private report(id: number, change: DirectoryChange, name: string): void {
    if (change === "gone") this.removeWatch(id);
    else if (((this.watches.get(id)?.mask ?? 0) & MASKS[change]) === 0) return;
    const nameBytes = encodeSystemText(name);
    const paddedLength = INOTIFY_EVENT_SIZE * Math.ceil(nameBytes.length / INOTIFY_EVENT_SIZE);
    const event = new Uint8Array(INOTIFY_EVENT_SIZE + paddedLength);
    new Int32Array(event.buffer).set([id, MASKS[change], 0, paddedLength]);
    event.set(nameBytes, INOTIFY_EVENT_SIZE);
    this.events.push(event);
    this.notifyWatchers();
  }

  override read(into: Uint8Array): number {
    let count = 0;
    while (this.events.length > 0 && count + this.events[0].length <= into.length) {
      into.set(this.events[0], count);
      count += this.events.shift()!.length;
    }
    return count || WOULD_BLOCK;
  }

  override readiness(interest: number): number {
    return this.events.length > 0 ? interest & POLLIN : 0;
  }

  override close(): void {
    for (const id of this.watches.keys()) this.removeWatch(id);
  }
}
