import type { JavaClass } from "../../../classes/java-class.js";
import { commonSelection } from "../../../classes/linking/selection.js";
import type { Method } from "../../../classes/method.js";
import { Access } from "../../../classfile/access-flags.js";
import { Globals, UNWINDING } from "../../../memory/globals.js";
import { ClassRecord, Dispatch, MemberRecord, MethodRecord, MethodTrait } from "../../../memory/metadata-layout.js";
import { LockEntry } from "../../../memory/object-layout.js";
import { ValueType } from "../../../wasm/operators.js";
import { classOf, fixedWord, nonNull } from "../../instructions/builder.js";
import type { Instruction } from "../../instructions/instruction-set.js";
import { SiteWord } from "../../instructions/site-words.js";
import { INTRINSICS, intrinsicIndexOf } from "../../intrinsics/intrinsics.js";
import { Kinds, slotKindOf } from "../../kinds.js";
import { enterMonitor } from "../../stubs/locking.js";
import type { CallDetail, FrameState, Node } from "../ir/node.js";
import type { Path, Slots } from "./graph-builder.js";
import { shouldInline } from "./inlining-policy.js";
import type { JavaBuilder } from "./java-builder.js";
import { MethodParser, type ParsedMethod, setPending } from "./method-parser.js";
import { classesSeen, siteWord } from "./profile.js";

/** What the JIT remembers of methods. */
export interface MethodLibrary {
  /** Null if it cannot be compiled. */
  parsed(method: Method): ParsedMethod | null;
  compiledSize(method: Method): number;
}

/** One invoke instruction: finds the method that it calls if it can, then inlines or calls it. */
export class Invocation {
  private readonly b: JavaBuilder;
  /** The paths on which the call has returned, each with the result as its only slot. */
  private readonly returns: Path[] = [];
  private popped = 0;
  private state: FrameState | null = null;

  constructor(
    private readonly site: MethodParser,
    private readonly library: MethodLibrary,
  ) {
    this.b = site.b;
  }

  parse({ name }: Instruction): void {
    const { b, site } = this;
    const word = (offset: number): number => siteWord(site.method, site.bci, offset);
    const resolved = b.area.methodAt(word(SiteWord.resolved));
    const appendixSlot = name === "invoke_handle" || name === "invoke_dynamic" ? word(SiteWord.appendixSlot) : 0;
    this.popped = resolved.argumentSlots - (appendixSlot === 0 ? 0 : 1);
    const args = site.slots.slice(site.slots.length - this.popped);
    if (appendixSlot !== 0) args.push(b.objectAt(appendixSlot, site.method.holder.arena));

    const required = name === "invoke_exact" ? word(SiteWord.receiverType) : 0;
    if (required !== 0) b.slowIf(b.isSubtype(classOf(b, nonNull(b, args[0]!)), b.int(required)).isZero());

    if (name === "invoke_static" || name === "invoke_dynamic") this.exact(resolved, args);
    else if (name === "invoke_exact" || name === "invoke_handle") this.exactOnReceiver(resolved, args);
    else {
      const named = name === "invoke_interface" ? b.area.classAt(word(SiteWord.interface)) : resolved.holder;
      this.virtual(resolved, named, args, classesSeen(site.method, site.bci));
    }
    if (this.returns.length > 0) site.complete(this.popped, b.resume(this.returns)[0]);
  }

  /** The caller's frames while the callee runs. */
  private get during(): FrameState {
    return (this.state ??= this.site.stateWithout(this.popped));
  }

  /** Tries in turn: the receiver's exact class, the class hierarchy, the profile. */
  private virtual(resolved: Method, named: JavaClass, args: Slots, seen: readonly JavaClass[]): void {
    const { b } = this;
    const receiver = args[0]!;
    const exactClass = b.exactClassOf(receiver);
    const known = exactClass && trySelect(exactClass, named, resolved);
    if (known) return this.exactOnReceiver(known, args);
    const offset = resolved.word(MethodRecord.vtableOffset);
    if (
      !named.isInterface &&
      offset !== Dispatch.lookup &&
      !resolved.isAbstract &&
      !resolved.has(MethodTrait.overridden)
    ) {
      b.assumptions.add(resolved);
      return this.exactOnReceiver(resolved, args);
    }

    const cases = exactClass ? [] : seen.map((type) => ({ type, target: trySelect(type, named, resolved) }));
    for (const [index, { type, target }] of cases.entries()) {
      if (!target) break;
      const matches = classOf(b, receiver).eq(b.classConstant(type)) as Node;
      if (index === cases.length - 1 && !b.isCautious) {
        b.guard(matches.isZero() as Node, "class");
        return this.exact(target, args);
      }
      const [matched, rest] = b.branch(matches, index === cases.length - 1 ? 0.9 : 0.5, []);
      if (matched) {
        b.resume([matched]);
        this.exact(target, args);
      }
      if (!rest) return;
      b.resume([rest]);
    }

    nonNull(b, receiver);
    const isCheckedBySelection = named === resolved.holder && offset === Dispatch.lookup;
    if (named.isInterface && !isCheckedBySelection)
      b.slowIf(b.isSubtype(classOf(b, receiver), b.int(named.address)).isZero());
    if (named.isInterface && offset >= 0) {
      const selected = fixedWord(b, fixedWord(b, classOf(b, receiver), ClassRecord.vtable), offset);
      b.slowIf(fixedWord(b, selected, MemberRecord.accessFlags).and(Access.public).isZero());
    }
    this.call(resolved, offset >= 0 ? "vtable" : "select", args);
  }

