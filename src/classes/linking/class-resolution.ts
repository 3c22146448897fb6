import { nestHostIndex, nestMemberNames } from "../../classfile/attributes.js";
import { JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { JavaClass } from "../java-class.js";
import { loadClass } from "../loading/loading.js";
import { isJavaException, Thrown } from "../objects/handle.js";
import { classAccessProblem, describeLocations } from "./access-control.js";

/** What an entry of the run-time constant pool (JVMS §2.5.5) was resolved to: the address of a record or a value; 0 if nothing yet. */
export function resolvedEntry(from: JavaClass, index: number): number {
  return from.area.memory.word(from.word(ClassRecord.constantPool) + index * WORD);
}

/** Resolves an entry once (JVMS §5.4.3): the first result stands, whichever thread got it, and so does the first `LinkageError`. */
export function* resolveOnce(from: JavaClass, index: number, resolve: () => Routine<number>): Routine<number> {
  if (resolvedEntry(from, index) === 0) {
    const result = yield* rememberingFailure(from, index, resolve);
    if (resolvedEntry(from, index) === 0)
      from.area.memory.setWord(from.word(ClassRecord.constantPool) + index * WORD, result);
  }
  return resolvedEntry(from, index);
}

export function* rememberingFailure(
  from: JavaClass,
  key: number | string,
  resolve: () => Routine<number>,
): Routine<number> {
  const { area } = from;
  const failure = from.failures.get(key);
  if (failure) {
    const cause = area.objects.handleAt(failure.causeSlot);
    throw new JavaError(failure.className, failure.message, cause.isNull ? null : cause);
  }
  try {
    return yield* resolve();
  } catch (error) {
    const described = asLinkageError(from, error);
    if (described) {
      const { className, message, cause } = described;
      from.failures.set(key, { className, message, causeSlot: from.arena.allocateRoot(cause?.address) });
    }
    throw error;
  }
}

/** Describes a caught exception if it is a `LinkageError`. */
export function asLinkageError({ area }: JavaClass, error: unknown): JavaError | null {
  const linkageError = area.bootClass("java/lang/LinkageError");
  if (error instanceof JavaError) return area.bootClass(error.className).isSubclassOf(linkageError) ? error : null;
  if (!(error instanceof Thrown) || !error.throwable.isInstanceOf(linkageError)) return null;
  const { throwable } = error;
  let type = throwable.class;
  while (!type.loader.isBootstrap) type = type.superclass!;
  const cause = throwable.getObject("cause");
  const hasCause = !cause.isNull && cause.address !== throwable.address;
  return new JavaError(type.name, throwable.getObject("detailMessage").textOrNull, hasCause ? cause : null);
}

/** JVMS §5.4.3.1. */
export function* resolveClass(from: JavaClass, index: number): Routine<JavaClass> {
  const { area, file } = from;
  const address =
    resolvedEntry(from, index) ||
    (yield* resolveOnce(from, index, function* () {
      const name = file.pool.className(index);
      // A hidden class can be named only by its own constant pool.
      const type = name === file.name ? from : yield* loadClass(area, from.loader, name);
      checkClassAccess(from, type);
      return type.address;
    }));
  return area.classAt(address);
}

export function checkClassAccess(from: JavaClass, target: JavaClass): void {
  const problem = classAccessProblem(from, target);
  if (problem === null) return;
  const type = target.elementType;
  const message = `failed to access class ${type.externalName} from class ${from.externalName} (${describeLocations(type, from)})`;
  throw javaLang("IllegalAccessError", problem || message);
}

/** Null if resolution fails, unless it does so with a `VirtualMachineError`. */
export function* tryResolveClass(from: JavaClass, index: number): Routine<JavaClass | null> {
  const { area } = from;
  try {
    return yield* resolveClass(from, index);
  } catch (error) {
    if (!isJavaException(error)) throw error;
    const type = error instanceof Thrown ? error.throwable.class : area.bootClass(error.className);
    if (type.isSubclassOf(area.bootClass("java/lang/VirtualMachineError"))) throw error;
    return null;
  }
}

/** JVMS §5.4.4. A class whose claim to a nest fails is its own host. */
export function* nestHostOf(type: JavaClass): Routine<JavaClass> {
  const known = type.classAt(ClassRecord.nestHost);
  if (known) return known;
  const index = type.classFile ? nestHostIndex(type.file) : 0;
  const claimed = index === 0 ? null : yield* tryResolveClass(type, index);
  const isAccepted =
    claimed?.classFile && claimed.isInSamePackageAs(type) && nestMemberNames(claimed.file).includes(type.name);
  const host = isAccepted ? claimed : type;
  type.setWord(ClassRecord.nestHost, host.address);
  return host;
}
