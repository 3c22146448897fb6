import { Access } from "../../classfile/access-flags.js";
import { HeapGlobals, LibraryGlobals, Registers } from "../../memory/globals.js";
import { ClassRecord, ClassTrait } from "../../memory/metadata-layout.js";
import { HASH_INCREMENT, HASH_MULTIPLIER, Mark, ObjectHeader } from "../../memory/object-layout.js";
import { load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import { type Builder, classOf, fixedWord } from "../instructions/builder.js";
import { Kinds } from "../kinds.js";
import { helper } from "../stubs/helper.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";

/** An object's hash never changes once it is given, so this counts as pure. */
export const identityHash = helper("identityHash", "A>I", "pure", (f, object) => {
  f.returnIf(object.isZero(), 0);
  const mark = load(object, ObjectHeader.mark);
  f.while(mark.ushr(Mark.hashShift).isZero(), () => {
    const seed = f.let(load(HeapGlobals.hashSeed).mul(HASH_MULTIPLIER).add(HASH_INCREMENT));
    f.store(HeapGlobals.hashSeed, 0, seed);
    f.store(object, ObjectHeader.mark, mark.or(seed.and(-1 << Mark.hashShift)));
  });
  f.return(mark.ushr(Mark.hashShift));
});

/** A field of the library whose offset is in one of the globals. */
function fieldAt(b: Builder, object: Value, offsetGlobal: number): { base: Value; index: Value } {
  return { base: object, index: fixedWord(b, b.int(0), offsetGlobal) };
}

/** The class record of a `Class` object. */
export function mirrored(b: Builder, mirror: Value): Value {
  return b.load({ kind: Kinds.I, region: "fixed", ...fieldAt(b, mirror, LibraryGlobals.mirrorClassOffset) });
}

export function mirrorOf(b: Builder, type: Value): Value {
  return b.load({ kind: Kinds.A, region: "fixed", base: fixedWord(b, type, ClassRecord.mirrorSlot) });
}

const hasBits =
  (offset: number, bits: number): IntrinsicMeaning =>
  (b, mirror) =>
    fixedWord(b, mirrored(b, mirror), offset).and(bits).ne(0);

const refersTo: IntrinsicMeaning = (b, reference, object) =>
  b.load({ kind: Kinds.A, region: "anywhere", ...fieldAt(b, reference, LibraryGlobals.referentOffset) }).eq(object);

const clear: IntrinsicMeaning = (b, reference) =>
  b.store({ kind: Kinds.A, region: "anywhere", ...fieldAt(b, reference, LibraryGlobals.referentOffset) }, b.null());

const register =
  (global: number): IntrinsicMeaning =>
  (b) =>
    b.load({ kind: Kinds.A, region: "anywhere", base: b.int(global) });

/** No agent can be attached, so there is nobody to tell. */
const notifyJvmti: IntrinsicMeaning = () => undefined;

export const OBJECT_INTRINSICS = [
  ...intrinsicsOf("java/lang/Object", {
    "<init>()V": (b, object) =>
      deferIf(b, fixedWord(b, classOf(b, object), ClassRecord.traits).and(ClassTrait.finalizable)),
    "getClass()Ljava/lang/Class;": (b, object) => mirrorOf(b, classOf(b, object)),
    "hashCode()I": (b, object) => b.call(identityHash, object),
  }),
  ...intrinsicsOf("java/lang/System", {
    "static identityHashCode(Ljava/lang/Object;)I": (b, object) => b.call(identityHash, object),
  }),
  ...intrinsicsOf("java/lang/Class", {
    "isInstance(Ljava/lang/Object;)Z": (b, mirror, object) => b.isSubtype(classOf(b, object), mirrored(b, mirror)),
    "isArray()Z": hasBits(ClassRecord.component, -1),
    "isPrimitive()Z": hasBits(ClassRecord.traits, ClassTrait.primitive),
    "isHidden()Z": hasBits(ClassRecord.traits, ClassTrait.hidden),
    "isInterface()Z": hasBits(ClassRecord.accessFlags, Access.interface),
  }),
  ...intrinsicsOf("java/lang/invoke/MethodHandleImpl", {
    /** Lets method handles skip the counting that would specialise them, which compiled code has no need of. */
    "static isCompileConstant(Ljava/lang/Object;)Z": (b, object) => b.int(Number(b.isKnown(object))),
  }),
  ...intrinsicsOf("java/lang/Thread", {
    "static currentThread()Ljava/lang/Thread;": register(Registers.currentThread),
    "static currentCarrierThread()Ljava/lang/Thread;": register(Registers.currentCarrier),
    "static scopedValueCache()[Ljava/lang/Object;": register(Registers.scopedValueCache),
    "static ensureMaterializedForStackWalk(Ljava/lang/Object;)V": (b, object) => b.keepAlive(object),
    /** What the thread waits for cannot happen while it runs, so its slice ends. */
    "static onSpinWait()V": (b) =>
      b.store({ kind: Kinds.I, region: "anywhere", base: b.int(Registers.ticks) }, b.int(0)),
  }),
  ...intrinsicsOf("java/lang/VirtualThread", {
    "notifyJvmtiStart()V": notifyJvmti,
    "notifyJvmtiEnd()V": notifyJvmti,
    "notifyJvmtiMount(Z)V": notifyJvmti,
    "notifyJvmtiUnmount(Z)V": notifyJvmti,
    "notifyJvmtiHideFrames(Z)V": notifyJvmti,
    "static notifyJvmtiDisableSuspend(Z)V": notifyJvmti,
  }),
  ...intrinsicsOf("java/lang/ref/Reference", {
    "refersTo0(Ljava/lang/Object;)Z": refersTo,
    "clear0()V": clear,
    "static reachabilityFence(Ljava/lang/Object;)V": (b, object) => b.keepAlive(object),
  }),
  ...intrinsicsOf("java/lang/ref/PhantomReference", { "refersTo0(Ljava/lang/Object;)Z": refersTo, "clear0()V": clear }),
];
