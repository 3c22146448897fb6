import type { Handle } from "../../classes/objects/handle.js";
import type { Value } from "../../classes/objects/values.js";
import type { Routine } from "../../control/routine.js";
import type { JniEnv } from "../jni-env.js";
import { Downcall } from "./downcall.js";
import { arrange } from "./moves.js";
import { Upcall } from "./upcall.js";

/** The VM's part of `java.lang.foreign.Linker`: what HotSpot generates stubs for. */
export class ForeignLinker {
  private readonly downcalls = new Map<number, Downcall>();
  private readonly upcalls = new Map<number, Upcall>();
  private lastId = 0;

  constructor(private readonly env: JniEnv) {}

  /** Gives the number that stands for the stub's address. */
  makeDowncall(methodType: Handle, abi: Handle, storages: Handle, results: Handle, isCritical: boolean): number {
    const arrangement = arrange({ abi, methodType, storages, results }, this.env.code.integerRegisters);
    this.downcalls.set(++this.lastId, new Downcall(this.env, arrangement, isCritical));
    return this.lastId;
  }

  freeDowncall(id: number): boolean {
    return this.downcalls.delete(id);
  }

  /** `MethodHandle.linkToNative`, whose last argument is a `NativeEntryPoint`. */
  linkToNative(args: readonly Value[]): Routine<unknown> {
    return this.downcalls.get(Number((args.at(-1) as Handle).getLong("downcallStubAddress")))!.call(args);
  }

  /** Gives the C function's address, or 0. */
  makeUpcall(methodHandle: Handle, abi: Handle, storages: Handle, results: Handle): number {
    const shape = { abi, methodType: methodHandle.getObject("type"), storages, results };
    const upcall = new Upcall(this.env, arrange(shape, this.env.code.integerRegisters), methodHandle);
    if (upcall.address !== 0) this.upcalls.set(upcall.address, upcall);
    return upcall.address;
  }

  freeUpcall(address: number): boolean {
    this.upcalls.get(address)?.free();
    return this.upcalls.delete(address);
  }

  libraryClosed(): void {
    for (const downcall of this.downcalls.values()) downcall.forgetFunctions();
  }
}
