import { ByteWriter } from "./byte-writer.js";
import { Expression, Local } from "./expression.js";
import type { ModuleBuilder } from "./module-builder.js";
import { type Operator, operator, operatorFor, ValueType } from "./operators.js";
import type { Operand, Value } from "./value.js";

export interface Signature {
  readonly parameters: readonly ValueType[];
  readonly result: ValueType;
}

/** A function that code may call. Unless the module defines it, it is imported under its name. */
export interface Callee extends Signature {
  readonly name: string;
}

/** An enclosing block or loop: its depth from the function's body. */
export type Label = number;

const Code = {
  unreachable: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  tailCall: 0x12,
  tailCallIndirect: 0x13,
  drop: 0x1a,
  get: 0x20,
  set: 0x21,
  tee: 0x22,
  i32: 0x41,
  i64: 0x42,
  f32: 0x43,
  f64: 0x44,
} as const;
const MEMORY_COPY = [0xfc, 10, 0, 0];
const MEMORY_FILL = [0xfc, 11, 0];

/** Writes one function's code: as statements over `Value`s or, for the JIT, instruction by instruction. */
export class FunctionBuilder {
  readonly code = new ByteWriter(1024);
  readonly parameters: Local[];
  readonly localTypes: ValueType[] = [];
  /** Calls of the module's own functions, whose indices depend on how many imports there will be. */
  readonly calls: { at: number; callee: Callee }[] = [];
  /** The places in `code` of branches that are nearly always, or hardly ever, taken. */
  readonly hints: { at: number; isLikely: boolean }[] = [];
  /** How many blocks are open. */
  depth = 0;

  constructor(
    /** Null for a subclass that links its calls in another way. */
    private readonly module: ModuleBuilder | null,
    readonly self: Callee,
  ) {
    this.parameters = self.parameters.map((type, index) => new Local(type, index));
  }

  local(type: ValueType = ValueType.i32): Local {
    return new Local(type, this.parameters.length + this.localTypes.push(type) - 1);
  }

  /** Computes a value now, into a new local. */
  let(value: Operand): Local {
    const local = this.local(typeof value === "number" ? ValueType.i32 : value.type);
    this.set(local, value);
    return local;
  }

  set(local: Local, value: Operand): void {
    this.push(value, local.type);
    this.setLocal(local.index);
  }

  /** Writes memory at `base + offset`: the whole value, unless `access` names a narrower store. */
  store(base: Operand, offset: number, value: Operand, access?: Operator | string): void {
    const staticOffset = this.pushAddress(base, offset);
    this.push(value);
    const whole = operatorFor(typeof value === "number" ? ValueType.i32 : value.type, "store");
    this.memoryAccess(typeof access === "string" ? operator(access) : (access ?? whole), staticOffset);
  }

  /** The ranges may overlap. This and `fill` call into V8, which costs more than a short loop. */
  copy(to: Operand, from: Operand, bytes: Operand): void {
    for (const operand of [to, from, bytes]) this.push(operand);
    this.code.append(MEMORY_COPY);
  }

  fill(to: Operand, byte: Operand, bytes: Operand): void {
    for (const operand of [to, byte, bytes]) this.push(operand);
    this.code.append(MEMORY_FILL);
  }

  /** Branching to the label leaves the block. */
  block(body: (end: Label) => void): void {
    body(this.open("block"));
    this.close();
  }

  /** Branching to the label repeats the loop; reaching its end leaves it. */
  loop(body: (again: Label) => void): void {
    body(this.open("loop"));
    this.close();
  }

  while(condition: Value, body: (end: Label) => void): void {
    this.block((end) =>
      this.loop((again) => {
        this.branchIf(condition.isZero(), end);
        body(end);
        this.branch(again);
      }),
    );
  }

  /** Runs `body` with a new local that goes from `start` up to, but not to, `end` as unsigned numbers. */
  for(start: Operand, end: Operand, step: number, body: (counter: Local, end: Label) => void): void {
    const counter = this.let(start);
    this.while(counter.below(end), (label) => {
      body(counter, label);
      this.set(counter, counter.add(step));
    });
  }

  if(condition: Value, then: () => void, otherwise?: () => void): void {
    this.push(condition);
    this.open("if");
    then();
    if (otherwise) {
      this.code.byte(Code.else);
      otherwise();
    }
    this.close();
  }

  /** For a slow path. V8 moves its code away, and keeps its spills out of the rest. */
  ifRare(condition: Value, then: () => void): void {
    this.push(condition);
    this.hint(false);
    this.open("if");
    then();
    this.close();
  }

  branchIfRare(condition: Value, label: Label): void {
    this.push(condition);
    this.hint(false);
    this.branchIf(null, label);
  }

  /** Describes the conditional branch that comes next. */
  hint(isLikely: boolean): void {
    this.hints.push({ at: this.code.length, isLikely });
  }

  branch(label: Label): void {
    this.code.byte(Code.br);
    this.code.unsigned(this.depth - label);
  }

