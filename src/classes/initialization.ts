import { Access } from "../classfile/access-flags.js";
import { constantValueIndex } from "../classfile/attributes.js";
import { Tag } from "../classfile/constant-pool.js";
import { externalName } from "../classfile/descriptors.js";
import { JavaError } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import { ClassRecord } from "../memory/metadata-layout.js";
import { call } from "./calls.js";
import { ClassState, type JavaClass } from "./java-class.js";
import { link } from "./linking/linking.js";
import { type Handle, Thrown } from "./objects/handle.js";
import { writeValue } from "./objects/values.js";

/** The key of a failed initialisation among a class's failures. */
const INITIALIZATION = "<clinit>";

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
  let outcome: number = ClassState.erroneous;
  try {
    assignConstantValues(type);
    if (!type.isInterface) {
      if (type.superclass) yield* initialize(type.superclass);
      for (const each of type.interfaces) yield* initializeIfItHasDefaults(each);
    }
    const initializer = type.declaredMethod("<clinit>()V");
    if (initializer) yield* call(initializer);
    outcome = ClassState.initialized;
  } catch (error) {
    recordFailure(type, error);
    const isError = !(error instanceof Thrown) || error.throwable.isInstanceOf(type.area.bootClass("java/lang/Error"));
    throw isError ? error : new JavaError("java/lang/ExceptionInInitializerError", null, error.throwable);
  } finally {
    type.state = outcome;
    services.initializationEnded(type);
  }
}

/** Step 7: superinterfaces first, in the order of the `interfaces` array. */
function* initializeIfItHasDefaults(type: JavaClass): Routine {
  const declaresDefaults = (each: JavaClass): boolean =>
    each.methods.some((method) => !method.is(Access.abstract | Access.static));
  for (const each of type.interfaces)
    if (each.allInterfaces.size > 0 || !each.isInitialized) yield* initializeIfItHasDefaults(each);
  if (!type.isInitialized && declaresDefaults(type)) yield* initialize(type);
}

/** Step 6: the `ConstantValue` attributes (JVMS §4.7.2). */
function assignConstantValues(type: JavaClass): void {
  const { memory, objects } = type.area;
  const { pool } = type.file;
  for (const field of type.fields) {
    const index = field.isStatic ? constantValueIndex(type.file, field.info) : 0;
    if (index === 0) continue;
    const tag = pool.tag(index);
    if (tag === Tag.String) memory.setWord(field.offset, objects.intern(pool.string(index)).address);
    else if (tag === Tag.Long || tag === Tag.Double) writeValue(memory, field.offset, "J", pool.bits64(index));
    else if (field.descriptor === "Z") writeValue(memory, field.offset, "Z", pool.bits32(index) & 1);
    else writeValue(memory, field.offset, tag === Tag.Float ? "I" : field.descriptor, pool.bits32(index));
  }
}

function recordFailure(type: JavaClass, error: unknown): void {
  const thrown = error instanceof Thrown ? error.throwable : null;
  if (!thrown && !(error instanceof JavaError)) return;
  const className = thrown?.class.externalName ?? externalName((error as JavaError).className);
  const detail = thrown ? thrown.getObject("detailMessage").textOrNull : (error as JavaError).message;
  const message = `Exception ${className}${detail === null ? "" : `: ${detail}`} [in thread "${type.area.services.currentThreadName()}"]`;
  type.failures.set(INITIALIZATION, { className, message, causeSlot: type.arena.allocateRoot(thrown?.address) });
}

/** Step 5. As on HotSpot, the cause describes the first failure and has its stack trace. */
function* earlierFailure(type: JavaClass): Routine<JavaError> {
  const { area } = type;
  const failure = type.failures.get(INITIALIZATION);
  let cause: Handle | null = null;
  if (failure) {
    const causeClass = area.bootClass("java/lang/ExceptionInInitializerError");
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
