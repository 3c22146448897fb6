// Which JavaScript values a Java type takes.
import type { JavaClass } from "../../classes/java-class.js";
import { primitiveTypeOf } from "../../classes/loading/array-classes.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import type { Handle } from "../../classes/objects/handle.js";
import { wrapperClass } from "../../classes/objects/values.js";
import { describeValue } from "../errors.js";
import { entriesOf, isPlainData } from "./data.js";
import { abstractMethodsOf, perClass } from "./members.js";
import { referenceOf } from "./references.js";

/** The contexts of JLS §5.3, and a last one for what JavaScript cannot spell: a `byte`, a `char`, a `float`, a collection. */
export const Context = { strict: 0, loose: 1, lenient: 2 } as const;

/** By the descriptor of the components. */
export const TYPED_ARRAYS = {
  B: Int8Array,
  C: Uint16Array,
  S: Int16Array,
  I: Int32Array,
  J: BigInt64Array,
  F: Float32Array,
  D: Float64Array,
} as const;

/** JLS §5.1.2. */
const WIDENINGS: Readonly<Partial<Record<string, string>>> = {
  B: "SIJFD",
  S: "IJFD",
  C: "IJFD",
  I: "JFD",
  J: "FD",
  F: "D",
};

/** A value with a static type of the caller's choice. */
export class Cast {
  constructor(
    /** The handle of its `Class`. */
    readonly mirror: object,
    /** A primitive's value, a handle or null. */
    readonly value: unknown,
  ) {}
}

export function isAssignable(from: JavaClass, to: JavaClass): boolean {
  if (!from.isPrimitive && !to.isPrimitive) return from.isSubtypeOf(to);
  return from === to || (to.isPrimitive && (WIDENINGS[from.descriptor]?.includes(to.descriptor) ?? false));
}

/** Whether a primitive type has this value. Only a number that goes to `float` may be rounded. */
function fits(descriptor: string | undefined, value: unknown): boolean {
  if (typeof value === "boolean") return descriptor === "Z";
  if (typeof value === "string") return descriptor === "C" && value.length === 1;
  if (typeof value !== "number" && typeof value !== "bigint") return false;
  if (descriptor === "F" || descriptor === "D") {
    const rounded = descriptor === "F" ? Math.fround(Number(value)) : Number(value);
    return typeof value === "number" || (Number.isFinite(rounded) && BigInt(rounded) === value);
  }
  const bits = { B: 8, S: 16, I: 32, J: 64 }[descriptor ?? ""];
  if (!bits || (typeof value === "number" && !Number.isSafeInteger(value))) return false;
  return BigInt.asIntN(bits, BigInt(value)) === BigInt(value);
}

/** An object's own method or its class's, but none that every JavaScript object has. */
export function hasMethod(target: object, name: string): boolean {
  const member = (target as Record<string, unknown>)[name];
  return typeof member === "function" && name !== "constructor" && member !== Reflect.get(Object.prototype, name);
}

/** The classes that a value may be copied to, the best first. */
function copyClassesOf(value: object): readonly string[] {
  if (Array.isArray(value)) return ["java/util/ArrayList"];
  if (value instanceof Set) return ["java/util/LinkedHashSet"];
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? [] : ["java/time/Instant", "java/util/Date"];
  if (value instanceof Promise) return ["java/util/concurrent/CompletableFuture"];
  return value instanceof Map || isPlainData(value) ? ["java/util/LinkedHashMap"] : [];
}

function partsOf(value: object): unknown[] {
  if (Array.isArray(value) || value instanceof Set) return [...(value as Iterable<unknown>)];
  return value instanceof Map || isPlainData(value) ? entriesOf(value).flat() : [];
}

export class Typing {
  /** The values whose parts are being looked at. */
  private readonly enclosing = new Set<object>();
  private readonly abstractMethods = perClass(abstractMethodsOf);

  /** For a primitive type or its wrapper: the primitive's descriptor. */
  readonly primitiveOf = perClass((type) =>
    type.isPrimitive ? type.descriptor : [..."ZBCSIJFD"].find((each) => wrapperClass(this.area, each) === type),
  );

  constructor(
    private readonly area: MethodArea,
    private readonly owner: object,
  ) {}

