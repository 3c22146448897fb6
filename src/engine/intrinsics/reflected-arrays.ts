/** `java.lang.reflect.Array`. A primitive value travels as the bits of a `long`, with the number of its type. */
import { PRIMITIVE_NUMBERS, WIDER_TYPES } from "../../classes/primitive-types.js";
import { markCard } from "../../heap/generated-code.js";
import { ClassRecord, ObjectKind } from "../../memory/metadata-layout.js";
import { ArrayHeader, ObjectHeader } from "../../memory/object-layout.js";
import { load } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import { isNeitherNullNorSubtype } from "../instructions/arrays.js";
import { type Builder, classOf, elementAt, fixedWord, lengthOf, nonNull } from "../instructions/builder.js";
import { fromResult, type Kind, kindOf, Kinds, toResult } from "../kinds.js";
import { bumpAllocate, newArray } from "../stubs/allocation.js";
import { helper } from "../stubs/helper.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { mirrored } from "./objects.js";
import { elementAddress, lengthOrZero } from "./ranges.js";

const NAMES = { Z: "Boolean", B: "Byte", C: "Char", S: "Short", I: "Int", J: "Long", F: "Float", D: "Double" };
const { J, F, D } = PRIMITIVE_NUMBERS;
/** A wrapper's one field. */
const VALUE = ObjectHeader.end;

function forItsKind(f: FunctionBuilder, type: Value, write: (kind: Kind) => void): void {
  for (const letter of "IDJBCFSZ") f.if(type.eq(PRIMITIVE_NUMBERS[letter]), () => write(kindOf(letter)));
}

const readPrimitive = helper("readPrimitive", "AII>J", "reads", (f, object, offset, type) => {
  forItsKind(f, type, (kind) => f.return(toResult(load(object.add(offset), 0, kind.load))));
});

/** JLS §5.1.2. The conversion must be an identity or a widening. */
const widenPrimitive = helper("widenPrimitive", "JII>J", "pure", (f, bits, from, to) => {
  f.returnIf(from.eq(to), bits);
  f.returnIf(from.eq(F), toResult(fromResult(bits, ValueType.f32).apply("f64.promote_f32")));
  const whole = f.let(from.eq(J).select(bits, bits.toInt().toLong()));
  f.returnIf(to.eq(D), toResult(whole.apply("f64.convert_i64_s")));
  f.returnIf(to.eq(F), toResult(whole.apply("f32.convert_i64_s")));
  f.return(whole);
});

/** Either type may be 0, which stands for all that are not primitive. */
function canWiden(b: Builder, from: Value, to: Value): Value {
  let pairs = 0n;
  for (const [letter, source] of Object.entries(PRIMITIVE_NUMBERS))
    for (const wider of letter + WIDER_TYPES[letter])
      pairs |= 1n << BigInt((8 * source + PRIMITIVE_NUMBERS[wider]) % 64);
  const isListed = b.constant(ValueType.i64, BigInt.asIntN(64, pairs)).ushr(from.mul(8).add(to).toLong()).toInt();
  return isListed.and(from.ne(0)).and(to.ne(0));
}

const componentOf = (array: Value): Value => load(load(array, ObjectHeader.class), ClassRecord.component);
const addressIn = (array: Value, index: Value): Value =>
  elementAddress(array, index, load(load(array, ObjectHeader.class), ClassRecord.elementShift));

/** Gives null too if the wrapper class is not loaded. */
const boxElement = helper("boxElement", "AI>A", "allocates", (f, array, index) => {
  const type = f.let(load(componentOf(array), ClassRecord.wrapper));
  f.returnIf(type.isZero(), 0);
  const wrapper = f.local();
  bumpAllocate(f, wrapper, type, load(type, ClassRecord.instanceSize), (isFull) => f.returnIf(isFull, 0));
  f.store(wrapper, VALUE, f.call(readPrimitive, 0, addressIn(array, index), load(type, ClassRecord.primitive)));
  f.return(wrapper);
});

const writeElement = helper("writeElement", "AIJ>", "writes", (f, array, index, bits) => {
  const address = f.let(addressIn(array, index));
  forItsKind(f, f.let(load(componentOf(array), ClassRecord.primitive)), (kind) => {
    f.store(address, 0, fromResult(bits, kind.type), kind.store);
    f.return();
  });
});

