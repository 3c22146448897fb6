import { JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { JavaClass } from "../java-class.js";
import { loadClass } from "../loading/loading.js";
import { classOfException, isJavaException, type JavaException, messageOf } from "../objects/exceptions.js";
import { classAccessProblem, describeLocations } from "./access-control.js";

/** What an entry of the run-time constant pool (JVMS §2.5.5) was resolved to: the address of a record or a value; 0 if nothing yet. */
export function resolvedEntry(from: JavaClass, index: number): number {
  return from.area.memory.word(from.word(ClassRecord.constantPool) + index * WORD);
}

export function setResolvedEntry(from: JavaClass, index: number, result: number): void {
  from.area.memory.setWord(from.word(ClassRecord.constantPool) + index * WORD, result);
}

/** Resolves an entry once (JVMS §5.4.3): the first outcome stands, whichever thread got it, be it a result or a `LinkageError`. */
export function* resolveOnce(from: JavaClass, index: number, resolution: Routine<number>): Routine<number> {
  if (resolvedEntry(from, index) !== 0) return resolvedEntry(from, index);
  try {
    const result = yield* rememberingFailure(from, index, resolution);
    if (resolvedEntry(from, index) === 0) setResolvedEntry(from, index, result);
  } catch (error) {
    if (resolvedEntry(from, index) === 0 || !asLinkageError(from, error)) throw error;
  }
  return resolvedEntry(from, index);
}

/** Once a resolution has failed with a `LinkageError`, every attempt with the same key does, those under way too. */
export function* rememberingFailure(
  from: JavaClass,
  key: number | string,
  resolution: Routine<number>,
): Routine<number> {
  let result = 0;
  try {
    if (!from.failures?.has(key)) result = yield* resolution;
  } catch (error) {
    const described = asLinkageError(from, error);
    if (!described) throw error;
    if (!from.failures?.has(key)) {
      const { className, message, cause } = described;
      // HotSpot repeats the cause for an entry of the constant pool, but not for a call site.
      const causeSlot = from.arena.allocateRoot(typeof key === "number" ? cause?.address : 0);
      (from.failures ??= new Map()).set(key, { className, message, causeSlot });
      throw error;
    }
  }
  const failure = from.failures?.get(key);
  if (!failure) return result;
  const cause = from.area.objects.handleAt(failure.causeSlot);
  throw new JavaError(failure.className, failure.message, cause.isNull ? null : cause);
}

/** Describes a caught exception if it is a `LinkageError`. */
function asLinkageError({ area }: JavaClass, error: unknown): JavaError | null {
  if (!isJavaException(error)) return null;
  let type = classOfException(area, error);
  if (!type.isSubclassOf(area.bootClass("java/lang/LinkageError"))) return null;
  if (error instanceof JavaError) return error;
  while (!type.loader.isBootstrap) type = type.superclass!;
  const cause = error.throwable.getObject("cause");
  const hasCause = !cause.isNull && cause.address !== error.throwable.address;
  return new JavaError(type.name, messageOf(error), hasCause ? cause : null);
}

/** JVMS §5.4.3.1. */
export function* resolveClass(from: JavaClass, index: number): Routine<JavaClass> {
  return (
    resolveLoadedClass(from, index) ?? from.area.classAt(yield* resolveOnce(from, index, loadAccessible(from, index)))
  );
}

/** The common case, which needs no routine: the class is loaded and accessible. Otherwise null. */
export function resolveLoadedClass(from: JavaClass, index: number): JavaClass | null {
  const address = resolvedEntry(from, index);
  if (address !== 0) return from.area.classAt(address);
  const { file, loader, failures } = from;
  const type = index === file.thisClass ? from : loader.classes.get(file.pool.className(index));
  if (!type || failures?.has(index) || classAccessProblem(from, type) !== null) return null;
  if (type !== from && from.area.packageAccess.isCheckedFor(loader)) return null;
  setResolvedEntry(from, index, type.address);
  return type;
}

function* loadAccessible(from: JavaClass, index: number): Routine<number> {
  const { area, loader, file } = from;
  const type = yield* loadClass(area, loader, file.pool.className(index));
  if (area.packageAccess.isCheckedFor(loader))
    yield* area.packageAccess.check(loader, type, from.mirror.getObject("protectionDomain"));
  checkClassAccess(from, type);
  return type.address;
}

export function checkClassAccess(from: JavaClass, target: JavaClass): void {
  const problem = classAccessProblem(from, target);
  if (problem === null) return;
  const type = target.elementType;
  const message = `failed to access class ${type.externalName} from class ${from.externalName} (${describeLocations(type, from)})`;
  throw javaLang("IllegalAccessError", problem || message);
}

/** Returns a failure instead of throwing it, unless it is a `VirtualMachineError`. */
export function* tryResolveClass(from: JavaClass, index: number): Routine<JavaClass | JavaException> {
  const { area } = from;
  try {
    return yield* resolveClass(from, index);
  } catch (error) {
    if (!isJavaException(error)) throw error;
    if (classOfException(area, error).isSubclassOf(area.bootClass("java/lang/VirtualMachineError"))) throw error;
    return error;
  }
}
