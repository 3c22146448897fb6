import { SCRATCH, VECTOR } from "../../memory/address-map.js";
import { UNSAFE_ABSOLUTE_BIT } from "../../memory/object-layout.js";
import { int } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import type { Builder, Place } from "../instructions/builder.js";
import { type Kind, kindOf } from "../kinds.js";
import { helper } from "../stubs/helper.js";
import { moveBytes } from "./array-copy.js";
import { type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { loadVector, vectorOf } from "./simd.js";

const OBJECT = "Ljava/lang/Object;";
const TYPES = {
  Boolean: "Z",
  Byte: "B",
  Char: "C",
  Short: "S",
  Int: "I",
  Long: "J",
  Float: "F",
  Double: "D",
  Reference: OBJECT,
};

/** A class variable's offset is its address, marked so that the base, its class's mirror, is left out. */
export function unsafePlace(b: Builder, kind: Kind, base: Value, offset: Value): Place {
  const isAbsolute = offset.ushr(UNSAFE_ABSOLUTE_BIT).toInt();
  return { kind, region: "anywhere", base: isAbsolute.select(b.null(), base), index: offset.toInt() };
}

/** No other thread runs in between, so every access is volatile and atomic as it is. */
function accessors(name: string, type: string): [string, IntrinsicMeaning][] {
  const kind = kindOf(type);
  const get: IntrinsicMeaning = (b, _, base, offset) => {
    const value = b.load(unsafePlace(b, kind, base, offset));
    return type === "Z" ? value.ne(0) : value;
  };
  const put: IntrinsicMeaning = (b, _, base, offset, value) => b.store(unsafePlace(b, kind, base, offset), value);
  const exchange = (b: Builder, _: Value, base: Value, offset: Value, expected: Value, value: Value): Value => {
    const place = unsafePlace(b, kind, base, offset);
    const old = b.load(place);
    b.store(place, old.eq(expected).select(value, old));
    return old;
  };
  const plain = ["", "Volatile", ...("CSIJ".includes(type) ? ["Unaligned"] : [])].flatMap(
    (mode): [string, IntrinsicMeaning][] => [
      [`get${name}${mode}(${OBJECT}J)${type}`, get],
      [`put${name}${mode}(${OBJECT}J${type})V`, put],
    ],
  );
  if (!["I", "J", OBJECT].includes(type)) return plain;
  return [
    ...plain,
    [`compareAndExchange${name}(${OBJECT}J${type}${type})${type}`, exchange],
    [
      `compareAndSet${name}(${OBJECT}J${type}${type})Z`,
      (b, self, base, offset, expected, value) => exchange(b, self, base, offset, expected, value).eq(expected),
    ],
  ];
}

/** For a helper, during which no object moves. */
export function addressOf(base: Value, offset: Value): Value {
  return offset.ushr(UNSAFE_ABSOLUTE_BIT).toInt().select(0, base).add(offset.toInt());
}

/** The blocks hold no references, so there is no write barrier. */
const copyMemory = helper("copyMemory", "AJAJJ>", "writes", (f, source, sourceOffset, target, targetOffset, bytes) =>
  moveBytes(f, f.let(addressOf(target, targetOffset)), f.let(addressOf(source, sourceOffset)), f.let(bytes.toInt())),
);
const setMemory = helper("setMemory", "AJJI>", "writes", (f, base, offset, bytes, value) =>
  f.fill(addressOf(base, offset), value, bytes.toInt()),
);

/** Reverses the bytes of each element of `size` bytes. */
const copySwapMemory = helper(
  "copySwapMemory",
  "AJAJJJ>",
  "writes",
  (f, source, sourceOffset, target, targetOffset, bytes, size) => {
    const [from, to] = [f.let(addressOf(source, sourceOffset)), f.let(addressOf(target, targetOffset))];
    const count = f.let(bytes.toInt());
    f.if(to.sub(from).below(count), () => {
      f.copy(to, from, count);
      f.set(from, to);
    });
    const ascending = vectorOf(Int8Array.from({ length: VECTOR }, (_, byte) => byte));
    const order = f.let(ascending.xor(size.toInt().sub(1).apply("i8x16.splat")));
    const whole = f.let(count.and(-VECTOR));
    const swapped = (offset: Value): Value => loadVector(from.add(offset)).apply("i8x16.swizzle", order);
    f.for(0, whole, VECTOR, (offset) => f.store(to.add(offset), 0, swapped(offset)));
    f.store(SCRATCH, 0, swapped(whole));
    moveBytes(f, f.let(to.add(whole)), int(SCRATCH), f.let(count.sub(whole)));
  },
);

export const UNSAFE_HELPERS = [copyMemory, copySwapMemory, setMemory];

const fence: IntrinsicMeaning = () => undefined;

export const UNSAFE_INTRINSICS = intrinsicsOf("jdk/internal/misc/Unsafe", {
  ...Object.fromEntries(Object.entries(TYPES).flatMap(([name, type]) => accessors(name, type))),
  [`copyMemory0(${OBJECT}J${OBJECT}JJ)V`]: (b, _, ...args) => b.call(copyMemory, ...args),
  [`copySwapMemory0(${OBJECT}J${OBJECT}JJJ)V`]: (b, _, ...args) => b.call(copySwapMemory, ...args),
  [`setMemory0(${OBJECT}JJB)V`]: (b, _, ...args) => b.call(setMemory, ...args),
  "loadFence()V": fence,
  "storeFence()V": fence,
  "fullFence()V": fence,
});
