import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { Access } from "../../../classfile/access-flags.js";
import { Op } from "../../../classfile/opcodes.js";
import { Registers, UNWINDING } from "../../../memory/globals.js";
import { ClassRecord, Dispatch, MemberRecord } from "../../../memory/metadata-layout.js";
import { LockEntry } from "../../../memory/object-layout.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { classOf, fixedWord, nonNull } from "../../instructions/builder.js";
import type { InvocationKind } from "../../instructions/instruction-set.js";
import type { Intrinsic } from "../../intrinsics/intrinsic.js";
import { INTRINSICS, intrinsicIndexOf } from "../../intrinsics/intrinsics.js";
import { mirrorOf } from "../../intrinsics/objects.js";
import { isVectorOperation, vectorOperation } from "../../intrinsics/vector-api/vector-support.js";
import { Kinds, slotKindOf } from "../../kinds.js";
import { enterMonitor } from "../../stubs/locking.js";
import type { FrameState } from "../ir/frame-state.js";
import type { Path, Slots } from "../ir/graph-builder.js";
import { filtered, mapped } from "../ir/lists.js";
import type { Call, Node } from "../ir/node.js";
import { sawException } from "../vm-interface/profile.js";
import { methodBehind, soleTarget } from "./devirtualization.js";
import { shouldInline } from "./inlining-policy.js";
import type { JavaBuilder } from "./java-builder.js";
import { type MethodLibrary, MethodParser, type ParsedMethod, setPending } from "./method-parser.js";
import { likelyReceivers } from "./receivers.js";

/** One invoke instruction: finds the method that it calls if it can, then inlines or calls it. */
export class Invocation {
  private readonly b: JavaBuilder;
  /** The paths on which the call has returned, each with the result as its only slot. */
  private readonly returns: Path[] = [];
  private popped = 0;
  private state: FrameState | null = null;

  constructor(
    private readonly frame: MethodParser,
    private readonly library: MethodLibrary,
  ) {
    this.b = frame.b;
  }

  parse(kind: InvocationKind): void {
    const { b, frame } = this;
    const { method, bci, slots } = frame;
    const resolved = frame.operand as Method;
    const appendix = kind === "handle" || kind === "dynamic" ? b.vm.ask("appendix", method, bci) : 0;
    this.popped = resolved.argumentSlots - (appendix ? 1 : 0);
    const args = slots.slice(slots.length - this.popped);
    if (appendix) args.push(b.nodeOf(appendix));
    frame.operand = null;

    // The verifier lets any object pass for an interface, as it must not for the receiver of an `invokespecial`.
    if (
      kind === "exact" &&
      method.holder.isInterface &&
      method.code.bytecode[frame.bci] === Op.invokespecial &&
      resolved.name !== "<init>"
    )
      b.slowIf(b.isSubtype(classOf(b, nonNull(b, args[0]!)), b.nodeOf(b.vm.ask("holder", method))).isZero());

    if (kind === "static" || kind === "dynamic") this.exact(resolved, args);
    else if (kind === "exact" || kind === "handle") this.exactOnReceiver(resolved, args);
    else this.virtual(resolved, kind === "interface" ? b.vm.ask("namedInterface", method, bci) : null, args, true);
    if (this.returns.length > 0) frame.completeCall(this.popped, this.returns);
  }

  /** The caller's frames while the callee runs. */
  private get during(): FrameState {
    return (this.state ??= this.frame.stateWithout(this.popped));
  }

