import { Registers } from "../../memory/globals.js";
import { LockEntry, Mark, ObjectHeader } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import { load, type Local } from "../../wasm/expression.js";
import type { FunctionBuilder, Label } from "../../wasm/function-builder.js";
import type { Operand, Value } from "../../wasm/value.js";
import type { Shortcut } from "../instructions/builder.js";
import { Imports } from "../linkage.js";
import { helper } from "./helper.js";

function take(f: FunctionBuilder, top: Value, mark: Value, object: Value, flags: Value): void {
  f.store(object, ObjectHeader.mark, mark.or(Mark.locked));
  f.store(top, WORD, object.or(flags));
  f.store(Registers.lockTop, 0, top.add(WORD));
}

export const enterFree: Shortcut = (f, giveUp, [top, mark], object, flags) => {
  f.set(top, load(Registers.lockTop));
  f.set(mark, load(object, ObjectHeader.mark));
  f.branchIfRare(mark.and(Mark.locked), giveUp);
  f.branchIfRare(top.eq(load(Registers.lockLimit)), giveUp);
  take(f, top, mark, object, flags);
  return 1;
};

/** For a monitor that was entered once, last of all, and that no thread wants. */
function exitLast(
  f: FunctionBuilder,
  giveUp: Label,
  [object, mark]: readonly Local[],
  isOther: (entry: Value) => Value,
): Operand {
  const top = load(Registers.lockTop);
  f.set(object, load(top));
  f.branchIfRare(isOther(object), giveUp);
  f.set(object, object.and(~LockEntry.flags));
  f.set(mark, load(object, ObjectHeader.mark));
  f.branchIfRare(mark.and(Mark.contended), giveUp);
  f.store(Registers.lockTop, 0, top.sub(WORD));
  f.store(object, ObjectHeader.mark, mark.and(~Mark.locked));
  return 1;
}

/** The paths of `Monitors` on which no thread waits. Each returns 0, having changed nothing, if the runtime must do it. */
export const enterMonitor = helper(
  "enterMonitor",
  "AI>I",
  "locks",
  (f, object, flags) => {
    const top = f.let(load(Registers.lockTop));
    f.returnIf(top.eq(load(Registers.lockLimit)), 0);
    const mark = f.let(load(object, ObjectHeader.mark));
    f.if(mark.and(Mark.locked), () => {
      const slot = f.let(top);
      f.while(load(slot).and(~LockEntry.flags).ne(object), () => {
        f.returnIf(load(slot).isZero(), 0);
        f.set(slot, slot.sub(WORD));
      });
      f.set(flags, flags.or(LockEntry.reentered));
    });
    take(f, top, mark, object, flags);
    f.return(1);
  },
  enterFree,
);

function exitTop(f: FunctionBuilder, isExpected: (entry: Value) => Value): void {
  const top = f.let(load(Registers.lockTop));
  const entry = f.let(load(top));
  f.returnIf(isExpected(entry).isZero(), 0);
  f.store(Registers.lockTop, 0, top.sub(WORD));
  f.returnIf(entry.and(LockEntry.reentered), 1);
  const object = f.let(entry.and(~LockEntry.flags));
  const mark = f.let(load(object, ObjectHeader.mark));
  f.if(
    mark.and(Mark.contended),
    () => f.run(f.call(Imports.releaseContended, object)),
    () => f.store(object, ObjectHeader.mark, mark.and(~Mark.locked)),
  );
  f.return(1);
}

export const exitMonitor = helper(
  "exitMonitor",
  "A>I",
  "locks",
  (f, object) => exitTop(f, (entry) => entry.and(~LockEntry.reentered).eq(object)),
  (f, giveUp, scratch, object) => exitLast(f, giveUp, scratch, (entry) => entry.sub(object)),
);

export const exitMethodMonitor = helper(
  "exitMethodMonitor",
  ">I",
  "locks",
  (f) => exitTop(f, (entry) => entry.and(LockEntry.byMethod)),
  (f, giveUp, scratch) => exitLast(f, giveUp, scratch, (entry) => entry.and(LockEntry.flags).sub(LockEntry.byMethod)),
);

export const holdsLock = helper("holdsLock", "A>I", "reads", (f, object) => {
  const slot = f.let(load(Registers.lockTop));
  f.while(load(slot), () => {
    f.returnIf(load(slot).and(~LockEntry.flags).eq(object), 1);
    f.set(slot, slot.sub(WORD));
  });
  f.return(0);
});

const isLocked = (object: Value): Value => load(object, ObjectHeader.mark).and(Mark.locked);

/** All that is left of entering a monitor that the JIT has elided. */
export const mayEnterMonitor = helper(
  "mayEnterMonitor",
  "A>I",
  "locks",
  (f, object) => f.return(isLocked(object).isZero().or(f.call(holdsLock, object))),
  (f, giveUp, _, object) => {
    f.branchIfRare(isLocked(object), giveUp);
    return 1;
  },
);
