import {
  branchTarget,
  constantIndex,
  incrementAt,
  instructionLength,
  isLoad,
  isStore,
  localAccess,
  widenedOpcode,
} from "../../../classfile/bytecode.js";
import { Access } from "../../../classfile/access-flags.js";
import { Tag } from "../../../classfile/constant-pool.js";
import { slotsOf } from "../../../classfile/descriptors.js";
import { flowOf, Op, stackEffect } from "../../../classfile/opcodes.js";
import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { Registers } from "../../../memory/globals.js";
import { ValueType } from "../../../wasm/operators.js";
import { classOf, nonNull } from "../../instructions/builder.js";
import {
  type Instruction,
  INSTRUCTIONS,
  type InvocationKind,
  MULTIANEWARRAY_3,
  needsResolving,
} from "../../instructions/instruction-set.js";
import { DataWord } from "../../instructions/instruction-data.js";
import { kindOf, Kinds, narrow } from "../../kinds.js";
import { exitMethodMonitor } from "../../stubs/locking.js";
import { isInLoop, type Loop } from "../ir/flow.js";
import type { FrameState } from "../ir/frame-state.js";
import type { OpenLoop, Path, Slots } from "../ir/graph-builder.js";
import { list, mapped } from "../ir/lists.js";
import type { Node } from "../ir/node.js";
import { dataWord } from "../vm-interface/profile.js";
import type { Entity } from "../vm-interface/symbols.js";
import type { BytecodeBlock } from "./bytecode-block.js";
import { fromBits } from "./constant-loads.js";
import type { JavaBuilder, ParsedFrame } from "./java-builder.js";
import type { LocalLiveness } from "./local-liveness.js";
import { parseSwitch } from "./switches.js";

export interface ParsedMethod {
  readonly method: Method;
  readonly blocks: readonly BytecodeBlock[];
  readonly liveness: LocalLiveness;
  readonly isDebugged: boolean;
  /** The instructions whose own checks have often failed. */
  readonly throwing: ReadonlySet<number>;
}

/** What the JIT remembers of methods. */
export interface MethodLibrary {
  /** Null if it cannot be compiled. */
  parsed(method: Method): ParsedMethod | null;
  /** The number of nodes in the method's own compiled code, or 0. */
  compiledSize(method: Method): number;
}

const TESTS: readonly number[] = [Op.ifeq, Op.ifne, Op.ifnull, Op.ifnonnull];

/** The call through which a method is inlined. */
export interface Caller {
  readonly parser: MethodParser;
  readonly state: FrameState;
}

/** Runs one method's bytecode abstractly: its slots hold nodes, and each instruction adds to the graph. */
export class MethodParser implements ParsedFrame {
  readonly method: Method;
  /** The paths that leave the method. Each has the result or the exception as its only slot. */
  readonly returns = list<Path>();
  readonly throws = list<Path>();
  /** The locals, then the operand stack. An instruction pops only when it is done, so that it can be repeated. */
  slots: Slots = list();
  bci = 0;
  operand: Entity | null = null;

  private block!: BytecodeBlock;
  private readonly incoming: Path[][];
  private readonly loops = new Map<BytecodeBlock, OpenLoop>();
  private readonly firstUses = new Map<number, number>();

  /** Outermost first, with how often each is entered and the paths that go round it. */
  private readonly openLoops: { loop: Loop<BytecodeBlock>; entries: number; bypasses: ReadonlySet<Path> }[] = [];

  constructor(
    readonly b: JavaBuilder,
    private readonly parsed: ParsedMethod,
    readonly caller: Caller | null,
    readonly invoke: (parser: MethodParser, kind: InvocationKind) => void,
  ) {
    this.method = parsed.method;
    this.incoming = mapped(parsed.blocks, list<Path>);
    b.vm.ask("prepared", this.method);
    if (this.method.name === "<init>") b.constructed.add(this.method.holder);
  }

  /** How many calls it is inlined through. */
  get depth(): number {
    return this.caller ? this.caller.parser.depth + 1 : 0;
  }

