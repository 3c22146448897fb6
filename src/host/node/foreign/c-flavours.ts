// Where Linux's two C libraries differ for code that is loaded. Their constants and structures in `linux/abi.ts` are the same.
import type * as Koffi from "koffi";

const isX64 = process.arch === "x64";

/**
 * The function that saves a thread's registers, and the stack pointer's place among them, in `long`s. musl has no
 * `getcontext`, and glibc scrambles what `_setjmp` saves.
 */
const SAVED_REGISTERS = {
  glibc: { save: "getcontext", stackPointer: isX64 ? 20 : 54 },
  musl: { save: "_setjmp", stackPointer: isX64 ? 6 : 13 },
};
const ROOM_FOR_REGISTERS = 1024;

function flavourOf(library: Koffi.LibraryHandle): keyof typeof SAVED_REGISTERS {
  return library.func("int64 dlsym(void *library, str name)")(null, "gnu_get_libc_version") ? "glibc" : "musl";
}

/** Where the frames of this thread's calls of C begin. koffi runs them on a stack of its own. */
export function topOfCStack(library: Koffi.LibraryHandle): number {
  const { save, stackPointer } = SAVED_REGISTERS[flavourOf(library)];
  const registers = new BigUint64Array(ROOM_FOR_REGISTERS);
  library.func(`int ${save}(void *registers)`)(registers);
  return Number(registers[stackPointer]);
}