  /** Without a condition, it is the one on Wasm's stack. */
  branchIf(condition: Value | null, label: Label): void {
    if (condition) this.push(condition);
    this.code.byte(Code.brIf);
    this.code.unsigned(this.depth - label);
  }

  branchTable(index: Value, labels: readonly Label[], otherwise: Label): void {
    this.push(index);
    this.code.byte(Code.brTable);
    this.code.vector(labels, (label) => this.code.unsigned(this.depth - label));
    this.code.unsigned(this.depth - otherwise);
  }

  return(value?: Operand): void {
    if (value !== undefined) this.push(value, this.self.result);
    this.code.byte(Code.return);
  }

  returnIf(condition: Value, value?: Operand): void {
    this.if(condition, () => this.return(value));
  }

  /** The call is made where the result is used, or by `run`. */
  call(callee: Callee, ...args: Operand[]): Value {
    return new Expression(callee.result, () => this.writeCall(Code.call, callee, args));
  }

  tailCall(callee: Callee, ...args: Operand[]): void {
    this.writeCall(Code.tailCall, callee, args);
  }

  callIndirect(signature: Signature, index: Operand, ...args: Operand[]): Value {
    return new Expression(signature.result, () =>
      this.writeIndirectCall(Code.callIndirect, signature, [...args, index]),
    );
  }

  tailCallIndirect(signature: Signature, index: Operand, ...args: Operand[]): void {
    this.writeIndirectCall(Code.tailCallIndirect, signature, [...args, index]);
  }

  /** Computes a value for its effects. */
  run(value: Value): void {
    this.push(value);
    if (value.type !== ValueType.none) this.drop();
  }

  drop(): void {
    this.code.byte(Code.drop);
  }

  /** These three find their operands on Wasm's stack, and leave their result there. */
  callWithStack(callee: Callee): void {
    this.writeCall(Code.call, callee, []);
  }

  callIndirectWithStack(signature: Signature): void {
    this.writeIndirectCall(Code.callIndirect, signature, []);
  }

  /** Each arm is given the signature's parameters, which lie beneath the condition. */
  ifWithStack(signature: Signature, then: () => void, otherwise: () => void): void {
    this.code.byte(Code.if);
    this.code.signed(this.module!.typeIndex(signature));
    then();
    this.code.byte(Code.else);
    otherwise();
    this.code.byte(Code.end);
  }

  /** Writes the operand of a `call`. */
  calleeIndex(callee: Callee): void {
    if (this.module!.defines(callee)) this.calls.push({ at: this.code.placeholder(), callee });
    else this.code.unsigned(this.module!.importIndex(callee));
  }

  unreachable(): void {
    this.code.byte(Code.unreachable);
  }

  open(kind: "block" | "loop" | "if"): Label {
    this.code.byte(Code[kind]);
    this.code.byte(ValueType.none);
    return ++this.depth;
  }

  close(): void {
    this.code.byte(Code.end);
    this.depth--;
  }

  push(value: Operand, type: ValueType = ValueType.i32): void {
    if (typeof value === "number") this.constant(type, value);
    else (value as Expression).write(this);
  }

  /** Pushes the part of an address that is not constant, and returns the part that is. A static offset cannot be negative. */
  pushAddress(base: Operand, offset: number): number {
    if (typeof base === "number") {
      this.push(0);
      return base + offset;
    }
    this.push(offset < 0 ? base.add(offset) : base);
    return Math.max(offset, 0);
  }

  constant(type: ValueType, value: number | bigint): void {
    const { code } = this;
    if (type === ValueType.i32) {
      code.byte(Code.i32);
      code.signed(Number(value));
    } else if (type === ValueType.i64) {
      code.byte(Code.i64);
      code.signed64(BigInt(value));
    } else {
      code.byte(type === ValueType.f32 ? Code.f32 : Code.f64);
      code.append(new Uint8Array((type === ValueType.f32 ? Float32Array : Float64Array).of(Number(value)).buffer));
    }
  }

  operator({ prefix, code, immediates }: Operator): void {
    if (prefix === 0) return this.code.byte(code);
    this.code.byte(prefix);
    this.code.unsigned(code);
    if (immediates) this.code.append(immediates);
  }

  memoryAccess(access: Operator, offset: number): void {
    this.operator(access);
    this.code.byte(0);
    this.code.unsigned(offset);
  }

  getLocal(index: number): void {
    this.code.byte(Code.get);
    this.code.unsigned(index);
  }

  setLocal(index: number, keep = false): void {
    this.code.byte(keep ? Code.tee : Code.set);
    this.code.unsigned(index);
  }

  private writeCall(code: number, callee: Callee, args: readonly Operand[]): void {
    args.forEach((arg, index) => this.push(arg, callee.parameters[index]));
    this.code.byte(code);
    this.calleeIndex(callee);
  }

  private writeIndirectCall(code: number, signature: Signature, operands: readonly Operand[]): void {
    for (const operand of operands) this.push(operand);
    this.code.byte(code);
    this.code.unsigned(this.module!.tableCallType(signature));
    this.code.byte(0);
  }
}