  get throwsOften(): boolean {
    return this.parsed.throwing.has(this.bci);
  }

  parse(slots: Slots): void {
    const { b, parsed } = this;
    this.incoming[0].push(b.suspend(this.liveSlots(slots, parsed.blocks[0].start)));
    for (const block of parsed.blocks) {
      const loopDepth = this.openLoops.length;
      while (this.openLoops.length > 0 && !isInLoop(block, this.openLoops.at(-1)!.loop)) this.leaveLoop(block);
      if (this.incoming[block.order].length === 0) continue;
      this.block = block;
      if (
        !block.assigned &&
        this.openLoops.length === loopDepth &&
        this.threadJumps(this.incoming[block.order], block.start, (slots) => slots)
      )
        continue;
      this.slots = b.resume(this.incoming[block.order]);
      this.moveTo(block.start);
      if (this.openLoops.length < loopDepth) b.vectors.copyAll(this.slots);
      const { assigned } = block;
      if (assigned) {
        this.openLoops.push({
          loop: block.loop!,
          entries: b.frequency,
          bypasses: new Set(this.waitingFrom(block.order + 1)),
        });
        this.loops.set(
          block,
          b.openLoop(this.slots, (slot) => assigned.has(slot) || slot >= this.method.code.maxLocals),
        );
      }
      while (b.block) {
        this.parseInstruction();
        const next = this.bci + instructionLength(this.method.code.bytecode, this.bci);
        if (b.block && next === block.end) this.goTo(next, this.suspend());
        else if (b.block) this.moveTo(next);
      }
    }
  }

  /** Makes this method's instruction at `bci` the builder's current one. */
  moveTo(bci: number): void {
    this.bci = bci;
    this.b.frame = this;
    this.b.settleEffects();
  }

  /** The frames at the current instruction, less the top `popped` slots. */
  stateWithout(popped: number): FrameState {
    return this.stateAt(this.bci, this.slots.slice(0, this.slots.length - popped));
  }

  /** Ends an instruction: pops its operands and pushes its result. */
  complete(popped: number, result: Node | null): void {
    for (let count = 0; count < popped; count++) this.slots.pop();
    if (result) this.slots.push(result);
    if (result?.words === 2) this.slots.push(null);
  }

  /** The same for a call, which has returned on these paths. */
  completeCall(popped: number, returns: readonly Path[]): void {
    const next = this.bci + instructionLength(this.method.code.bytecode, this.bci);
    const rest = this.slots.slice(0, this.slots.length - popped);
    if (next === this.block.end || !this.threadJumps(returns, next, ([result]) => [...rest, result]))
      this.complete(popped, this.b.resume(returns)[0]);
  }

  goTo(bci: number, path: Path): void {
    const target = this.block.successorAt(bci)!;
    this.liveSlots(path.slots, bci);
    if (target.order > this.block.order) this.incoming[target.order].push(path);
    else this.closeLoop(this.loops.get(target)!, bci, path);
  }

  /** Whether an exception at the current instruction needs anything done in this frame, or in one that it is inlined into. */
  get catchesExceptions(): boolean {
    const isCovered = this.method.code.handlers.some(({ startPc, endPc }) => this.bci >= startPc && this.bci < endPc);
    return isCovered || this.method.is(Access.synchronized) || (this.caller?.parser.catchesExceptions ?? false);
  }

  /** JVMS §2.10, for an exception thrown at the current instruction. */
  dispatchException(exception: Node): void {
    const { b, method } = this;
    const locals = this.slots.slice(0, method.code.maxLocals);
    b.settleEffects();
    for (const { startPc, endPc, handlerPc, catchType } of method.code.handlers) {
      if (this.bci < startPc || this.bci >= endPc) continue;
      const caught = catchType === 0 ? null : b.vm.ask("classEntry", method, catchType);
      if ((catchType !== 0 && !caught) || !this.block.successorAt(handlerPc)) {
        // The interpreter will resolve the class, and find the handler.
        setPending(b, exception);
        b.state = this.stateWithout(this.slots.length - locals.length);
        b.trap("exception");
        return b.settleEffects();
      }
      const matches = caught ? (b.isSubtype(classOf(b, exception), b.nodeOf(caught)) as Node) : b.int(1);
      const [handled, passed] = b.branch(matches, 0.5, [...locals, exception]);
      if (handled) this.goTo(handlerPc, handled);
      if (!passed) return;
      b.resume([passed]);
    }
    if (method.is(Access.synchronized)) b.call(exitMethodMonitor);
    b.settleEffects();
    this.throws.push(b.suspend([exception]));
  }

