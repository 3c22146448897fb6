import { RECEIVER_SAMPLES, INSTRUCTION_DATA_SHIFT } from "../../memory/address-map.js";
import { FrameHeader, Link } from "../../memory/frame-layout.js";
import { InterpreterGlobals, Registers } from "../../memory/globals.js";
import { LOOKUP_MULTIPLIER } from "../../memory/metadata-layout.js";
import { ObjectHeader } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import { load, type Local } from "../../wasm/expression.js";
import type { FunctionBuilder, Label } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Operand, Value } from "../../wasm/value.js";
import type { Helper, InstructionBuilder } from "../instructions/builder.js";
import type { Instruction } from "../instructions/instruction-set.js";
import { MANY_CLASSES, SAMPLE_COUNT, SAMPLES_MASK, SAMPLES_SHIFT, DataWord } from "../instructions/instruction-data.js";
import type { Kind } from "../kinds.js";
import { Service } from "../linkage.js";
import { testSubtype } from "../stubs/lookup.js";
import { WasmBuilder } from "../stubs/wasm-builder.js";

/** Code that many instructions end in. */
export type Step = "dispatch" | "backEdge" | "invoke" | "enter" | "afterCall" | "serve" | "throw";

/**
 * The interpreter's registers, and the `InstructionBuilder` that writes its handlers.
 * None of `pc`, `sp` and `fp` may be live across a call, or V8 would spill it at every dispatch.
 */
export class Machine extends WasmBuilder implements InstructionBuilder {
  readonly fp: Local;
  /** The method about to be called or entered. */
  readonly method: Local;
  readonly pc: Local;
  /** The first free slot of the operand stack. */
  readonly sp: Local;
  /** What one step hands to the next. */
  readonly top: Local;
  readonly entry: Local;
  readonly argumentBytes: Local;
  readonly service: Local;
  readonly result: Local;
  readonly labels = new Map<Step, Label>();
  instruction!: Instruction;

  private readonly temporaries: Local[] = [];
  private readonly inUse = new Set<Local>();

  constructor(f: FunctionBuilder) {
    super(f);
    [this.fp, this.method] = f.parameters;
    [this.pc, this.sp, this.top, this.entry, this.argumentBytes, this.service] = Array.from({ length: 6 }, () =>
      f.local(),
    );
    this.result = f.local(ValueType.i64);
  }

  /** Handlers share their temporaries, which keeps V8's baseline frame small. */
  beginHandler(): void {
    this.inUse.clear();
  }

  override temporary(type: ValueType = ValueType.i32): Local {
    let local = this.temporaries.find((each) => each.type === type && !this.inUse.has(each));
    if (!local) this.temporaries.push((local = this.f.local(type)));
    this.inUse.add(local);
    return local;
  }

  goTo(step: Step): void {
    this.f.branch(this.labels.get(step)!);
  }

  goToIf(condition: Value, step: Step): void {
    this.f.branchIf(condition, this.labels.get(step)!);
  }

  next(length: Operand = this.instruction.length): void {
    this.f.set(this.pc, this.pc.add(length));
    this.goTo("dispatch");
  }

  adjustStack(slots: number): void {
    if (slots !== 0) this.f.set(this.sp, this.sp.add(slots * WORD));
  }

  /** Reads the top values of the operand stack, but leaves them there for the slow path. */
  peek(kinds: readonly Kind[]): Value[] {
    let offset = -slotsIn(kinds) * WORD;
    return kinds.map((kind) => this.keep(load(this.sp, (offset += kind.slots * WORD) - kind.slots * WORD, kind.load)));
  }

  /** The address of the instruction's data, or of that of any other byte of code. */
  data(code: Value = this.pc): Value {
    return code.shl(INSTRUCTION_DATA_SHIFT);
  }

  count(data: Value, word: number): void {
    this.f.store(data, word, load(data, word).add(1));
  }

  /** Saves `pc` and `sp` in the frame, and links a callee's frame at `top` to it. */
  saveFrame(sp: Value, link: Operand): void {
    const { f, fp, top } = this;
    f.store(fp, FrameHeader.pc, this.pc);
    f.store(fp, FrameHeader.sp, sp.sub(fp));
    f.store(top, FrameHeader.link, top.sub(fp).or(link));
  }