  /** Tries what is known of the receiver's type, then the profile. `named` is an interface that the receiver must implement. */
  private virtual(resolved: Method, named: JavaClass | null, args: Slots, isProfiled: boolean): void {
    const { b, frame } = this;
    const receiver = args[0]!;
    const sole = soleTarget(b, resolved, named, receiver);
    if (sole) return this.exactOnReceiver(sole, args);

    const offset = b.vm.ask("vtableOffset", resolved);
    const { cases, isComplete } = likelyReceivers(frame, this.library, resolved, named, isProfiled);
    let left = 1;
    for (const [index, { test, type, target, share }] of cases.entries()) {
      const matches = (
        test === "vtable"
          ? vtableEntry(b, receiver, offset).eq(b.nodeOf(target))
          : test === "class"
            ? classOf(b, receiver).eq(b.nodeOf(type))
            : b.isSubtype(classOf(b, nonNull(b, receiver)), b.nodeOf(type))
      ) as Node;
      if (isComplete && index === cases.length - 1) {
        b.guard(matches.isZero() as Node, "class");
        return this.exact(target, args);
      }
      const [matched, rest] = b.branch(matches, Math.min(share / left, 0.98), []);
      left -= share;
      if (matched) {
        b.resume([matched]);
        this.exact(target, args);
      }
      if (!rest) return;
      b.resume([rest]);
    }

    nonNull(b, receiver);
    const isCheckedBySelection = offset === Dispatch.lookup && named === b.vm.ask("holder", resolved);
    if (named && !isCheckedBySelection) b.slowIf(b.isSubtype(classOf(b, receiver), b.nodeOf(named)).isZero());
    // One of `Object`'s methods, which a class file may have overridden with less access.
    if (named && offset >= 0)
      b.slowIf(
        fixedWord(b, vtableEntry(b, receiver, offset), MemberRecord.accessFlags)
          .and(Access.public)
          .isZero(),
      );
    if (offset === Dispatch.direct) this.exact(resolved, args);
    else this.call(resolved, offset === Dispatch.lookup ? "lookup" : offset, args);
  }

  private exactOnReceiver(target: Method, args: Slots): void {
    nonNull(this.b, args[0]!);
    this.exact(target, args);
  }

  private exact(target: Method, args: Slots): void {
    const { b, library } = this;
    if (target.isIntrinsic) return this.methodHandleIntrinsic(target, args);
    const intrinsic = intrinsicIndexOf(target);
    if (intrinsic >= 0) return this.intrinsic(INTRINSICS[intrinsic], target, args);
    const known = this.knownResult(target, args);
    if (known !== null) return this.returned(target, known ?? null);
    const parsed = shouldInline(this.frame, target, library.compiledSize(target), b.frequency)
      ? library.parsed(target)
      : null;
    if (parsed) this.inline(parsed, args);
    else this.call(target, "exact", args);
  }

  private intrinsic({ meaning, needs }: Intrinsic, target: Method, args: Slots): void {
    const { b } = this;
    const values = args.filter((arg) => arg !== null);
    const [applies, doesNot] = needs.condition ? b.branch(needs.condition(b, ...values) as Node, 0.5, []) : [];
    if (doesNot) {
      const parsed = this.library.parsed(target);
      b.resume([doesNot]);
      if (parsed) this.inline(parsed, args);
      else this.call(target, "exact", args);
    }
    if (applies === null) return;
    if (applies) b.resume([applies]);
    const result = meaning(b, ...values);
    this.returned(target, target.resultType === "V" ? null : (result as Node));
  }

  /** For the methods whose work the compiler can sometimes do better. Null if it cannot, and undefined for no result. */
  private knownResult(target: Method, args: Slots): Node | null | undefined {
    const { b, frame } = this;
    if (isVectorOperation(target))
      return vectorOperation(
        b.vectors,
        target,
        args.filter((arg) => arg !== null),
      ) as Node | null | undefined;
    const asksForCaller = target.name === "getCallerClass" && target.holder.name === "jdk/internal/reflect/Reflection";
    if (!asksForCaller || !target.holder.loader.isBootstrap || !frame.method.isCallerSensitive) return null;
    let caller = frame.caller?.parser;
    while (caller?.method.isCallPlumbing) caller = caller.caller?.parser;
    return caller ? (mirrorOf(b, b.nodeOf(b.vm.ask("holder", caller.method))) as Node) : null;
  }