  /**
   * Jump threading. If the instruction at `bci` only tests or returns the top of the stack, and that is a constant on some of
   * the paths, it is parsed apart for each constant, and the paths do not meet. Returns whether that was so.
   */
  private threadJumps(paths: readonly Path[], bci: number, frameOf: (slots: Slots) => Slots): boolean {
    const { b, method } = this;
    const opcode = method.code.bytecode[bci];
    const isReturn = opcode === Op.ireturn && this.caller !== null && !method.is(Access.synchronized);
    if (paths.length < 2 || !(isReturn || TESTS.includes(opcode))) return false;
    const groups = new Map<Node | null, Path[]>();
    for (const path of paths) {
      const top = path.slots.at(-1)!;
      const key = top.kind === "constant" ? top : null;
      groups.set(key, [...(groups.get(key) ?? []), path]);
    }
    if (groups.size < 2) return false;
    const frequency = paths.reduce((sum, path) => sum + path.frequency, 0);
    for (const [constant, group] of groups) {
      this.slots = frameOf(b.resume(group));
      this.moveTo(bci);
      if (isReturn || !constant) this.parseInstruction();
      else {
        const isTaken = (constant.data === 0) === (opcode === Op.ifeq || opcode === Op.ifnull);
        this.parseSettledBranch(isTaken, groups.size === 2 && !groups.has(null) ? frequency : null);
      }
    }
    return true;
  }

  /** The branch's own profile is truer than that of a callee, which many callers share. So it divides the `total`, if that is given. */
  private parseSettledBranch(isTaken: boolean, total: number | null): void {
    const { b, method, bci } = this;
    const [taken, notTaken] = [dataWord(method, bci, DataWord.taken), dataWord(method, bci, DataWord.notTaken)];
    const count = isTaken ? taken : notTaken;
    if (count === 0 && b.speculates) return b.trap("unreached");
    if (total !== null) b.frequency = (total * (count + 1)) / (taken + notTaken + 2);
    this.complete(1, null);
    this.goTo(isTaken ? branchTarget(method.code.bytecode, bci) : this.block.end, this.suspend());
  }

  private stateAt(bci: number, slots: Slots): FrameState {
    const state = {
      method: this.b.vm.symbolOf(this.method),
      bci,
      slots: this.liveSlots(slots, bci),
      caller: this.caller?.state ?? null,
      virtuals: null,
      locks: null,
    };
    this.b.graph.states.push(state);
    return state;
  }

  private closeLoop(loop: OpenLoop, bci: number, path: Path): void {
    const { b } = this;
    if (!b.vectors.carriesAny(loop)) return b.closeLoop(loop, path);
    b.vectors.carryRound(loop, b.resume([path]), this.stateAt(bci, path.slots.slice()));
    b.closeLoop(loop, b.suspend(path.slots));
  }

  /** The paths to blocks that are yet to be parsed. */
  private waitingFrom(order: number): Path[] {
    return this.incoming.slice(order).flat();
  }

  /** A loop is left as often as it is entered. Its exits' own odds would make all that follows a long loop seem rare. */
  private leaveLoop(next: BytecodeBlock): void {
    const { entries, bypasses } = this.openLoops.pop()!;
    const exits = this.waitingFrom(next.order).filter((path) => !bypasses.has(path));
    const total = exits.reduce((sum, path) => sum + path.frequency, 0);
    if (total > 0) for (const path of exits) path.frequency *= entries / total;
  }

