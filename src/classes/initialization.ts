import { constantValueIndex } from "../classfile/attributes.js";
import { Tag } from "../classfile/constant-pool.js";
import { JavaError } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import { ClassRecord, ClassTrait } from "../memory/metadata-layout.js";
import { call } from "./calls.js";
import { ClassState, type JavaClass } from "./java-class.js";
import { link } from "./linking/linking.js";
import { describeException, isJavaException, type JavaException } from "./objects/exceptions.js";
import { type Handle, Thrown } from "./objects/handle.js";
import { writeValue } from "./objects/values.js";

/** The key of a failed initialisation among a class's failures. */
export const INITIALIZATION = "<clinit>";

/** Steps 3 and 4: whether the current thread may go on at once. */
export function isUsable(type: JavaClass): boolean {
  const { state } = type;
  if (state !== ClassState.initializing) return state === ClassState.initialized;
  return type.word(ClassRecord.initializingThread) === type.area.services.currentThreadId();
}

/** JVMS §5.5. Only one thread runs at a time and none is switched out between calls, so the lock `LC` is implicit. */
export function* initialize(type: JavaClass): Routine {
  if (type.isInitialized) return;
  const { services } = type.area;
  yield* link(type);
  while (type.state === ClassState.initializing) {
    if (type.word(ClassRecord.initializingThread) === services.currentThreadId()) return;
    yield* services.awaitInitialization(type);
  }
  if (type.isInitialized) return;
  if (type.state === ClassState.erroneous) throw yield* earlierFailure(type);

  type.state = ClassState.initializing;
  type.setWord(ClassRecord.initializingThread, services.currentThreadId());
  type.area.events.classReached?.(type, "initializing");
  let outcome: number = ClassState.erroneous;
  try {
    assignConstantValues(type);
    if (!type.isInterface) {
      if (type.superclass) yield* initialize(type.superclass);
      if (type.has(ClassTrait.defaultMethods)) yield* initializeInterfacesOf(type, new Set());
    }
    const initializer = type.declaredMethod("<clinit>", "()V");
    if (initializer) yield* call(initializer);
    outcome = ClassState.initialized;
  } catch (error) {
    if (isJavaException(error)) recordFailure(type, error);
    const isError = !(error instanceof Thrown) || error.throwable.isInstanceOf(type.area.bootClass("java/lang/Error"));
    throw isError ? error : new JavaError("java/lang/ExceptionInInitializerError", null, error.throwable);
  } finally {
    type.state = outcome;
    type.area.events.classReached?.(type, type.isInitialized ? "initialized" : "failed");
    services.initializationEnded(type);
  }
}

/** Step 7: the superinterfaces that declare default methods, each after its own, in the order of the `interfaces` array. */
function* initializeInterfacesOf(type: JavaClass, visited: Set<JavaClass>): Routine {
  for (const each of type.interfaces) {
    if (!each.has(ClassTrait.defaultMethods) || visited.has(each)) continue;
    yield* initializeInterfacesOf(each, visited.add(each));
    if (!each.isInitialized && each.declaresDefaultMethods) yield* initialize(each);
  }
}

/** Step 6: the `ConstantValue` attributes (JVMS §4.7.2). */
function assignConstantValues(type: JavaClass): void {
  const { memory, objects } = type.area;
  const { pool, fieldTable } = type.file;
  for (let position = 0; position < fieldTable.count; position++) {
    const index = constantValueIndex(type.file, position);
    if (index === 0) continue;
    const field = type.fieldAt(position);
    const tag = pool.tag(index);
    if (tag === Tag.String) memory.setWord(field.offset, objects.intern(pool.string(index)).address);
    else if (tag === Tag.Long || tag === Tag.Double) writeValue(memory, field.offset, "J", pool.bits64(index));
    else if (field.descriptor === "Z") writeValue(memory, field.offset, "Z", pool.bits32(index) & 1);
    else writeValue(memory, field.offset, tag === Tag.Float ? "I" : field.descriptor, pool.bits32(index));
  }
}

function recordFailure(type: JavaClass, error: JavaException): void {
  const { area, arena } = type;
  (type.failures ??= new Map()).set(INITIALIZATION, {
    className: "java/lang/ExceptionInInitializerError",
    message: `Exception ${describeException(area, error)} [in thread "${area.services.currentThreadName()}"]`,
    causeSlot: arena.allocateRoot(error instanceof Thrown ? error.throwable.address : 0),
  });
}

/** Step 5. As on HotSpot, the cause describes the first failure and has its stack trace. */
function* earlierFailure(type: JavaClass): Routine<JavaError> {
  const { area } = type;
  const failure = type.failures?.get(INITIALIZATION);
  let cause: Handle | null = null;
  if (failure) {
    const causeClass = area.bootClass(failure.className);
    yield* initialize(causeClass);
    cause = area.objects.newInstance(causeClass);
    yield* call(causeClass.method("<init>(Ljava/lang/String;)V"), cause, failure.message);
    const original = area.objects.handleAt(failure.causeSlot);
    if (!original.isNull) {
      cause.setObject("backtrace", original.getObject("backtrace"));
      cause.setInt("depth", original.getInt("depth"));
    }
  }
  return new JavaError("java/lang/NoClassDefFoundError", `Could not initialize class ${type.externalName}`, cause);
}
