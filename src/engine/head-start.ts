import { Op } from "../classfile/opcodes.js";
import { GLOBALS_START } from "../memory/address-map.js";
import { FRAME_HEADER_BYTES } from "../memory/frame-layout.js";
import type { Memory } from "../memory/memory.js";
import { INTRINSICS } from "./intrinsics/intrinsics.js";
import { Resume, STUB_COUNT } from "./linkage.js";

/**
 * V8 optimises the interpreter on another core once it has run a little. That takes as long as a short program, and the process
 * cannot end meanwhile. So before the VM is set up, it runs the zeros of the untouched `memory` as `nop`s, and leaves them zeros.
 */
export function giveHeadStart(core: WebAssembly.Module, memory: Memory): void {
  const stop = new Error("the interpreter has asked for the runtime");
  const leave = () => {
    throw stop;
  };
  const vm = {
    ...Object.fromEntries(WebAssembly.Module.imports(core).map(({ name }) => [name, leave])),
    memory: memory.wasm,
    table: new WebAssembly.Table({ element: "anyfunc", initial: STUB_COUNT + INTRINSICS.length }),
  };
  const interpret = new WebAssembly.Instance(core, { vm }).exports.interpret as (top: number, resume: number) => bigint;
  memory.u8[GLOBALS_START - 1] = Op.new;
  try {
    interpret(FRAME_HEADER_BYTES, Resume.instruction);
  } catch (error) {
    if (error !== stop) throw error;
  }
  memory.u8.fill(0, 0, GLOBALS_START);
}