  private suspend(): Path {
    this.b.settleEffects();
    return this.b.suspend(this.slots);
  }

  private liveSlots(slots: Slots, bci: number): Slots {
    const { maxLocals } = this.method.code;
    for (let local = 0; local < maxLocals; local++) if (!this.parsed.liveness.isLive(local, bci)) slots[local] = null;
    return slots;
  }

  private parseInstruction(): void {
    const { b, method, bci } = this;
    const { bytecode } = method.code;
    const opcode = widenedOpcode(bytecode, bci);
    if (opcode >= Op.ldc && opcode <= Op.ldc2_w && this.parseNumber()) return;
    const instruction = this.resolveInstruction();
    const flow = flowOf(opcode);
    let popped = 0;
    for (const kind of instruction.pops) popped += kind.slots;
    // No instruction with a meaning has more than three operands.
    const first = this.slots.length - popped;
    const second = first + (instruction.pops[0]?.slots ?? 0);
    const third = second + (instruction.pops[1]?.slots ?? 0);
    const { slots } = this;
    const top = popped > 0 ? slots[first]! : undefined;
    const result = instruction.meaning?.(
      b,
      top!,
      second < slots.length ? slots[second]! : top!,
      third < slots.length ? slots[third]! : top!,
    );

    if (flow === "branch") this.parseBranch(result as Node, popped);
    else if (instruction.meaning) {
      if (opcode === Op.checkcast && this.operand)
        b.bounds.note(top!, { type: this.operand as JavaClass, shownBy: b.block! });
      this.complete(popped, instruction.pushes ? (result as Node) : null);
    } else if (isLoad(opcode) || isStore(opcode) || opcode === Op.iinc) this.parseLocalAccess(opcode);
    else if (opcode >= Op.pop && opcode <= Op.swap) {
      const { pops, pushes } = stackEffect(opcode)!;
      const values = this.slots.splice(-pops.length);
      for (const name of pushes) this.slots.push(values[pops.indexOf(name)]);
    } else if (flow === "goto") this.goTo(branchTarget(bytecode, bci), this.suspend());
    else if (flow === "switch") parseSwitch(this);
    else if (flow === "throw" && this.parsed.isDebugged) b.trap("slow path");
    else if (flow === "throw") this.dispatchException(nonNull(b, top!) as Node);
    else if (flow === "return") this.parseReturn(top);
    else if (instruction.invocation) this.invoke(this, instruction.invocation);
    else if (flow === "jsr" || opcode === Op.ret) this.parseSubroutine(opcode);
    // Compiled code never loads or initialises a class. Arrays of more than three dimensions are always the runtime's.
    else b.trap(opcode === Op.multianewarray && ![2, 3].includes(bytecode[bci + 3]) ? "slow path" : "unreached");
  }

  /** The current instruction, in its quick form if it has one by now. */
  private resolveInstruction(): Instruction {
    const { method, bci, firstUses } = this;
    const { vm } = this.b;
    const { bytecode } = method.code;
    const opcode = bytecode[bci];
    this.operand = null;
    if (!needsResolving(opcode)) return INSTRUCTIONS[opcode];
    if (opcode === Op.multianewarray && bytecode[bci + 3] === 3) {
      this.operand = vm.ask("classEntry", method, constantIndex(bytecode, bci));
      return this.operand ? MULTIANEWARRAY_3 : INSTRUCTIONS[opcode];
    }
    // Instructions that name the same entry in the same way share their answers. But the interpreter may take over in
    // the middle of a call, so each call must have been resolved itself.
    const isCall = opcode >= Op.invokevirtual && opcode <= Op.invokedynamic;
    const isUnique = isCall || opcode === Op.newarray || opcode === Op.multianewarray;
    const use = isUnique ? ~bci : (constantIndex(bytecode, bci) << 8) | opcode;
    const askedAt = firstUses.get(use) ?? bci;
    const quickForm = vm.ask("quickForm", method, askedAt);
    if (quickForm === null) return INSTRUCTIONS[opcode];
    firstUses.set(use, askedAt);
    this.operand = vm.ask("operand", method, askedAt);
    return INSTRUCTIONS[quickForm];
  }

