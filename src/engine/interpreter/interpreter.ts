import { isLoad, isStore } from "../../classfile/bytecode.js";
import { flowOf, Op, OPCODE_COUNT } from "../../classfile/opcodes.js";
import { FRAME_HEADER_BYTES, Link } from "../../memory/frame-layout.js";
import { Registers } from "../../memory/globals.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import { load } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { INSTRUCTIONS } from "../instructions/instruction-set.js";
import { Imports, Resume, Service } from "../linkage.js";
import {
  backEdgeStep,
  conditionalHandler,
  gotoHandler,
  jsrHandler,
  lookupSwitchHandler,
  tableSwitchHandler,
} from "./branch-handlers.js";
import { afterCallStep, enterStep, INVOKE_HANDLERS, invokeStep, returnHandler, throwHandler } from "./call-handlers.js";
import { computeHandler, localHandler, shuffleHandler, wideHandler } from "./data-handlers.js";
import { propagate, serveAndResume } from "./exits.js";
import { Machine, type Step } from "./machine.js";
import { writeStopCheck } from "./stop-check.js";

/** The steps inside the loop, in the order of their code. A handler or a step may go to any later one, or dispatch. */
const LOOP_STEPS = [
  ["backEdge", backEdgeStep],
  ["invoke", invokeStep],
  ["enter", enterStep],
  ["afterCall", afterCallStep],
] as const;

/**
 * Writes the interpreter: one loop around one `br_table`. Calls between interpreted methods stay in the loop.
 * Whatever needs the runtime leaves by a tail call and comes back by another, which also lets V8 switch to its optimised code.
 */
export function writeInterpreter(f: FunctionBuilder, isStepping: boolean): void {
  if (INSTRUCTIONS.length > 0x100) throw new Error("there are more quick forms than a byte has opcodes for");
  const m = new Machine(f);
  const open = (step: Step, kind: "block" | "loop" = "block"): unknown => m.labels.set(step, f.open(kind));
  open("throw");
  open("serve");
  open("dispatch");
  writePrologue(m);
  f.close();

  open("dispatch", "loop");
  if (isStepping) writeStopCheck(m);
  for (const [step] of LOOP_STEPS.toReversed()) open(step);
  const labels = INSTRUCTIONS.map(() => f.open("block")).reverse();
  f.branchTable(load(m.pc, 0, "i32.load8_u"), labels, labels[Op.nop]);
  INSTRUCTIONS.forEach((instruction, opcode) => {
    f.close();
    m.beginHandler();
    m.instruction = instruction;
    writeHandler(m, opcode);
  });
  for (const [, write] of LOOP_STEPS) {
    f.close();
    m.beginHandler();
    write(m);
  }
  f.close();

  for (const leave of [() => f.tailCall(serveAndResume, m.top, m.service), () => f.tailCall(propagate, m.top)]) {
    f.close();
    f.set(m.top, m.sp.add(FRAME_HEADER_BYTES));
    m.saveFrame(m.sp, Link.outOfLoop);
    leave();
  }
}

function writePrologue(m: Machine): void {
  const { f, fp, method } = m;
  f.if(method.above(Resume.afterCall), () => {
    const end = fp.add(load(method, MethodRecord.frameBytes));
    f.if(fp.above(load(Registers.activationLimit)).or(end.above(load(Registers.stackEnd))), () => {
      f.run(f.call(Imports.stackLimit, fp, method));
      f.return(0);
    });
    enterStep(m);
  });
  f.set(m.top, fp);
  f.if(method.eq(Resume.afterCall), () => {
    f.set(m.result, load(Registers.result, 0, "i64.load"));
    afterCallStep(m);
  });
  m.restoreFrame();
  m.goToIf(load(Registers.pending), "throw");
}

function writeHandler(m: Machine, opcode: number): void {
  const { meaning, invocation, narrowsTo } = m.instruction;
  const flow = opcode < OPCODE_COUNT ? flowOf(opcode) : "next";
  if (flow === "branch") conditionalHandler(m);
  else if (meaning) computeHandler(m);
  else if (isLoad(opcode) || isStore(opcode) || opcode === Op.iinc || opcode === Op.ret) localHandler(m, opcode, false);
  else if (opcode >= Op.pop && opcode <= Op.swap) shuffleHandler(m, opcode);
  else if (opcode === Op.wide) wideHandler(m);
  else if (opcode === Op.tableswitch) tableSwitchHandler(m);
  else if (opcode === Op.lookupswitch) lookupSwitchHandler(m);
  else if (flow === "goto") gotoHandler(m);
  else if (flow === "jsr") jsrHandler(m);
  else if (flow === "throw") throwHandler(m);
  else if (flow === "return") returnHandler(m);
  else if (narrowsTo) returnHandler(m, narrowsTo);
  else if (invocation) INVOKE_HANDLERS[invocation](m);
  // All that is left names an entry of the constant pool or a type.
  else m.requestService(Service.resolve);
}