  private exactOnReceiver(target: Method, args: Slots): void {
    nonNull(this.b, args[0]!);
    this.exact(target, args);
  }

  private exact(target: Method, args: Slots): void {
    const { b, library } = this;
    b.dependOn(target.holder);
    if (target.index < 0) return this.methodHandleIntrinsic(target, args);
    const intrinsic = intrinsicIndexOf(target);
    if (intrinsic >= 0) {
      const result = INTRINSICS[intrinsic].meaning(b, ...args.filter((arg) => arg !== null));
      return this.returned(target.resultType === "V" ? null : (result as Node));
    }
    const parsed = shouldInline(this.site, target, library.compiledSize(target)) ? library.parsed(target) : null;
    if (parsed) this.inline(parsed, args);
    else this.call(target, "exact", args);
  }

  /** With a constant method handle or member name, the method behind it is known. */
  private methodHandleIntrinsic(intrinsic: Method, args: Slots): void {
    const { area } = this.b;
    const follow = (object: number, offsetGlobal: number): number =>
      area.memory.word(object + area.memory.word(offsetGlobal));
    const isInvokeBasic = intrinsic.name === "invokeBasic";
    const constant = args[isInvokeBasic ? 0 : args.length - 1]!;
    const expected = area.bootClass(isInvokeBasic ? "java/lang/invoke/MethodHandle" : "java/lang/invoke/MemberName");
    if (constant.kind !== "object" || !area.classOfObject(constant.number).isSubclassOf(expected))
      return this.call(intrinsic, "exact", args);
    const member = isInvokeBasic
      ? follow(follow(constant.number, Globals.handleFormOffset), Globals.formEntryOffset)
      : constant.number;
    if (member === 0) return this.call(intrinsic, "exact", args);

    const target = area.methodAt(follow(member, Globals.memberTargetOffset));
    const passed = isInvokeBasic ? args : args.slice(0, -1);
    if (target.argumentSlots !== passed.length) this.call(intrinsic, "exact", args);
    else if (isInvokeBasic || intrinsic.name === "linkToStatic") this.exact(target, passed);
    else if (intrinsic.name === "linkToSpecial") this.exactOnReceiver(target, passed);
    else this.virtual(target, target.holder, passed, []);
  }

  private inline(parsed: ParsedMethod, args: Slots): void {
    const { b, site, library } = this;
    const { method } = parsed;
    if (method.has(MethodTrait.synchronized)) {
      const object = method.isStatic ? b.objectAt(method.holder.word(ClassRecord.mirrorSlot), null) : args[0]!;
      b.slowIf(b.call(enterMonitor, object, b.int(LockEntry.byMethod)).isZero());
      b.settleEffects();
    }
    b.inlined.push({ method, depth: site.depth + 1 });
    const callee = new MethodParser(b, parsed, { parser: site, state: this.during }, (parser, instruction) =>
      new Invocation(parser, library).parse(instruction),
    );
    callee.parse([...args, ...new Array<null>(method.code.maxLocals - args.length).fill(null)]);
    site.moveTo(site.bci);
    this.returns.push(...callee.returns);
    if (callee.throws.length > 0) site.dispatchException(b.resume(callee.throws)[0]!);
  }

  private call(target: Method, dispatch: CallDetail["dispatch"], args: Slots): void {
    const { b, site } = this;
    const kind = target.resultType === "V" ? null : slotKindOf(target.resultType);
    const node = b.append(
      "call",
      kind?.type ?? ValueType.none,
      args.filter((arg) => arg !== null).map((arg) => b.known(arg)),
    );
    const isExpected = site.method.has(MethodTrait.sawException) || b.isCautious;
    const onException = !site.catchesExceptions ? "return" : isExpected ? "continue" : "deoptimize";
    node.detail = { target, dispatch, onException };
    node.isReference = kind?.isReference ?? false;
    node.state = this.during;
    b.memory = b.state = null;
    if (onException === "continue") this.catchPending();
    this.returned(kind && node);
  }

  private catchPending(): void {
    const { b } = this;
    const pending = b.load({ kind: Kinds.A, region: "anywhere", base: b.int(Globals.pending) });
    const [abrupt, normal] = b.branch(pending, 0.05, []);
    b.resume([abrupt!]);
    const [unwinding, thrown] = b.branch(pending.eq(UNWINDING) as Node, 0.01, []);
    b.resume([unwinding!]);
    b.return(null);
    b.resume([thrown!]);
    setPending(b, b.int(0));
    this.site.dispatchException(pending);
    b.resume([normal!]);
  }

  private returned(result: Node | null): void {
    this.b.settleEffects();
    this.returns.push(this.b.suspend([result]));
  }
}

/** Null if the call would throw, which is left to the general path. */
function trySelect(receiver: JavaClass, named: JavaClass, resolved: Method): Method | null {
  if (receiver.word(ClassRecord.vtable) === 0 || !receiver.isSubtypeOf(named)) return null;
  return commonSelection(receiver, resolved);
}