  /** With a constant method handle or member name, the method behind it is known. */
  private methodHandleIntrinsic(intrinsic: Method, args: Slots): void {
    if (intrinsic.name === "linkToNative") return this.call(intrinsic, "exact", args);
    const isInvokeBasic = intrinsic.name === "invokeBasic";
    const target = methodBehind(this.b, args[isInvokeBasic ? 0 : args.length - 1]!, isInvokeBasic);
    const passed = isInvokeBasic ? args : args.slice(0, -1);
    if (target?.argumentSlots !== passed.length) this.call(intrinsic, "exact", args);
    else if (isInvokeBasic || intrinsic.name === "linkToStatic") this.exact(target, passed);
    else if (intrinsic.name === "linkToSpecial") this.exactOnReceiver(target, passed);
    else this.virtual(target, target.holder.isInterface ? this.b.vm.ask("holder", target) : null, passed, false);
  }

  private inline(parsed: ParsedMethod, args: Slots): void {
    const { b, frame } = this;
    const { method } = parsed;
    if (method.is(Access.synchronized)) {
      const object = method.isStatic ? mirrorOf(b, b.nodeOf(b.vm.ask("holder", method))) : args[0]!;
      b.slowIf(b.call(enterMonitor, object, b.int(LockEntry.byMethod)).isZero());
      b.settleEffects();
    }
    b.inlined.push(b.vm.symbolOf(method), frame.depth + 1);
    const callee = new MethodParser(b, parsed, { parser: frame, state: this.during }, frame.invoke);
    const locals = args.slice();
    while (locals.length < method.code.maxLocals) locals.push(null);
    callee.parse(locals);
    frame.moveTo(frame.bci);
    this.returns.push(...callee.returns);
    if (callee.throws.length > 0) frame.dispatchException(b.resume(callee.throws)[0]!);
  }

  private call(target: Method, dispatch: Call["dispatch"], args: Slots): void {
    const { b, frame } = this;
    const kind = target.resultType === "V" ? null : slotKindOf(target.resultType);
    const isExpected = sawException(frame.method) || !b.speculates;
    const onException = !frame.catchesExceptions ? "return" : isExpected ? "continue" : "deoptimize";
    b.mayEscape(args);
    const inputs = mapped(
      filtered(args, (arg) => arg !== null),
      (arg) => b.known(arg!),
    );
    const node = b.append("call", kind?.type ?? ValueType.none, inputs, {
      target: b.vm.symbolOf(target),
      dispatch,
      onException,
    });
    node.isReference = kind?.isReference ?? false;
    // Scalar replacement adds to a state, so no two calls share one.
    const { method, bci, slots, caller } = this.during;
    b.graph.states.push((node.state = { method, bci, slots, caller, virtuals: null, locks: null }));
    b.memory = b.state = null;
    if (onException === "continue") this.catchPending();
    this.returned(target, kind && node);
  }

  private catchPending(): void {
    const { b } = this;
    const pending = b.load({ kind: Kinds.A, region: "anywhere", base: b.int(Registers.pending) });
    const [abrupt, normal] = b.branch(pending, 0.05, []);
    b.resume([abrupt!]);
    const [unwinding, thrown] = b.branch(pending.eq(UNWINDING) as Node, 0.01, []);
    b.resume([unwinding!]);
    b.return(null);
    b.resume([thrown!]);
    setPending(b, b.int(0));
    this.frame.dispatchException(pending);
    b.resume([normal!]);
  }

  private returned(target: Method, result: Node | null): void {
    const { b } = this;
    if (result?.kind === "call" && result.isReference)
      b.bounds.note(result, { declaredIn: target, descriptor: target.resultType });
    b.settleEffects();
    this.returns.push(b.suspend([result]));
  }
}

function vtableEntry(b: JavaBuilder, receiver: Node, offset: number): Value {
  return fixedWord(b, fixedWord(b, classOf(b, nonNull(b, receiver)), ClassRecord.vtable), offset);
}
