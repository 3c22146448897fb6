import { ReferenceKind, Tag } from "../../classfile/constant-pool.js";
import { isReferenceType, parseMethodDescriptor } from "../../classfile/descriptors.js";
import { JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { CallSiteRecord, ClassRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { CallArgument } from "../calls.js";
import type { JavaClass } from "../java-class.js";
import { loadType } from "../loading/loading.js";
import { describeMethod, type Method } from "../method.js";
import { type Handle, Thrown } from "../objects/handle.js";
import { box, readExact, type Value, writeSlot } from "../objects/values.js";
import { callStatic } from "../static-calls.js";
import {
  checkClassAccess,
  rememberingFailure,
  resolveClass,
  resolvedEntry,
  resolveOnce,
  setResolvedEntry,
} from "./class-resolution.js";
import { linkField, linkMethod } from "./member-use.js";
import { isSignaturePolymorphic } from "./signature-polymorphism.js";

/** The library's side of linking: methods of `MethodHandleNatives`, none of them overloaded. */
const Upcall = {
  methodType: "findMethodHandleType",
  methodHandle: "linkMethodHandleConstant",
  constant: "linkDynamicConstant",
  callSite: "linkCallSite",
  method: "linkMethod",
} as const;
type Upcall = (typeof Upcall)[keyof typeof Upcall];

/** A dynamic constant that depends on itself ends in `StackOverflowError` (JVMS §5.4.3.6). */
const MAX_CONSTANT_NESTING = 256;

function upcallMethod({ area }: JavaClass, name: Upcall): Method {
  return area.bootClass("java/lang/invoke/MethodHandleNatives").methods.find((method) => method.name === name)!;
}

function* upcall(from: JavaClass, name: Upcall, ...args: CallArgument[]): Routine<Handle> {
  const { holder, signature } = upcallMethod(from, name);
  return (yield* callStatic(holder, signature, ...args)) as Handle;
}

/** Resolves a loadable constant (JVMS §5.1) and returns the address that holds its value from then on. */
export function* resolveConstant(from: JavaClass, index: number, nesting = 0): Routine<number> {
  const tag = from.file.pool.tag(index);
  if (tag === Tag.Class) return (yield* resolveClass(from, index)).word(ClassRecord.mirrorSlot);
  if (tag === Tag.MethodType || tag === Tag.MethodHandle || tag === Tag.Dynamic)
    return yield* resolveOnce(from, index, computeConstant(from, index, nesting));
  return resolveLiteral(from, index);
}

/** The same for a number or a string. */
export function resolveLiteral(from: JavaClass, index: number): number {
  if (resolvedEntry(from, index) === 0) setResolvedEntry(from, index, storeLiteral(from, index));
  return resolvedEntry(from, index);
}

/** Floating-point numbers are copied as bits, which keeps a NaN's payload. */
function storeLiteral(from: JavaClass, index: number): number {
  const { pool } = from.file;
  const tag = pool.tag(index);
  if (tag === Tag.String) return from.arena.allocateRoot(from.area.objects.intern(pool.string(index)).address);
  if (tag === Tag.Long || tag === Tag.Double) return storePrimitive(from, "J", pool.bits64(index));
  return storePrimitive(from, "I", pool.bits32(index));
}

function storePrimitive({ area, arena }: JavaClass, type: string, value: Value): number {
  const address = arena.allocate(2 * WORD);
  writeSlot(area.memory, address, type, value);
  return address;
}

function* computeConstant(from: JavaClass, index: number, nesting: number): Routine<number> {
  const { arena, file } = from;
  const tag = file.pool.tag(index);
  if (tag === Tag.MethodType)
    return arena.allocateRoot((yield* resolveMethodType(from, file.pool.methodType(index))).address);
  if (tag === Tag.MethodHandle) return arena.allocateRoot((yield* resolveMethodHandle(from, index)).address);
  const { descriptor } = file.pool.dynamic(index);
  const value = yield* bootstrap(from, index, nesting);
  return isReferenceType(descriptor)
    ? arena.allocateRoot(value.address)
    : storePrimitive(from, descriptor, readExact(from.area, value.slotOf("value"), descriptor));
}

/** A loadable constant as an object: primitives are boxed. */
function* constantObject(from: JavaClass, index: number, nesting = 0): Routine<Handle> {
  const type = from.file.pool.constantType(index);
  const value = readExact(from.area, yield* resolveConstant(from, index, nesting), type);
  return typeof value === "object" ? value : box(from.area, type, value);
}

function* accessibleType(from: JavaClass, descriptor: string): Routine<Handle> {
  const type = yield* loadType(from, descriptor);
  checkClassAccess(from, type);
  return type.mirror;
}

/** JVMS §5.4.3.5. */
function* resolveMethodType(from: JavaClass, descriptor: string): Routine<Handle> {
  const { parameters, result } = parseMethodDescriptor(descriptor);
  const mirrors = [];
  for (const parameter of parameters) mirrors.push(yield* accessibleType(from, parameter));
  const resultMirror = yield* accessibleType(from, result);
  return yield* upcall(from, Upcall.methodType, resultMirror, from.area.objects.arrayOf("java/lang/Class", mirrors));
}

function* resolveMethodHandle(from: JavaClass, index: number): Routine<Handle> {
  const { pool } = from.file;
  const { kind, referenceIndex } = pool.methodHandle(index);
  const { classIndex, name, descriptor } = pool.member(referenceIndex);
  const holder = yield* resolveClass(from, classIndex);
  const isField = pool.tag(referenceIndex) === Tag.Fieldref;
  if (!isField && holder.isInterface !== (pool.tag(referenceIndex) === Tag.InterfaceMethodref)) {
    const [found, wanted] = holder.isInterface ? ["", "Interface"] : ["Interface", ""];
    throw javaLang(
      "IncompatibleClassChangeError",
      `Inconsistent constant pool data in classfile for class ${holder.name}. Method '${describeMethod(null, name, descriptor)}' ` +
        `at index ${index} is CONSTANT_${found}MethodRef and should be CONSTANT_${wanted}MethodRef`,
    );
  }
  // The member comes before its type. The library would find the same faults, but would report some as other errors.
  if (isField) yield* linkField(from, holder, name, descriptor);
  else if (!isSignaturePolymorphic(holder, name)) yield* linkMethod(from, holder, name, descriptor, kind);
  const type = yield* isField ? accessibleType(from, descriptor) : resolveMethodType(from, descriptor);
  return yield* upcall(
    from,
    Upcall.methodHandle,
    from.mirror,
    kind,
    holder.mirror,
    from.area.objects.intern(name),
    type,
  );
}

/** JVMS §5.4.3.6: the bootstrap method, name, type and static arguments, as the library wants them. */
function* bootstrapSpecifier(from: JavaClass, index: number, nesting: number): Routine<CallArgument[]> {
  if (nesting > MAX_CONSTANT_NESTING) throw javaLang("StackOverflowError");
  const { objects } = from.area;
  const { bootstrapIndex, name, descriptor } = from.file.pool.dynamic(index);
  const { methodHandleIndex, argumentIndices } = from.bootstrapMethods[bootstrapIndex];
  const bootstrapMethod = yield* constantObject(from, methodHandleIndex);
  const type = yield* descriptor.startsWith("(")
    ? resolveMethodType(from, descriptor)
    : accessibleType(from, descriptor);
  const args = [];
  for (const each of argumentIndices) args.push(yield* constantObject(from, each, nesting + 1));
  const staticArguments = args.length === 0 ? null : objects.arrayOf("java/lang/Object", args);
  // Java 17 also wants the entry's index.
  const entry = upcallMethod(from, Upcall.callSite).parameterTypes[1] === "I" ? [index] : [];
  return [from.mirror, ...entry, bootstrapMethod, objects.intern(name), type, staticArguments];
}

/** Runs an entry's bootstrap method. Any exception that is no `Error` becomes a `BootstrapMethodError`. */
function* bootstrap(from: JavaClass, index: number, nesting: number, appendix?: Handle): Routine<Handle> {
  try {
    const specifier = yield* bootstrapSpecifier(from, index, nesting);
    return yield* appendix
      ? upcall(from, Upcall.callSite, ...specifier, appendix)
      : upcall(from, Upcall.constant, ...specifier);
  } catch (error) {
    if (!(error instanceof Thrown) || error.throwable.isInstanceOf(from.area.bootClass("java/lang/Error"))) throw error;
    throw new JavaError("java/lang/BootstrapMethodError", null, error.throwable);
  }
}

/** Links one `invokedynamic` instruction, which `site` tells from the others, and returns its `CallSiteRecord`. */
export function resolveCallSite(from: JavaClass, index: number, site: string): Routine<number> {
  return rememberingFailure(from, site, linkCallSite(from, index));
}

function* linkCallSite(from: JavaClass, index: number): Routine<number> {
  const appendix = from.area.objects.arrayOf("java/lang/Object", [null]);
  return callSiteRecord(from, yield* bootstrap(from, index, 0, appendix), appendix);
}

/** Links a call of a signature-polymorphic method (JVMS §6.5 invokevirtual) and returns its `CallSiteRecord`. */
export function resolvePolymorphicCall(from: JavaClass, index: number, holder: JavaClass): Routine<number> {
  return resolveOnce(from, index, linkPolymorphicCall(from, index, holder));
}

function* linkPolymorphicCall(from: JavaClass, index: number, holder: JavaClass): Routine<number> {
  const { name, descriptor } = from.file.pool.member(index);
  const { objects } = from.area;
  const type = yield* resolveMethodType(from, descriptor);
  const appendix = objects.arrayOf("java/lang/Object", [null]);
  const args = [from.mirror, ReferenceKind.invokeVirtual, holder.mirror, objects.intern(name), type, appendix];
  return callSiteRecord(from, yield* upcall(from, Upcall.method, ...args), appendix);
}

/** The library answers with the `MemberName` to call, and leaves the call's extra argument in `appendix[0]`. */
function callSiteRecord({ area, arena }: JavaClass, member: Handle, appendix: Handle): number {
  const record = arena.allocate(CallSiteRecord.end);
  // The member keeps its class, usually a hidden one, from being unloaded.
  arena.allocateRoot(member.address);
  area.memory.setWord(record + CallSiteRecord.method, member.getInt("vmTarget"));
  area.memory.setWord(record + CallSiteRecord.appendixSlot, arena.allocateRoot(appendix.getElement(0).address));
  return record;
}
