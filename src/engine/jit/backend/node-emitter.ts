import { markCard } from "../../../heap/generated-code.js";
import { FRAME_HEADER_BYTES, FrameHeader } from "../../../memory/frame-layout.js";
import { Registers } from "../../../memory/globals.js";
import { LookupEntry, MethodRecord } from "../../../memory/metadata-layout.js";
import { ArrayHeader, OBJECT_ALIGNMENT, ObjectHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import { constant, Expression, int, load, Local } from "../../../wasm/expression.js";
import type { Label } from "../../../wasm/function-builder.js";
import { operatorFor, ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import type { Shortcut } from "../../instructions/builder.js";
import { fromResult, toResult } from "../../kinds.js";
import { Entry, Stubs } from "../../linkage.js";
import { bumpAllocate, clear } from "../../stubs/allocation.js";
import { deoptimize, vtableEntry } from "../../stubs/calls.js";
import { firstLookupEntry, isSubtype } from "../../stubs/lookup.js";
import { Relocation } from "../compiled-code.js";
import type { Node, NodeOf, SymbolIndex } from "../ir/node.js";
import type { CodeWriter } from "./code-writer.js";
import type { Exit, SpillPlan } from "./spilling.js";
import type { StackMapWriter } from "./stack-map-writer.js";
import type { ValueEmitter } from "./value-emitter.js";

/** Objects up to this size are cleared without a loop. */
const UNROLLED_CLEAR_BYTES = 160;

/** In runs for each run of the method. */
const HOT_DISPATCH = 0.02;

/** Writes the Wasm for each kind of node, and for the exits. */
export class NodeEmitter {
  private readonly f: CodeWriter;
  private readonly fp: Local;
  private scratchLocals: [Local, Local] | null = null;
  private readonly exitLabels: Label[] = [];
  /** Where a call goes that finds something pending. */
  private readonly abruptLabels = { return: 0, deoptimize: 0 };

  constructor(
    readonly values: ValueEmitter,
    private readonly plan: SpillPlan,
    private readonly stackMaps: StackMapWriter,
    /** From the frame's `fp` to a callee's. */
    private readonly frameBytes: number,
  ) {
    this.f = values.f;
    [this.fp] = this.f.parameters;
  }

  /** Surrounds the method's body with the ways out of it. They share one call of `deoptimize`, which keeps V8's work small. */
  withExits(body: () => void): void {
    const { f, fp } = this;
    const { exits, outliving } = this.plan;
    if (exits.length === 0 && outliving.size === 0) return body();
    const [, link] = f.parameters;
    this.abruptLabels.return = f.open("block");
    const linked = f.open("block");
    this.abruptLabels.deoptimize = f.open("block");
    for (let index = exits.length - 1; index >= 0; index--) this.exitLabels[index] = f.open("block");
    body();
    for (const exit of exits) {
      f.close();
      f.set(link, this.saveFrame(exit));
      f.branch(linked);
    }
    f.close();
    f.set(link, load(fp, this.frameBytes + FrameHeader.link));
    f.close();
    f.tailCall(deoptimize, fp, link);
    f.close();
    f.return(0);
  }

  statement(node: Node): void {
    const { f, fp, values } = this;
    const first = node.inputs[0];
    switch (node.kind) {
      case "parameter":
      case "keepAlive":
        return;
      case "spill":
        return f.store(fp, values.locations.spillSlotOf(first), values.expression(first));
      case "reload":
        f.push(fp);
        f.memoryAccess(operatorFor(first.type, "load"), values.locations.spillSlotOf(first));
        return values.keep(first);
      case "store":
        return this.emitStore(node);
      case "guard":
        return values.branchIf(first, true, this.exitOf(node), 0);
      case "poll":
        return this.emitPoll(node);
      case "charge": {
        const [high, low, shift] = node.inputs.map((input) => values.expression(input));
        return f.store(Registers.ticks, 0, load(Registers.ticks).sub(high.sub(low).ushr(shift)));
      }
      case "allocate":
        return this.emitAllocation(node);
      case "call":
        return this.emitCall(node);
      default:
        if (node.data === isSubtype && node.inputs[1].kind === "record")
          return this.emitSubtypeTest(node, node.inputs[1].data);
        if (node.kind === "helper" && node.data.shortcut) return this.emitShortcut(node, node.data.shortcut);
        values.compute(node);
        return values.keep(node);
    }
  }

  return(value: Node | null): void {
    this.f.return(value ? toResult(this.values.expression(value)) : 0);
  }

  private exitOf(node: Node): Label {
    return this.exitLabels[this.plan.exitIndices.get(node)!];
  }

  private emitPoll(node: Node): void {
    const { f } = this;
    const [ticks] = this.scratch;
    f.set(ticks, load(Registers.ticks));
    f.branchIfRare(ticks.lt(0), this.exitOf(node));
    f.store(Registers.ticks, 0, ticks.sub(this.values.expression(node.inputs[0])));
  }

  private emitStore(node: NodeOf<"store">): void {
    const { f, values } = this;
    const { storage, offset, needsBarrier } = node.data;
    values.pushAddress(node, 1);
    values.push(node.inputs[0]);
    f.memoryAccess(storage.store, offset);
    if (needsBarrier) markCard(f, new Expression(ValueType.i32, () => values.pushAddress(node, 1)).add(offset));
  }

  private emitAllocation(node: NodeOf<"allocate">): void {
    const { f } = this;
    const { type, bytes, length } = node.data;
    const object = new Local(ValueType.i32, this.values.locations.localOf(node));
    bumpAllocate(f, object, f.relocated(Relocation.address, type), bytes, (isFull) =>
      f.branchIfRare(isFull, this.exitOf(node)),
    );
    if (bytes > UNROLLED_CLEAR_BYTES) return clear(f, object.add(ObjectHeader.end), object.add(bytes));
    for (let offset = ObjectHeader.end; offset < bytes; offset += OBJECT_ALIGNMENT)
      f.store(object, offset, constant(ValueType.i64, offset === ArrayHeader.length ? (length ?? 0) : 0));
  }

  private emitCall(node: NodeOf<"call">): void {
    const { f, fp, frameBytes, values } = this;
    const { onException } = node.data;
    let offset = frameBytes;
    for (const argument of node.inputs) {
      f.store(fp, offset, values.expression(argument));
      offset += argument.words * WORD;
    }
    const safepoint = this.stackMaps.add(
      node,
      "exception",
      frameBytes,
      this.plan.outliving.get(node)!,
      values.locations.spillSlotOf,
    );
    f.store(fp, frameBytes + FrameHeader.link, f.relocated(Relocation.link, safepoint));

    this.dispatch(node, fp.add(frameBytes));
    f.relocate(Relocation.returned, f.depth);
    if (values.locations.localOf(node) < 0) f.drop();
    else {
      f.push(fromResult(new Expression(ValueType.i64, () => undefined), node.type));
      values.keep(node);
    }
    if (onException !== "continue") f.branchIfRare(load(Registers.pending), this.abruptLabels[onException]);
  }

  /** Calls, and leaves the result on Wasm's stack. A call site with an indirect call of its own is predicted best. */
  private dispatch(node: NodeOf<"call">, top: Value): void {
    const { f } = this;
    const { target, dispatch } = node.data;
    const resolved = f.relocated(Relocation.address, target);
    const invoke = (method: Value, entry: Value): void => {
      for (const operand of [top, method, entry]) f.push(operand);
      f.relocate(Relocation.invoke, dispatch === "exact" ? target + 1 : 0);
    };
    if (dispatch === "exact") return invoke(resolved, load(resolved, MethodRecord.entry));
    if (dispatch === "lookup" && node.block!.frequency < HOT_DISPATCH)
      return f.push(f.call(Stubs.select, top, resolved));

    const [method, entry] = this.scratch;
    const receiver = node.inputs[0];
    f.set(
      method,
      load(this.values.schedule.isFused(receiver) ? load(top) : this.values.expression(receiver), ObjectHeader.class),
    );
    if (dispatch !== "lookup") {
      f.set(method, vtableEntry(method, int(dispatch)));
      return invoke(method, load(method, MethodRecord.entry));
    }
    f.set(entry, firstLookupEntry(method, f.relocated(Relocation.lookupHash, target)));
    f.block((found) => {
      f.ifRare(load(entry, LookupEntry.key).sub(resolved), () => {
        f.set(method, resolved);
        f.set(entry, Entry.select);
        f.branch(found);
      });
      f.set(method, load(entry, LookupEntry.value));
      f.set(entry, load(method, MethodRecord.entry));
    });
    invoke(method, entry);
  }

  /** The answer for a constant supertype is nearly always in the first place that it could be. */
  private emitSubtypeTest(node: Node, symbol: SymbolIndex): void {
    const { f, values } = this;
    const [type, entry] = this.scratch;
    const supertype = f.relocated(Relocation.address, symbol);
    f.set(type, values.expression(node.inputs[0]));
    f.set(entry, firstLookupEntry(type, f.relocated(Relocation.lookupHash, symbol)));
    f.push(load(entry, LookupEntry.value));
    values.keep(node);
    f.ifRare(load(entry, LookupEntry.key).sub(supertype), () => {
      f.push(f.call(isSubtype, type, supertype));
      values.keep(node);
    });
  }

  private emitShortcut(node: Node, shortcut: Shortcut): void {
    const { f, values } = this;
    f.block((done) => {
      f.block((giveUp) => {
        f.push(shortcut(f, giveUp, this.scratch, ...node.inputs.map((input) => values.expression(input))));
        values.keep(node);
        f.branch(done);
      });
      values.compute(node);
      values.keep(node);
    });
  }

  private get scratch(): [Local, Local] {
    return (this.scratchLocals ??= [this.f.local(), this.f.local()]);
  }

  /** Stores the values that are not in their spill slots after them. Returns the link that names the safepoint. */
  private saveFrame({ node, cause, spilled }: Exit): Value {
    const { f, fp, values } = this;
    const { schedule, locations } = values;
    const kept = schedule.keptBy(node);
    let end = locations.spillSlotsEnd;
    const offsets = kept.map((value) => {
      if (spilled.has(schedule.numberOf(value))) return locations.spillSlotOf(value);
      f.store(fp, end, values.expression(value));
      return (end += value.words * WORD) - value.words * WORD;
    });
    const safepoint = this.stackMaps.add(
      node,
      cause,
      end + FRAME_HEADER_BYTES,
      kept,
      (value) => offsets[kept.indexOf(value)],
    );
    return f.relocated(Relocation.link, safepoint);
  }
}
