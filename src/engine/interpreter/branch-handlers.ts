import { InterpreterGlobals, Registers } from "../../memory/globals.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import { load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import { DataWord } from "../instructions/instruction-data.js";
import { Kinds } from "../kinds.js";
import { Service } from "../linkage.js";
import { bytecodeStart, currentMethod } from "./data-handlers.js";
import { type Machine, slotsIn } from "./machine.js";

/** Bytecode is big-endian. */
function loadS4(base: Value, offset: number): Value {
  const word = load(base, offset);
  return word.and(0xff00ff00).binary("rotl", 8).or(word.and(0x00ff00ff).binary("rotr", 8));
}

function jump(m: Machine, distance: Value): void {
  const offset = m.keep(distance);
  m.f.set(m.pc, m.pc.add(offset));
  m.goToIf(offset.gt(0), "dispatch");
  m.goTo("backEdge");
}

function branchOffset(m: Machine): Value {
  return m.instruction.length === 3 ? m.immediate(1, "s2") : loadS4(m.pc, 1);
}

export function gotoHandler(m: Machine): void {
  jump(m, branchOffset(m));
}

/** A return address is the bci of the next instruction. */
export function jsrHandler(m: Machine): void {
  m.f.store(m.sp, 0, m.pc.add(m.instruction.length).sub(bytecodeStart(m)));
  m.adjustStack(1);
  gotoHandler(m);
}

export function conditionalHandler(m: Machine): void {
  const { pops, meaning } = m.instruction;
  const isTaken = meaning!(m, ...m.peek(pops)) as Value;
  m.adjustStack(-slotsIn(pops));
  m.f.if(isTaken, () => {
    m.count(m.data(), DataWord.taken);
    gotoHandler(m);
  });
  m.count(m.data(), DataWord.notTaken);
  m.next();
}

/** Pops the key, lets `search` move `target` off the default's offset, and jumps. Executable bytecode is 4-aligned. */
function switchHandler(
  m: Machine,
  search: (key: Value, operands: Value, choose: (target: Value) => void) => void,
): void {
  const [key] = m.peek([Kinds.I]);
  m.adjustStack(-1);
  const operands = m.keep(m.pc.add(WORD).and(-WORD));
  const target = m.temporary();
  m.f.set(target, operands);
  search(key, operands, (chosen) => m.f.set(target, chosen));
  m.count(m.data(target), DataWord.taken);
  jump(m, loadS4(target, 0));
}

export function tableSwitchHandler(m: Machine): void {
  switchHandler(m, (key, operands, choose) => {
    const low = m.keep(loadS4(operands, 4));
    m.f.if(key.sub(low).above(loadS4(operands, 8).sub(low)).isZero(), () =>
      choose(operands.add(key.sub(low).mul(WORD)).add(12)),
    );
  });
}

export function lookupSwitchHandler(m: Machine): void {
  const { f } = m;
  switchHandler(m, (key, operands, choose) => {
    const [low, high, middle] = [m.temporary(), m.temporary(), m.temporary()];
    f.set(low, 0);
    f.set(high, loadS4(operands, 4));
    f.while(low.lt(high), (found) => {
      f.set(middle, low.add(high).ushr(1));
      const pair = operands.add(middle.add(1).mul(2 * WORD));
      const match = m.keep(loadS4(pair, 0));
      f.if(match.eq(key), () => {
        choose(pair.add(WORD));
        f.branch(found);
      });
      f.if(
        match.lt(key),
        () => f.set(low, middle.add(1)),
        () => f.set(high, middle),
      );
    });
  });
}

/** Warms the method, and asks for the runtime if it is hot or if the thread's time is up. */
export function countAndPoll(m: Machine, method: Value, warmth: number, whenHot: Service): void {
  const ticks = m.keep(load(Registers.ticks).sub(1));
  m.f.store(Registers.ticks, 0, ticks);
  m.slowIf(ticks.lt(0), Service.poll);
  const heat = m.keep(load(method, MethodRecord.heat).add(warmth));
  m.f.store(method, MethodRecord.heat, heat);
  m.slowIf(heat.gt(load(InterpreterGlobals.compileThreshold)), whenHot);
  m.goTo("dispatch");
}

/** `pc` has just moved backwards. */
export function backEdgeStep(m: Machine): void {
  countAndPoll(m, m.keep(currentMethod(m)), 1, Service.hotLoop);
}