  /** An `ldc` of a number needs nothing but the class file. Returns false for any other. */
  private parseNumber(): boolean {
    const { pool } = this.method.holder.file;
    const index = constantIndex(this.method.code.bytecode, this.bci);
    const tag = pool.tag(index);
    if (tag < Tag.Integer || tag > Tag.Double) return false;
    const isWide = tag === Tag.Long || tag === Tag.Double;
    const bits = isWide ? this.b.constant(ValueType.i64, pool.bits64(index)) : this.b.int(pool.bits32(index));
    this.complete(0, fromBits(bits, kindOf(pool.constantType(index))));
    return true;
  }

  /** A return address is the bci after the `jsr`. Each copy of a subroutine expects one. */
  private parseSubroutine(opcode: number): void {
    const { b, block } = this;
    const { bytecode } = this.method.code;
    if (opcode !== Op.ret) {
      this.complete(0, b.int(block.end));
      return this.goTo(branchTarget(bytecode, this.bci), this.suspend());
    }
    const address = this.slots[localAccess(bytecode, this.bci)!.index];
    if (!block.isInSubroutine || !address) return b.trap("slow path");
    const { start } = block.successors[0];
    b.guard(address.ne(start) as Node, "slow path");
    this.goTo(start, this.suspend());
  }

  private parseLocalAccess(opcode: number): void {
    const { slots, bci } = this;
    const { bytecode } = this.method.code;
    const access = localAccess(bytecode, bci)!;
    if (opcode === Op.iinc) {
      slots[access.index] = slots[access.index]!.add(incrementAt(bytecode, bci)) as Node;
    } else if (access.reads) this.complete(0, slots[access.index]);
    else for (let half = access.slots - 1; half >= 0; half--) slots[access.index + half] = slots.pop()!;
  }

  /** A side that has never been taken is left to the interpreter. */
  private parseBranch(condition: Node, popped: number): void {
    const { b, method, bci } = this;
    const [taken, notTaken] = [dataWord(method, bci, DataWord.taken), dataWord(method, bci, DataWord.notTaken)];
    const isOpen = b.known(condition).kind !== "constant" && !b.isNonZero(condition) && b.speculates;
    if (isOpen && taken + notTaken === 0) return b.trap("unreached");
    if (isOpen && taken === 0) b.guard(condition, "unreached");
    if (isOpen && notTaken === 0) b.guard(condition.isZero() as Node, "unreached");
    this.complete(popped, null);
    const [ifTaken, ifNot] = b.branch(condition, (taken + 1) / (taken + notTaken + 2), this.slots);
    if (ifTaken) this.goTo(branchTarget(method.code.bytecode, bci), ifTaken);
    if (ifNot) this.goTo(this.block.end, ifNot);
  }

  private parseReturn(value: Node | undefined): void {
    const { b, method } = this;
    if (method.is(Access.synchronized)) b.slowIf(b.call(exitMethodMonitor).isZero());
    b.settleEffects();
    this.returns.push(b.suspend([value ? (narrow(value, kindOf(method.resultType)) as Node) : null]));
  }
}

export function setPending(b: JavaBuilder, exception: Node): void {
  b.store({ kind: Kinds.I, region: "anywhere", base: b.int(Registers.pending) }, exception);
}

/** The verifier has seen to it that a method's arguments have their declared types. */
export function noteArgumentTypes(b: JavaBuilder, method: Method, slots: Slots): void {
  let slot = 0;
  for (const descriptor of method.argumentTypes) {
    const value = slots[slot];
    if (value?.isReference && (slot > 0 || method.isStatic)) b.bounds.note(value, { declaredIn: method, descriptor });
    else if (value?.isReference && !method.holder.isInterface) b.bounds.note(value, { receiverOf: method });
    slot += slotsOf(descriptor);
  }
}