const setElement = helper("setElement", "AIA>", "writes", (f, array, index, value) => {
  f.if(load(load(array, ObjectHeader.class), ClassRecord.kind).eq(ObjectKind.referenceArray), () => {
    f.store(addressIn(array, index), 0, value);
    markCard(f, addressIn(array, index));
    f.return();
  });
  const from = f.let(load(load(value, ObjectHeader.class), ClassRecord.primitive));
  const bits = f.call(
    widenPrimitive,
    f.call(readPrimitive, value, VALUE, from),
    from,
    load(componentOf(array), ClassRecord.primitive),
  );
  f.run(f.call(writeElement, array, index, bits));
});

export const REFLECTED_ARRAY_HELPERS = [readPrimitive, widenPrimitive, boxElement, writeElement, setElement];

/** Defers unless it is an array with that element. `primitive` is 0 for an array of references. */
function checkedArray(b: Builder, array: Value, index: Value): { component: Value; primitive: Value } {
  const type = classOf(b, nonNull(b, array));
  const component = fixedWord(b, type, ClassRecord.component);
  deferIf(b, component.isZero());
  deferIf(b, index.below(lengthOrZero(b, array)).isZero());
  const isPrimitive = fixedWord(b, type, ClassRecord.kind).eq(ObjectKind.primitiveArray);
  return { component, primitive: isPrimitive.select(fixedWord(b, component, ClassRecord.primitive), 0) };
}

function accessors(letter: string, name: string): [string, IntrinsicMeaning][] {
  const get: IntrinsicMeaning = (b, array, index) => {
    const [{ primitive }, wanted] = [checkedArray(b, array, index), b.int(PRIMITIVE_NUMBERS[letter])];
    deferIf(b, canWiden(b, primitive, wanted).isZero());
    const offset = index.shl(fixedWord(b, classOf(b, array), ClassRecord.elementShift)).add(ArrayHeader.end);
    const bits = b.call(readPrimitive, array, offset, primitive);
    return fromResult(b.call(widenPrimitive, bits, primitive, wanted), kindOf(letter).type);
  };
  const set: IntrinsicMeaning = (b, array, index, value) => {
    const [{ primitive }, given] = [checkedArray(b, array, index), b.int(PRIMITIVE_NUMBERS[letter])];
    deferIf(b, canWiden(b, given, primitive).isZero());
    b.call(writeElement, array, index, b.call(widenPrimitive, toResult(value), given, primitive));
  };
  return [
    [`static get${name}(Ljava/lang/Object;I)${letter}`, get],
    [`static set${name}(Ljava/lang/Object;I${letter})V`, set],
  ];
}

export const REFLECTED_ARRAY_INTRINSICS = intrinsicsOf("java/lang/reflect/Array", {
  "static getLength(Ljava/lang/Object;)I"(b, array) {
    deferIf(b, fixedWord(b, classOf(b, nonNull(b, array)), ClassRecord.component).isZero());
    return lengthOf(b, array);
  },
  "static newArray(Ljava/lang/Class;I)Ljava/lang/Object;"(b, mirror, length) {
    const component = mirrored(b, nonNull(b, mirror));
    // The runtime makes an array class on first use.
    const type = b.load({ kind: Kinds.I, region: "anywhere", base: component, offset: ClassRecord.arrayClass });
    deferIf(b, type.isZero());
    const array = b.call(newArray, type, length, fixedWord(b, type, ClassRecord.elementShift));
    deferIf(b, array.isZero());
    return array;
  },
  "static get(Ljava/lang/Object;I)Ljava/lang/Object;"(b, array, index) {
    const { primitive } = checkedArray(b, array, index);
    const element = b.choose(
      primitive,
      () => b.call(boxElement, array, index),
      () => b.load(elementAt(Kinds.A, array, index)),
    );
    deferIf(b, primitive.ne(0).and(element.isZero()));
    return element;
  },
  "static set(Ljava/lang/Object;ILjava/lang/Object;)V"(b, array, index, value) {
    const { component, primitive } = checkedArray(b, array, index);
    const type = classOf(b, value);
    const isRefused = b.choose(
      primitive,
      () => canWiden(b, fixedWord(b, type, ClassRecord.primitive), primitive).isZero(),
      () => isNeitherNullNorSubtype(b, value, type, component),
    );
    deferIf(b, isRefused);
    b.call(setElement, array, index, value);
  },
  ...Object.fromEntries(Object.entries(NAMES).flatMap(([letter, name]) => accessors(letter, name))),
});
