import { Descriptor, POLLIN, WOULD_BLOCK } from "../../../../host/descriptor.js";
import type { DirectoryChange, FileSystem } from "../../../../host/file-system.js";
import { HostError } from "../../../../host/host-error.js";
import { memoryPipe } from "../../../../host/memory-pipe.js";
import { encodeSystemText } from "../../../../host/system-text.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { textAt } from "../../../os/c-memory.js";
import { descriptorOf } from "../../../os/descriptors.js";
import { reporting } from "../../../os/host-errors.js";
import { polling } from "../../../os/waiting.js";
import { unixException } from "./unix-exception.js";

/** `IN_MODIFY`, `IN_CREATE`, `IN_DELETE` and `IN_IGNORED` of inotify(7). */
const MASKS: Record<DirectoryChange, number> = { modified: 0x2, created: 0x100, deleted: 0x200, gone: 0x8000 };

/** A `struct inotify_event` is four words (the watch, the mask, a cookie, the name's length) and then the name. */
const EVENT_OFFSETS = [0, 4, 8, 12, 16];
const EVENT_SIZE = 16;

interface Watch {
  /** Names the directory whatever path leads to it. */
  readonly identity: string;
  readonly stop: () => void;
  mask: number;
}

/** inotify, over the host's way of watching a directory. */
class Inotify extends Descriptor {
  private readonly watches = new Map<number, Watch>();
  private readonly events: Uint8Array[] = [];
  private lastId = 0;

  addWatch(files: FileSystem, path: string, mask: number): number {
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
    const paddedLength = EVENT_SIZE * Math.ceil(nameBytes.length / EVENT_SIZE);
    const event = new Uint8Array(EVENT_SIZE + paddedLength);
    new Int32Array(event.buffer).set([id, MASKS[change], 0, paddedLength]);
    event.set(nameBytes, EVENT_SIZE);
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

const inotifyOf = (env: NativeEnv, fd: number) => descriptorOf(env, fd) as Inotify;

export const linuxWatchServiceNatives = reporting(
  unixException,
  nativesOf("sun/nio/fs/LinuxWatchService", {
    "static eventSize()I": () => EVENT_SIZE,
    "static eventOffsets()[I"(env) {
      const offsets = env.objects.newArray("[I", EVENT_OFFSETS.length);
      offsets.ints().set(EVENT_OFFSETS);
      return offsets;
    },
    "static inotifyInit()I": (env) => env.host.descriptors.add(new Inotify()),
    "static inotifyAddWatch(IJI)I": (env, fd, path, mask) =>
      inotifyOf(env, fd).addWatch(env.host.files, textAt(env, path), mask),
    "static inotifyRmWatch(II)V": (env, fd, id) => inotifyOf(env, fd).removeWatch(id),
    "static configureBlocking(IZ)V": (env, fd, isBlocking) => void (descriptorOf(env, fd).isBlocking = isBlocking),
    /** It only wakes the polling thread, so one direction is enough. */
    "static socketpair([I)V"({ host: { descriptors } }, fds) {
      const { source, sink } = memoryPipe();
      fds.ints().set([descriptors.add(source), descriptors.add(sink)]);
    },
    *"static poll(II)I"(env, ...fds) {
      const watched = fds.map((fd) => descriptorOf(env, fd));
      return Math.max(
        0,
        yield* polling(env, watched, -1, () => watched.filter((each) => each.readiness(POLLIN)).length),
      );
    },
  }),
);
