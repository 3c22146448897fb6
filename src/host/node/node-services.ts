import { readFileSync } from "node:fs";
import { EventLoop } from "../event-loop.js";
import { orElse } from "../host-error.js";
import type { AesCipher } from "../host.js";
import type { MemoryStreams } from "../memory-streams.js";
import { NodeClock } from "./node-clock.js";
import { systemCall } from "./node-errors.js";
import type { NodeSystem } from "./node-system.js";
import { RUNTIME } from "./runtime.js";
import { writeFully } from "./standard-streams.js";

/** Node makes a new buffer for each piece of output. */
const CIPHER_PIECE_BYTES = 65536;
/** Above any number that the kernel gives out. */
export const FIRST_SPARE_NUMBER = 2 ** 30;
/** How long a VM that is the whole process may keep the event loop waiting while it waits for a descriptor. */
export const DIRECT_WAIT_MS = 1;

/** The part of a host that Node gives alike on every system. */
export abstract class NodeServices extends EventLoop {
  abstract readonly system: NodeSystem;

  /** With `streams`, the VM is inside another program, and leaves that program's streams and signals alone. */
  constructor(protected readonly streams?: MemoryStreams) {
    super(new NodeClock(!streams));
  }

  print(fd: 1 | 2, text: string): void {
    if (this.streams) this.streams.output(fd, new TextEncoder().encode(text));
    else orElse(() => writeFully(fd, Buffer.from(text)), undefined);
  }

  readFile(path: string): Uint8Array | null {
    const bytes = orElse(() => systemCall(() => readFileSync(this.system.locate(path))), null);
    // Not a Buffer, whose `slice` does not copy.
    return bytes && new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  inflate(stream: Uint8Array, maxSize: number): Uint8Array | null {
    const { inflateRawSync, constants } = process.getBuiltinModule("node:zlib");
    try {
      // With a byte to spare, zlib needs no second chunk to find the end.
      const chunkSize = Math.max(maxSize + 1, constants.Z_MIN_CHUNK);
      const bytes = inflateRawSync(stream, { chunkSize, maxOutputLength: maxSize });
      return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    } catch {
      return null;
    }
  }

  aes({ mode, isDecrypting, key, iv }: AesCipher, input: Uint8Array, output: Uint8Array): boolean {
    // Deno lacks some modes for keys of this size.
    if (RUNTIME === "deno" && key.length === 24) return false;
    const crypto = process.getBuiltinModule("node:crypto");
    const name = `aes-${8 * key.length}-${mode}`;
    const cipher = isDecrypting ? crypto.createDecipheriv(name, key, iv) : crypto.createCipheriv(name, key, iv);
    cipher.setAutoPadding(false);
    for (let at = 0; at < input.length; at += CIPHER_PIECE_BYTES)
      output.set(cipher.update(input.subarray(at, at + CIPHER_PIECE_BYTES)), at);
    return true;
  }
}
