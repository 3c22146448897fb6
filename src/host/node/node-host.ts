import { readFileSync } from "node:fs";
import { DescriptorTable } from "../descriptor-table.js";
import { EventLoop } from "../event-loop.js";
import { orElse } from "../host-error.js";
import type { AesCipher, Host } from "../host.js";
import { MemoryEvents } from "../memory-events/memory-events.js";
import { descriptorsOf, type MemoryStreams } from "../memory-streams.js";
import { ForeignDescriptors } from "./foreign/foreign-descriptors.js";
import { NodeForeignCode } from "./foreign/node-foreign-code.js";
import { Libc } from "./libc.js";
import { Advice } from "./linux/abi.js";
import { Kernel } from "./linux/kernel.js";
import { NodeClock } from "./node-clock.js";
import { systemCall } from "./node-errors.js";
import { NodeEvents } from "./node-events.js";
import { NodeFileSystem } from "./node-file-system.js";
import { NodeFile } from "./node-file.js";
import { NodeNetwork } from "./node-network.js";
import { NodeProcesses } from "./node-processes.js";
import { NodeSignals } from "./node-signals.js";
import { NodeSystem } from "./node-system.js";
import { releasePages } from "./release-pages.js";
import { standardStreams, writeFully } from "./standard-streams.js";

/** Node makes a new buffer for each piece of output. */
const CIPHER_PIECE_BYTES = 65536;
/** Above any number that the kernel gives out. */
const FIRST_SPARE_NUMBER = 2 ** 30;
/** How long a VM that is the whole process may keep the event loop waiting while it waits for a descriptor. */
const DIRECT_WAIT_MS = 1;

/** The host with all of `java`'s powers. It loads Node's rarer modules, and koffi, only when a program needs them. */
export class NodeHost extends EventLoop implements Host {
  private readonly libc = new Libc();
  readonly system = new NodeSystem(this.libc);
  private readonly kernel: Kernel;
  readonly files: NodeFileSystem;
  readonly network: NodeNetwork;
  readonly events: NodeEvents;
  readonly processes: NodeProcesses;
  readonly foreignCode: NodeForeignCode;
  readonly descriptors: DescriptorTable;

  /** With `streams`, the VM is inside another program, and leaves that program's streams and signals alone. */
  constructor(private readonly streams?: MemoryStreams) {
    super(new NodeClock(!streams));
    if (!streams) this.libc.reserveDescriptor();
    this.kernel = new Kernel(this.libc, !streams);
    this.foreignCode = new NodeForeignCode(this.kernel, !streams, () => this.shareDescriptors());
    this.files = new NodeFileSystem(this.kernel);
    this.network = new NodeNetwork(this.kernel);
    this.events = new NodeEvents(this.kernel, new MemoryEvents(this));
    this.processes = new NodeProcesses(this.kernel, this.system, streams ? null : new NodeSignals(this.libc));
    const standard = streams ? descriptorsOf(streams) : standardStreams(this.kernel);
    this.descriptors = new DescriptorTable(standard, Infinity, FIRST_SPARE_NUMBER);
  }

  checkDescriptors(ms: number): boolean {
    const { poller } = this.kernel;
    if (!poller.isWatched) return false;
    poller.dispatch(Math.max(0, Math.ceil(ms)));
    return true;
  }

  /** Asking the kernel first spares a quick answer the way through the event loop, which takes several times as long. */
  override idle(ms: number): Promise<void> {
    const { poller } = this.kernel;
    if (ms <= 0 || !poller.isWatched) return super.idle(ms);
    // The calls of other threads come through the event loop.
    const directMs = this.streams || this.foreignCode.threads.size > 0 || ms < DIRECT_WAIT_MS ? 0 : DIRECT_WAIT_MS;
    return poller.dispatch(directMs) ? Promise.resolve() : super.idle(ms - directMs);
  }

  print(fd: 1 | 2, text: string): void {
    if (this.streams) this.streams.output(fd, new TextEncoder().encode(text));
    else orElse(() => writeFully(fd, Buffer.from(text)), undefined);
  }

  readFile(path: string): Uint8Array | null {
    const bytes = orElse(() => systemCall(() => readFileSync(path)), null);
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

  preferLargePages(pages: Uint8Array): void {
    orElse(() => this.libc.call("madvise", pages, pages.length, Advice.largePages), 0);
  }

  releasePages(pages: Uint8Array): void {
    releasePages(this.libc, pages);
  }

  aes({ mode, isDecrypting, key, iv }: AesCipher, input: Uint8Array, output: Uint8Array): void {
    const crypto = process.getBuiltinModule("node:crypto");
    const name = `aes-${8 * key.length}-${mode}`;
    const cipher = isDecrypting ? crypto.createDecipheriv(name, key, iv) : crypto.createCipheriv(name, key, iv);
    cipher.setAutoPadding(false);
    for (let at = 0; at < input.length; at += CIPHER_PIECE_BYTES)
      output.set(cipher.update(input.subarray(at, at + CIPHER_PIECE_BYTES)), at);
  }

  override close(): void {
    super.close();
    this.descriptors.closeAll();
    this.processes.close();
    for (const thread of this.foreignCode.threads) thread.close();
    this.kernel.poller.close();
  }

  /** From now on C may use the program's descriptors, and the program C's. */
  private shareDescriptors(): void {
    this.kernel.isSharedWithC = true;
    this.descriptors.unlisted = new ForeignDescriptors(this.kernel);
    for (const descriptor of this.descriptors.all.values())
      if (descriptor instanceof NodeFile) descriptor.sharePosition();
  }
}
