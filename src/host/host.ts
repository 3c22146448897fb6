import type { DescriptorTable } from "./descriptor-table.js";
import type { Events } from "./events.js";
import type { FileSystem } from "./file-system.js";
import type { ForeignCode } from "./foreign-code.js";
import type { Network } from "./network.js";
import type { Processes } from "./processes.js";
import type { System } from "./system.js";
import type { Win32 } from "./windows/win32.js";

export type AesMode = "ecb" | "cbc" | "ctr";

export interface AesCipher {
  readonly mode: AesMode;
  readonly isDecrypting: boolean;
  readonly key: Uint8Array;
  /** Empty for ECB. */
  readonly iv: Uint8Array;
}

/**
 * Everything outside the VM. Each VM has a host of its own.
 * A call that fails throws a `HostError`; what would wait for another party returns a promise or `WOULD_BLOCK`.
 */
export interface Host {
  readonly system: System;
  readonly files: FileSystem;
  readonly network: Network;
  readonly processes: Processes;
  readonly events: Events;
  readonly foreignCode: ForeignCode;
  /** Windows itself. Without it, the Windows library gets an emulation over `files`. */
  readonly win32?: Win32;
  /** What the program has open. Standard input, output and error are 0, 1 and 2. */
  readonly descriptors: DescriptorTable;

  /** Fractional milliseconds from an arbitrary origin. It never goes back. */
  monotonicMs(): number;
  /** Fractional milliseconds since 1970. */
  epochMs(): number;

  /** Writes the VM's own output, whole and in order with the program's. It never fails. */
  print(fd: 1 | 2, text: string): void;
  /** A whole file, or null if it cannot be read. */
  readFile(path: string): Uint8Array | null;

  /** A whole raw DEFLATE stream's content; null if the stream is damaged or gives more than `maxSize` bytes. */
  inflate(stream: Uint8Array, maxSize: number): Uint8Array | null;

  /** A hint that much of this part of the VM's memory will be touched. */
  preferLargePages?(pages: Uint8Array): void;
  /** Gives these pages of the VM's memory back to the system until they are next touched. What they hold is lost. */
  releasePages?(pages: Uint8Array): void;

  /**
   * Tells the watchers of the process's own descriptors what has changed, without the event loop, waiting at most `ms` for
   * something to. False, at once, if none is watched.
   */
  checkDescriptors?(ms: number): boolean;
  /** AES over whole blocks, where the host can do it faster than Wasm. `output` may be `input`. False if it lacks the cipher. */
  aes?(cipher: AesCipher, input: Uint8Array, output: Uint8Array): boolean;

  /** Lets the event loop run for at most `ms`, which may be `Infinity`. 0 is one turn. Only the scheduler calls it. */
  idle(ms: number): Promise<void>;
  /** Ends the current `idle`, if there is one and it is not for 0 ms. */
  wake(): void;
  /** Calls back after `ms` unless the returned function is called first. 0 is one turn of the event loop. */
  setTimer(ms: number, callback: () => void): () => void;

  /** The VM has ended: closes what it left open, and cancels its timers. */
  close(): void;
}
