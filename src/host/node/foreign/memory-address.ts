import { readFileSync } from "node:fs";
import { orElse } from "../../host-error.js";
import type { Libc } from "../libc.js";
import { systemCall } from "../node-errors.js";

/**
 * Where the process has a WebAssembly memory, or 0 if no C can ever be loaded. Almost every program asks, and most never need
 * koffi, which takes long to load. Until it is, the memory is one region of the process, and as a rule the only one of its size.
 */
export function addressOfMemory(libc: Libc, memory: ArrayBuffer): number {
  if (!libc.isLoaded) {
    const regions = orElse(() => systemCall(() => readFileSync("/proc/self/maps", "latin1")), "");
    const starts = [...regions.matchAll(/^(\w+)-(\w+) rw-p 0+ 00:00/gm)]
      .map(([, start, end]) => [parseInt(start, 16), parseInt(end, 16)])
      .filter(([start, end]) => end - start === memory.byteLength);
    if (starts.length === 1) return starts[0][0];
  }
  return libc.isAvailable ? Number(libc.koffi.address(new Uint8Array(memory, 0, 1))) : 0;
}