  /** Makes the frame beneath `top` the current one. */
  restoreFrame(): void {
    const { f, fp, top } = this;
    f.set(fp, top.sub(load(top, FrameHeader.link).and(~Link.kindMask)));
    f.set(this.pc, load(fp, FrameHeader.pc));
    f.set(this.sp, fp.add(load(fp, FrameHeader.sp)));
  }

  requestService(service: Service, ...operands: Value[]): void {
    operands.forEach((operand, index) => this.f.store(InterpreterGlobals.operand0, index * WORD, operand));
    this.f.set(this.service, service);
    this.goTo("serve");
  }

  slowIf(condition: Value, service: Service, ...operands: Value[]): void {
    this.f.ifRare(condition, () => this.requestService(service, ...operands));
  }

  override call(helper: Helper, ...args: Value[]): Value {
    const saved = [
      [this.pc, InterpreterGlobals.savedPc],
      [this.sp, InterpreterGlobals.savedSp],
      [this.fp, InterpreterGlobals.savedFp],
    ] as const;
    for (const [register, place] of saved) this.f.store(place, 0, register);
    const result = super.call(helper, ...args);
    for (const [register, place] of saved) this.f.set(register, load(place));
    return result;
  }

  override isSubtype(subtype: Value, supertype: Value): Value {
    const result = this.temporary();
    testSubtype(this.f, result, subtype, supertype, () =>
      this.requestService(Service.learnSubtype, subtype, supertype),
    );
    return result;
  }

  immediate(at: number, kind: "u1" | "s1" | "s2" | "u2"): Value {
    const first = load(this.pc, at, kind.startsWith("u") ? "i32.load8_u" : "i32.load8_s");
    return kind.endsWith("1") ? first : first.shl(8).or(load(this.pc, at + 1, "i32.load8_u"));
  }

  resolved(): Value {
    return load(this.data(), DataWord.resolved);
  }

  unresolvedIf(condition: Value): void {
    this.slowIf(condition, Service.resolve);
    this.f.store(this.data(), DataWord.secondClass, MANY_CLASSES);
  }

  profiledClassOf(object: Value): Value {
    const { f } = this;
    const type = this.keep(load(object, ObjectHeader.class));
    const data = this.data();
    const words = this.instruction.length === 1 ? [DataWord.resolved] : [DataWord.firstClass, DataWord.secondClass];
    const last = words.at(-1)!;
    const isMegamorphic = load(data, last).eq(MANY_CLASSES);
    // One test, which nearly always fails. Null fits no word, so that compiled code never assumes that it will not come.
    const isNoted = words.map((word) => load(data, word).eq(type)).reduce((one, other) => one.or(other));
    f.ifRare(isNoted.and(type.ne(0)).or(isMegamorphic).isZero(), () => {
      const free = words.map((word) => load(data, word).isZero().and(type.ne(0)));
      f.store(data.add(free[0].select(words[0], last)), 0, free.at(-1)!.select(type, MANY_CLASSES));
    });
    if (this.instruction.invocation) f.if(load(data, last), () => this.sample(data, type));
    return type;
  }

  /** One call in four replaces a sample chosen at random, so that they span some time. The rest overwrite the last. */
  private sample(data: Value, type: Value): void {
    const random = this.keep(
      load(Registers.ticks)
        .mul(LOOKUP_MULTIPLIER)
        .ushr(Math.clz32(4 * SAMPLE_COUNT - 1)),
    );
    const samples = data.mul(LOOKUP_MULTIPLIER).ushr(SAMPLES_SHIFT).and(SAMPLES_MASK);
    this.f.store(
      samples.add(
        random
          .below(SAMPLE_COUNT)
          .select(random, SAMPLE_COUNT - 1)
          .mul(WORD),
      ),
      RECEIVER_SAMPLES,
      type,
    );
  }
}

export function slotsIn(kinds: readonly Kind[]): number {
  return kinds.reduce((slots, kind) => slots + kind.slots, 0);
}
