import type { MethodArea } from "../../../classes/method-area.js";
import { FRAME_HEADER_BYTES, FrameHeader } from "../../../memory/frame-layout.js";
import { Globals } from "../../../memory/globals.js";
import { ClassRecord, Dispatch, LookupEntry, MethodRecord } from "../../../memory/metadata-layout.js";
import { OBJECT_ALIGNMENT, ObjectHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import { constant, Expression, int, load, Local } from "../../../wasm/expression.js";
import type { FunctionBuilder, Label } from "../../../wasm/function-builder.js";
import { operatorFor, ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { fromResult, toResult } from "../../kinds.js";
import { Entry, METHOD_SIGNATURE, Stubs } from "../../linkage.js";
import { bumpAllocate, clear, markCard } from "../../stubs/allocation.js";
import { callMethod, callVirtual, deoptimize, vtableEntry } from "../../stubs/calls.js";
import { firstLookupEntry, isSubtype } from "../../stubs/lookup.js";
import type { CompiledCode } from "../compiled-code.js";
import { AND, IS_ZERO } from "../frontend/folding.js";
import type { Node } from "../ir/node.js";
import { forEachKept } from "./fusion.js";
import { rootSlotOf, type SiteRecorder } from "./site-recorder.js";
import type { Exit, SpillPlan } from "./spilling.js";

/** Objects up to this size are cleared without a loop. */
const UNROLLED_CLEAR_BYTES = 128;

/** In runs for each run of the method. */
const HOT_DISPATCH = 0.1;

const RARE = 0.02;

export interface EmitterContext {
  readonly area: MethodArea;
  readonly code: CompiledCode;
  readonly f: FunctionBuilder;
  readonly plan: SpillPlan;
  readonly sites: SiteRecorder;
  readonly mayUseTable: boolean;
  readonly homesEnd: number;
  /** From the frame's `fp` to a callee's. */
  readonly frameBytes: number;
}

/** Writes the Wasm for each kind of node, and for the exits. */
export class NodeEmitter {
  private readonly f: FunctionBuilder;
  private readonly fp: Local;
  private scratchLocals: [Local, Local] | null = null;
  private readonly exitLabels = new Map<Exit, Label>();
  /** Where a call goes that finds something pending. */
  private readonly abruptLabels = { return: 0, deoptimize: 0 };

  constructor(private readonly context: EmitterContext) {
    this.f = context.f;
    [this.fp] = context.f.parameters;
  }

  /** Surrounds the method's body with the ways out of it. */
  withExits(body: () => void): void {
    const { f, fp } = this;
    const exits = [...new Set(this.context.plan.exits.values())];
    this.abruptLabels.return = f.open("block");
    this.abruptLabels.deoptimize = f.open("block");
    for (const exit of exits.toReversed()) this.exitLabels.set(exit, f.open("block"));
    body();
    for (const exit of exits) {
      f.close();
      this.emitExit(exit);
    }
    f.close();
    f.tailCall(deoptimize, fp, load(fp, this.context.frameBytes + FrameHeader.link));
    f.close();
    f.return(0);
  }

  expression(node: Node): Value {
    return new Expression(node.type, () => this.push(node));
  }

  statement(node: Node): void {
    const { f, fp } = this;
    const [first] = node.inputs;
    switch (node.kind) {
      case "parameter":
      case "keepAlive":
        return;
      case "spill":
        return f.store(fp, first.home, this.expression(first));
      case "reload":
        f.push(load(fp, first.home, operatorFor(first.type, "load")));
        return f.setLocal(first.local);
      case "store":
        return this.emitStore(node);
      case "guard":
        return this.branchIf(first, true, this.exitOf(node), 0);
      case "poll":
        f.branchIfRare(load(Globals.ticks).lt(0), this.exitOf(node));
        return f.store(Globals.ticks, 0, load(Globals.ticks).sub(this.expression(first)));
      case "allocate":
        return this.emitAllocation(node);
      case "call":
        return this.emitCall(node);
      default:
        if (node.detail === isSubtype && node.inputs[1].isConstant) return this.emitSubtypeTest(node);
        return this.assign(node, new Expression(node.type, () => this.compute(node)));
    }
  }

  /** Branches if the condition is, or is not, true, which happens with this probability. */
  branchIf(condition: Node, isTrue: boolean, label: Label, probability: number): void {
    const { f } = this;
    if (condition.isFused && condition.is(IS_ZERO))
      return this.branchIf(condition.inputs[0], !isTrue, label, probability);
    if (isTrue && condition.isFused && condition.is(AND) && condition.inputs.every((input) => input.is(IS_ZERO))) {
      const then = (): void => this.branchIf(condition.inputs[1], true, label, 0.5);
      return probability < RARE
        ? f.ifRare(this.expression(condition.inputs[0]), then)
        : f.if(this.expression(condition.inputs[0]), then);
    }
    this.push(condition);
    if (!isTrue) f.operator(IS_ZERO);
    if (probability < RARE || probability > 1 - RARE) f.hint(probability > RARE);
    f.branchIf(null, label);
  }

  /** All are read before any is written. */
  assignPhis(phis: readonly Node[], inputs: readonly Node[]): void {
    const moves = inputs.flatMap((input, index) => (input.local === phis[index].local ? [] : [index]));
    for (const index of moves) this.push(inputs[index]);
    for (const index of moves.reverse()) this.f.setLocal(phis[index].local);
  }

  return(value: Node | null): void {
    this.f.return(value ? toResult(this.expression(value)) : 0);
  }

  private exitOf(node: Node): Label {
    return this.exitLabels.get(this.context.plan.exits.get(node)!)!;
  }

  private assign(node: Node, value: Value): void {
    if (node.local < 0) return this.f.run(value);
    this.f.push(value);
    this.f.setLocal(node.local);
  }

  private push(node: Node): void {
    if (node.kind === "constant") this.f.constant(node.type, node.value);
    else if (node.kind === "object") this.f.push(load(rootSlotOf(node)));
    else if (node.isFused) this.compute(node);
    else this.f.getLocal(node.local);
  }

  private compute(node: Node): void {
    const { f } = this;
    if (node.kind === "load") {
      this.pushAddress(node, 0);
      return f.memoryAccess(node.storage!.load, node.number);
    }
    if (node.kind === "helper")
      return f.push(f.call(node.helper, ...node.inputs.map((input) => this.expression(input))));
    for (const input of node.inputs) this.push(input);
    f.operator(node.operator!);
  }

  /** Pushes `base + (index << shift)`, from the inputs at `first` on. */
  private pushAddress(node: Node, first: number): void {
    const [base, index] = node.inputs.slice(first);
    if (!index) return this.push(base);
    const scaled = node.shift === 0 ? this.expression(index) : this.expression(index).shl(node.shift);
    this.f.push(this.expression(base).add(scaled));
  }

  private emitStore(node: Node): void {
    const { f } = this;
    this.pushAddress(node, 1);
    this.push(node.inputs[0]);
    f.memoryAccess(node.storage!.store, node.number);
    if (!node.isSpecial) markCard(f, new Expression(ValueType.i32, () => this.pushAddress(node, 1)).add(node.number));
  }

  private emitAllocation(node: Node): void {
    const { f } = this;
    const object = new Local(ValueType.i32, node.local);
    const size = this.context.area.memory.word(node.number + ClassRecord.instanceSize);
    bumpAllocate(f, object, node.number, size, (isFull) => f.branchIfRare(isFull, this.exitOf(node)));
    if (size > UNROLLED_CLEAR_BYTES) return clear(f, object.add(ObjectHeader.end), object.add(size));
    for (let offset = ObjectHeader.end; offset < size; offset += OBJECT_ALIGNMENT)
      f.store(object, offset, constant(ValueType.i64, 0));
  }

  private emitCall(node: Node): void {
    const { f, fp } = this;
    const { frameBytes, plan, sites } = this.context;
    const { onException } = node.call;
    let offset = frameBytes;
    for (const argument of node.inputs) {
      f.store(fp, offset, this.expression(argument));
      offset += argument.slots * WORD;
    }
    f.store(
      fp,
      frameBytes + FrameHeader.link,
      sites.record(node, frameBytes, plan.outliving.get(node)!, (value) => value.home),
    );

    const result = this.dispatch(node, fp.add(frameBytes));
    this.assign(node, node.local < 0 ? result : fromResult(result, node.type));
    if (onException !== "continue") f.branchIfRare(load(Globals.pending), this.abruptLabels[onException]);
  }

  /** A call site with an indirect call of its own is predicted better than one that shares a stub's. */
  private dispatch(node: Node, top: Value): Value {
    const { f, scratch } = this;
    const { code, mayUseTable } = this.context;
    const { target, dispatch } = node.call;
    const offset = target.word(MethodRecord.vtableOffset);
    if (dispatch === "exact")
      return f.call(target === code.method && code.loopBci === null ? f.self : callMethod, top, target.address);
    if (!mayUseTable || node.block!.frequency < HOT_DISPATCH || offset === Dispatch.direct) {
      return dispatch === "vtable" ? f.call(callVirtual, top, offset) : f.call(Stubs.select, top, target.address);
    }
    const [method, entry] = scratch;
    f.set(method, load(node.inputs[0].isFused ? load(top) : this.expression(node.inputs[0]), ObjectHeader.class));
    if (dispatch === "vtable") {
      f.set(method, vtableEntry(method, int(offset)));
      return f.callIndirect(METHOD_SIGNATURE, load(method, MethodRecord.entry), top, method);
    }
    f.set(entry, firstLookupEntry(method, target.address));
    f.block((found) => {
      f.ifRare(load(entry, LookupEntry.key).ne(target.address), () => {
        f.set(method, target.address);
        f.set(entry, Entry.select);
        f.branch(found);
      });
      f.set(method, load(entry, LookupEntry.value));
      f.set(entry, load(method, MethodRecord.entry));
    });
    return f.callIndirect(METHOD_SIGNATURE, entry, top, method);
  }

  /** The answer for a constant supertype is nearly always in the first place that it could be. */
  private emitSubtypeTest(node: Node): void {
    const { f } = this;
    const [type, entry] = this.scratch;
    const supertype = node.inputs[1].number;
    f.set(type, this.expression(node.inputs[0]));
    f.set(entry, firstLookupEntry(type, supertype));
    this.assign(node, load(entry, LookupEntry.value));
    f.ifRare(load(entry, LookupEntry.key).ne(supertype), () => this.assign(node, f.call(isSubtype, type, supertype)));
  }

  private get scratch(): [Local, Local] {
    return (this.scratchLocals ??= [this.f.local(), this.f.local()]);
  }

  /** Stores the values that are not in their homes after them, and hands the frame over. */
  private emitExit({ node, homed }: Exit): void {
    const { f, fp } = this;
    const offsets = new Map<Node, number>();
    let end = this.context.homesEnd;
    forEachKept(node, (value) => {
      if (offsets.has(value)) return;
      offsets.set(value, homed.has(value.position) ? value.home : end);
      if (homed.has(value.position)) return;
      f.store(fp, end, this.expression(value));
      end += value.slots * WORD;
    });
    f.tailCall(
      deoptimize,
      fp,
      this.context.sites.record(node, end + FRAME_HEADER_BYTES, [...offsets.keys()], (value) => offsets.get(value)!),
    );
  }
}
