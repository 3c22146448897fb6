import type { Libc } from "../libc.js";
import { MapFlag, PROT_READ_EXECUTE, PROT_READ_WRITE } from "../linux/abi.js";
import { AArch64 } from "./aarch64.js";
import type { Assembler } from "./assembler.js";
import { X64 } from "./x64.js";

const AT_HWCAP2 = 26;
const HWCAP2_FSGSBASE = 2;

/** Makes code for this processor, which stays for as long as the process. The result gives a label's address. */
export function install(libc: Libc, write: (code: Assembler) => void): (label: string) => number {
  const code = process.arch === "x64" ? new X64((libc.c.getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE) !== 0) : new AArch64();
  const bytes = code.assemble(() => write(code));
  const start = libc.call("mmap", 0, bytes.length, PROT_READ_WRITE, MapFlag.private | MapFlag.anonymous, -1, 0);
  new Uint8Array(libc.koffi.view(BigInt(start), bytes.length)).set(bytes);
  libc.call("mprotect", start, bytes.length, PROT_READ_EXECUTE);
  return (label) => start + code.labels.get(label)!;
}
