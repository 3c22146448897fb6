import type { Mnemonic } from "../../classfile/opcodes.js";
import type { Value } from "../../wasm/value.js";
import { type Kind, narrow } from "../kinds.js";
import { Service } from "../linkage.js";
import { newArray2, newArray3 } from "../stubs/allocation.js";
import { enterMonitor, exitMonitor } from "../stubs/locking.js";
import { isNeitherNullNorSubtype } from "./arrays.js";
import { type InstructionBuilder, type Meaning, nonNull, type Place } from "./builder.js";

function instanceField(b: InstructionBuilder, kind: Kind, object: Value): Place {
  return { kind, region: "field", base: nonNull(b, object), index: b.resolved() };
}

/** A constant of the run-time constant pool is read in the same way. */
function classVariable(b: InstructionBuilder, kind: Kind): Place {
  return { kind, region: "field", base: b.resolved() };
}

export const getField =
  (kind: Kind): Meaning =>
  (b, object) =>
    b.load(instanceField(b, kind, object));
export const putField =
  (kind: Kind): Meaning =>
  (b, object, value) =>
    b.store(instanceField(b, kind, object), narrow(value, kind));
export const getStatic =
  (kind: Kind): Meaning =>
  (b) =>
    b.load(classVariable(b, kind));
export const putStatic =
  (kind: Kind): Meaning =>
  (b, value) =>
    b.store(classVariable(b, kind), narrow(value, kind));

export const newInstance: Meaning = (b) => b.allocate(b.resolved());

export const checkCast: Meaning = (b, object) => {
  b.slowIf(
    isNeitherNullNorSubtype(b, object, b.profiledClassOf(object), b.resolved()),
    Service.classCast,
    object,
    b.resolved(),
  );
  return object;
};

/** Both instructions let null pass without resolving their class, and so stay in this form until they meet an object. */
const testNull: Meaning = (b, object) => {
  b.unresolvedIf(object.ne(0));
  return b.null();
};

export const UNRESOLVED_TESTS: Partial<Record<Mnemonic, Meaning>> = {
  checkcast: testNull,
  instanceof(b, object) {
    testNull(b, object);
    return b.int(0);
  },
};

export const instanceOf: Meaning = (b, object) => b.isSubtype(b.profiledClassOf(object), b.resolved());

/** `multianewarray` with two or three dimensions. The runtime makes the others. */
export const newMultiArray =
  (dimensions: 2 | 3): Meaning =>
  (b, ...lengths) => {
    const array = b.call(dimensions === 2 ? newArray2 : newArray3, b.resolved(), ...lengths.slice(0, dimensions));
    b.slowIf(array.isZero(), Service.newArray, b.resolved(), b.int(dimensions));
    return array;
  };

export const MONITORS: Partial<Record<Mnemonic, Meaning>> = {
  monitorenter: (b, object) =>
    b.slowIf(b.call(enterMonitor, nonNull(b, object), b.int(0)).isZero(), Service.enterMonitor),
  monitorexit: (b, object) => b.slowIf(b.call(exitMonitor, nonNull(b, object)).isZero(), Service.exitMonitor),
};
