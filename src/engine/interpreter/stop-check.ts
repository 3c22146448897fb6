import { BYTECODE_START, STOP_MAP } from "../../memory/address-map.js";
import { InterpreterGlobals } from "../../memory/globals.js";
import { load } from "../../wasm/expression.js";
import type { Operand, Value } from "../../wasm/value.js";
import { Service } from "../linkage.js";
import { StopFlag } from "../stepping.js";
import type { Machine } from "./machine.js";

/** All that the stepping build adds: before each instruction, it counts, and asks the observer if it must. */
export function writeStopCheck(m: Machine): void {
  const { f } = m;
  const countDown = (counter: number, by: Operand): Value => {
    const left = m.keep(load(counter).sub(by));
    f.store(counter, 0, left);
    return left;
  };
  m.beginHandler();
  f.if(
    load(InterpreterGlobals.isRetry),
    () => f.store(InterpreterGlobals.isRetry, 0, 0),
    () => {
      const flags = m.keep(load(m.pc, STOP_MAP - BYTECODE_START, "i32.load8_u"));
      const lefts = countDown(InterpreterGlobals.instructionsLeft, 1).or(
        countDown(InterpreterGlobals.watchedLeft, flags.and(StopFlag.watched)),
      );
      m.slowIf(lefts.lt(0).or(flags.ge(StopFlag.firstTrap)), Service.step);
    },
  );
}
