import { Z_FINISH, Z_STREAM_END, zlibInflate, zlibInflateInit2, ZStream } from "pako";
import { DescriptorTable } from "../descriptor-table.js";
import { type Clock, EventLoop } from "../event-loop.js";
import { orElse } from "../host-error.js";
import type { Host } from "../host.js";
import { MemoryEvents } from "../memory-events/memory-events.js";
import { descriptorsOf, type MemoryStreams } from "../memory-streams.js";
import type { ProcessSettings, System } from "../system.js";
import { Device, type Inode, Volume } from "./inodes.js";
import type { Mount } from "./mount.js";
import { noForeignCode, noNetwork, noProcesses } from "./refusals.js";
import { SandboxFileSystem } from "./sandbox-file-system.js";
import { MAX_DESCRIPTORS, sandboxSystem } from "./sandbox-system.js";

/** A 32 KB window, and no header. */
const RAW_WINDOW_BITS = -15;

export interface SandboxSettings extends ProcessSettings, Pick<Host, "releasePages"> {
  readonly clock: Clock;
  readonly streams: MemoryStreams;
  /** What the guest is told its machine has. */
  readonly memorySize: number;
}

/** The host with no powers: files in memory, read-only mounts, the folders that it is granted, three streams, the time and entropy. */
export class SandboxHost extends EventLoop implements Host {
  readonly system: System;
  readonly files: SandboxFileSystem;
  readonly network = noNetwork;
  readonly processes = noProcesses;
  readonly foreignCode = noForeignCode;
  readonly descriptors: DescriptorTable;
  readonly events = new MemoryEvents(this);
  readonly releasePages: Host["releasePages"];
  readonly mountPoints: string[] = [];
  /** Where the granted folders are. */
  readonly grantPoints: string[] = [];
  /** The room that they share. */
  readonly grantedVolume = new Volume(() => this.epochMs());
  private readonly volume = new Volume(() => this.epochMs());
  private readonly streams: MemoryStreams;
  private readonly mounts: Mount[] = [];

  constructor({ clock, streams, memorySize, releasePages, cwd, env }: SandboxSettings) {
    super(clock);
    this.streams = streams;
    this.releasePages = releasePages;
    this.system = sandboxSystem(clock, memorySize, { cwd, env });
    this.descriptors = new DescriptorTable(descriptorsOf(streams), MAX_DESCRIPTORS);
    this.files = new SandboxFileSystem(this.volume, this.system.cwd());
    this.files.install("/dev/null", new Device(this.volume));
    for (const name of ["random", "urandom"])
      this.files.install(`/dev/${name}`, new Device(this.volume, (bytes) => this.system.fillRandom(bytes)));
  }

  /** It takes none of the guest's room. */
  mount(path: string, mount: Mount): void {
    const room = this.volume.capacity - this.volume.used;
    this.limitFiles(Infinity);
    this.mounts.push(mount);
    this.mountPoints.push(path);
    this.files.mount(path, mount);
    this.limitFiles(room);
  }

  /** `root` is of `grantedVolume`. */
  grant(path: string, root: Inode): void {
    this.files.install(path, root);
    this.grantPoints.push(this.files.realPath(path));
  }

  /** From now on, files may take only this many bytes more than they do. */
  limitFiles(bytes: number): void {
    this.volume.capacity = this.volume.used + bytes;
  }

  print(fd: 1 | 2, text: string): void {
    this.streams.output(fd, new TextEncoder().encode(text));
  }

  readFile(path: string): Uint8Array | null {
    return orElse(() => {
      const file = this.files.open(path, { read: true });
      try {
        const bytes = new Uint8Array(file.status().size);
        file.read(bytes);
        return bytes;
      } finally {
        file.close();
      }
    }, null);
  }

  inflate(input: Uint8Array, maxSize: number): Uint8Array | null {
    const output = new Uint8Array(maxSize);
    const stream = Object.assign(new ZStream(), { input, avail_in: input.length, output, avail_out: maxSize });
    zlibInflateInit2(stream, RAW_WINDOW_BITS);
    return zlibInflate(stream, Z_FINISH) === Z_STREAM_END ? output.subarray(0, stream.next_out) : null;
  }

  /** The files in memory can still be read afterwards. */
  override close(): void {
    super.close();
    this.descriptors.closeAll();
    for (const mount of this.mounts) mount.release?.();
  }
}
