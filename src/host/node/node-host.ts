import * as fs from "node:fs";
import { DescriptorTable } from "../descriptor-table.js";
import { orElse } from "../host-error.js";
import type { Host } from "../host.js";
import { Libc } from "./libc.js";
import { systemCall } from "./node-errors.js";
import { NodeFileSystem } from "./node-file-system.js";
import { NodeForeignCode } from "./node-foreign-code.js";
import { NodeNetwork } from "./node-network.js";
import { NodeProcesses } from "./node-processes.js";
import { NodeSystem } from "./node-system.js";
import { standardStreams, writeFully } from "./standard-streams.js";

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** The host with all of `java`'s powers. It loads Node's rarer modules, and koffi, only when a program needs them. */
export class NodeHost implements Host {
  private readonly libc = new Libc();
  readonly system = new NodeSystem();
  readonly files = new NodeFileSystem(this.libc);
  readonly network = new NodeNetwork(this.libc);
  readonly processes = new NodeProcesses(this.libc);
  readonly foreignCode = new NodeForeignCode(this.libc);
  readonly descriptors = new DescriptorTable(standardStreams(this.libc));
  private epochOffset = 0;
  private endIdle: (() => void) | null = null;

  monotonicMs(): number {
    return process.uptime() * 1000;
  }

  /** `Date` gives whole milliseconds. The monotonic clock adds the fraction, and is pulled back in line when it strays. */
  epochMs(): number {
    const monotonic = this.monotonicMs();
    const whole = Date.now();
    const precise = monotonic + this.epochOffset;
    if (precise >= whole && precise < whole + 1) return precise;
    this.epochOffset = whole - monotonic;
    return whole;
  }

  print(fd: 1 | 2, text: string): void {
    orElse(() => writeFully(fd, Buffer.from(text)), undefined);
  }

  readFile(path: string): Uint8Array | null {
    const bytes = orElse(() => systemCall(() => fs.readFileSync(path)), null);
    // Not a Buffer, whose `slice` does not copy.
    return bytes && new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  idle(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        this.endIdle = null;
        cancel();
        resolve();
      };
      const cancel = this.setTimer(Math.floor(ms), end);
      this.endIdle = end;
    });
  }

  wake(): void {
    this.endIdle?.();
  }

  setTimer(ms: number, callback: () => void): () => void {
    if (ms <= 0) {
      const immediate = setImmediate(callback);
      return () => clearImmediate(immediate);
    }
    const timeout = setTimeout(callback, Math.min(ms, LONGEST_TIMEOUT_MS));
    return () => clearTimeout(timeout);
  }
}
