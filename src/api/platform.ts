import type { ProgramCache } from "../cache/program-cache.js";
import type { Clock } from "../host/event-loop.js";
import type { Host } from "../host/host.js";
import type { MemoryStreams } from "../host/memory-streams.js";
import type { Inode, Volume } from "../host/sandbox/inodes.js";
import type { Mount } from "../host/sandbox/mount.js";
import type { ProcessSettings } from "../host/system.js";
import type { VmOptions } from "../vm/options.js";
import type { Snapshot } from "../vm/snapshot/snapshot.js";
import type { VmParts } from "../vm/vm.js";
import type { FolderSource } from "./options.js";

/** A jar or a folder of the class path, and the file name that the guest sees it under. */
export interface NamedMount {
  readonly name: string;
  readonly mount: Mount;
}

/** A host with all of `java`'s powers. */
export interface FullHost {
  readonly host: Host;
  /** Where the class library is among its files, and what the program is told is `java.home`. */
  readonly libraryHome: string;
  readonly javaHome: string;
  /** What separates the entries of a class path. */
  readonly delimiter: string;
}

/** What the API needs from the place where it runs. Any number of VMs share one. */
export interface Platform extends Pick<Host, "releasePages"> {
  /** What `buildCoreModule` made. */
  readonly core: WebAssembly.Module;
  /** A JDK's folder: `release`, `lib/modules`, `conf/` and so on. */
  readonly library: Mount;
  /** Its timers need not keep the program alive. A timer of 0 ms is one turn of the event loop, and should be quick. */
  readonly clock: Clock;

  /** Tells apart the builds and the class libraries, whose checkpoints do not fit each other. */
  buildId(): string;
  /** Blocks this JavaScript thread, for a synchronous call that sleeps. */
  sleep(ms: number): void;
  /** What one entry of a class path stands for; several for a wildcard. Null if there is no such thing. */
  mountsOf(entry: string): Promise<readonly NamedMount[] | null>;
  /** The root of a folder, or a file, that a sandbox is granted. Undefined if there is no such thing. */
  folderOf(source: FolderSource, volume: Volume, isWritable: boolean): Promise<Inode | undefined>;
  /** A booted VM for these parts, if there is one. See `variantsFor`. */
  snapshotFor?(parts: VmParts): Promise<Snapshot | undefined>;
  /** A sandboxed guest can write anywhere in its VM's memory, so it must not leave anything that a later run believes. */
  cacheFor?(options: VmOptions, main: string, isSandboxed: boolean): ProgramCache | undefined;
  /** Where a library's output goes if it has no listener. */
  print?(fd: 1 | 2, text: string): void;
  /** For `host: "node"`. */
  readonly fullPowers?: {
    /** The working directory may be relative. */
    createHost(streams: MemoryStreams, settings: ProcessSettings): FullHost;
    /** The paths that an entry of a class path stands for. Null if there is no such thing. */
    pathsOf(entry: string, cwd: string): readonly string[] | null;
  };
}