  /** The Java object of a handle or a type. */
  objectOf(value: unknown): Handle | undefined {
    const address = this.addressOf(value);
    return address === undefined ? undefined : this.area.objects.handle(address);
  }

  /** That object's class. It makes no `Handle`, so it may be asked between turns. */
  classOf(value: unknown): JavaClass | undefined {
    const address = this.addressOf(value);
    return address === undefined ? undefined : this.area.classOfObject(address);
  }

  addressOf(value: unknown): number | undefined {
    const reference = referenceOf(value);
    if (!reference) return undefined;
    if (reference.owner !== this.owner) throw new TypeError("This Java object belongs to another VM");
    if (reference.address === 0) throw new TypeError("This Java object has been released");
    return reference.address;
  }

  /** The type that the value would have as a Java expression. Null, arrays, functions and objects have none. */
  staticTypeOf(value: unknown): JavaClass | undefined {
    const { area } = this;
    switch (typeof value) {
      case "boolean":
        return primitiveTypeOf(area, "Z");
      case "number":
        return primitiveTypeOf(area, Object.is(value | 0, value) ? "I" : "D");
      case "bigint":
        return primitiveTypeOf(area, "J");
      case "string":
        return area.bootClass("java/lang/String");
    }
    if (value instanceof Cast) return this.objectOf(value.mirror)!.mirroredClass;
    if (!ArrayBuffer.isView(value)) return this.objectOf(value)?.class;
    // By name, as it may come from another realm.
    const name = (value as Uint8Array)[Symbol.toStringTag].replace(/^Uint8(Clamped)?/, "Int8");
    const component = Object.entries(TYPED_ARRAYS).find(([, type]) => type.name === name)?.[0];
    return component ? area.bootClass(`[${component}`) : undefined;
  }

  /** The one method of a functional interface. */
  functionOf(type: JavaClass): Method | undefined {
    const methods = type.isInterface ? this.abstractMethods(type) : [];
    const isAlike = ({ name, parameterTypes }: Method) =>
      name === methods[0].name && parameterTypes.length === methods[0].parameterTypes.length;
    return methods.every(isAlike) ? methods[0] : undefined;
  }

  accepts(type: JavaClass, value: unknown, context: number): boolean {
    if (value === null) return !type.isPrimitive;
    const own = this.staticTypeOf(value);
    if (own) {
      if (typeof value === "bigint" && !(fits("J", value) && fits(this.primitiveOf(type) ?? "J", value))) return false;
      if (isAssignable(own, type)) return true;
      if (context >= Context.loose && own.isPrimitive && wrapperClass(this.area, own.descriptor).isSubtypeOf(type))
        return true;
      return context === Context.lenient && fits(this.primitiveOf(type), value);
    }
    if (typeof value === "function") return this.functionOf(type) !== undefined;
    if (typeof value !== "object") return false;
    if (Array.isArray(value) && type.component) return this.acceptsParts(type.component, value, context);
    if (context === Context.lenient && this.copyClassOf(type, value))
      return this.acceptsParts(this.area.bootClass("java/lang/Object"), value, context);
    if (!type.isInterface || Symbol.iterator in value) return false;
    const given = this.abstractMethods(type).map(({ name }) => hasMethod(value, name));
    return context === Context.lenient
      ? given.length === 0 || given.includes(true)
      : given[0] && !given.includes(false);
  }

  /** The class of the copy that a collection, a date or a promise is passed as, if the type takes one. */
  copyClassOf(type: JavaClass, value: object): JavaClass | undefined {
    if (type.isPrimitive || referenceOf(value)) return undefined;
    return copyClassesOf(value)
      .map((name) => this.area.bootClass(name))
      .find((each) => each.isSubtypeOf(type));
  }

  private acceptsParts(type: JavaClass, value: object, context: number): boolean {
    if (this.enclosing.has(value)) throw new TypeError("Cannot convert a value that contains itself");
    this.enclosing.add(value);
    try {
      return partsOf(value).every((part) => this.accepts(type, part, context));
    } finally {
      this.enclosing.delete(value);
    }
  }

  describe(value: unknown): string {
    return value instanceof Cast || referenceOf(value) ? this.staticTypeOf(value)!.typeName : describeValue(value);
  }
}
