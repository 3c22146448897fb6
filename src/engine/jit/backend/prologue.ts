import type { Method } from "../../../classes/method.js";
import { Access } from "../../../classfile/access-flags.js";
import { Registers } from "../../../memory/globals.js";
import { ClassRecord, MethodRecord } from "../../../memory/metadata-layout.js";
import { LockEntry } from "../../../memory/object-layout.js";
import { int, load } from "../../../wasm/expression.js";
import { Stubs } from "../../linkage.js";
import { enterFree, enterMonitor } from "../../stubs/locking.js";
import { Relocation } from "../compiled-code.js";
import type { CodeWriter } from "./code-writer.js";

/** Nothing has happened yet, so whatever is in the way is left to the interpreter along with the whole call. */
export function writePrologue(f: CodeWriter, method: Method, makesCalls: boolean): void {
  const isSynchronized = method.is(Access.synchronized);
  if (!makesCalls && !isSynchronized) return;
  const [fp, ticks] = f.parameters;
  const self = f.relocated(Relocation.address, 0);
  f.block((ready) => {
    f.block((interpret) => {
      f.branchIfRare(fp.above(load(Registers.activationLimit)), interpret);
      f.set(ticks, load(Registers.ticks).sub(1));
      f.branchIfRare(ticks.lt(0), interpret);
      f.store(Registers.ticks, 0, ticks);
      if (!isSynchronized) return f.branch(ready);
      const object = load(method.isStatic ? load(load(self, MethodRecord.holder), ClassRecord.mirrorSlot) : fp);
      f.block((giveUp) => {
        enterFree(f, giveUp, [ticks, f.local()], object, int(LockEntry.byMethod));
        f.branch(ready);
      });
      f.branchIf(f.call(enterMonitor, object, LockEntry.byMethod), ready);
    });
    f.tailCall(Stubs.interpret, fp, self);
  });
}
