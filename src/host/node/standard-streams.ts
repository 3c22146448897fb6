import * as fs from "node:fs";
import { toHostError } from "./node-errors.js";

/** Writes every byte. Another process may have made a shared pipe non-blocking, so a full one is waited for here. */
export function writeFully(fd: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) {
    try {
      written += fs.writeSync(fd, bytes, written, bytes.length - written);
    } catch (error) {
      const failure = toHostError(error);
      if (failure.code !== "EAGAIN") throw failure;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
