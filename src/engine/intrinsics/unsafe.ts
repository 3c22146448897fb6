import { SCRATCH, VECTOR, WINDOW_SHIFT } from "../../memory/address-map.js";
import { AddressGlobals, LibraryGlobals } from "../../memory/globals.js";
import { Expression, int, load } from "../../wasm/expression.js";
import { atomicCompareExchange, ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import type { Builder, Place } from "../instructions/builder.js";
import { fromResult, type Kind, kindOf, Kinds, toResult } from "../kinds.js";
import { helper, importedHelper } from "../stubs/helper.js";
import {
  addressOf,
  asDouble,
  copyForeign,
  countsOnOwnMemory,
  isForeign,
  isOwn,
  offsetOf,
  placeInObject,
  relativeAddress,
} from "./addresses.js";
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

const readForeign = importedHelper("readForeign", "III>I", "reads");
const fetchForeignLong = importedHelper("fetchForeignLong", "II>", "reads");
const readForeignLong = helper("readForeignLong", "II>J", "reads", (f, window, offset) => {
  f.run(f.call(fetchForeignLong, window, offset));
  f.return(load(AddressGlobals.foreignLong, 0, "i64.load"));
});
const writeForeign = importedHelper("writeForeign", "IIIII>", "writes");
const exchangeForeign = importedHelper("exchangeForeign", "DIJJ>J", "writes");
const exchangeAtomically = helper("exchangeAtomically", "JIJJ>J", "writes", (f, address, size, expected, value) => {
  f.store(AddressGlobals.hasForeignAccess, 0, 1);
  f.ifRare(isForeign(int(0), address, size.toLong()).or(address.toInt().and(size.sub(1))), () =>
    f.tailCall(exchangeForeign, asDouble(address), size, expected, value),
  );
  const exchange = (...operands: Value[]): Value => {
    const { type } = operands[0];
    return new Expression(type, () => {
      for (const operand of [offsetOf(int(0), address), ...operands]) f.push(operand);
      f.operator(atomicCompareExchange(type));
    });
  };
  f.returnIf(size.eq(8), exchange(expected, value));
  f.return(exchange(expected.toInt(), value.toInt()).toLong());
});
const fillForeign = importedHelper("fillForeign", "DDI>", "writes");
const copySwapForeign = importedHelper("copySwapForeign", "DDDI>", "writes");

/** An atomic access keeps the processor from letting a later load overtake an earlier store, which C's threads could see. */
const fullFence = helper("fullFence", "I>", "writes", (f, isForAddress) => {
  f.if(isForAddress, () => f.store(AddressGlobals.hasForeignAccess, 0, 1));
  for (const operand of [SCRATCH, 0, 0]) f.push(operand);
  f.operator(atomicCompareExchange(ValueType.i32));
  f.drop();
});

/** Makes an access in the linear memory with `own`, and any other with `foreign`. References are only in objects. */
function access(
  b: Builder,
  kind: Kind,
  [base, offset]: readonly Value[],
  own: (place: Place) => Value,
  foreign: (address: Value) => Value,
): Value {
  const inObject = () => own(placeInObject(b, kind, base, offset));
  if (kind.isReference) return inObject();
  const atAddress = (): Value => {
    const relative = relativeAddress(b, offset);
    const offHeap = () => own({ kind, region: "anywhere", base: b.null(), index: relative.toInt() });
    if (!countsOnOwnMemory(b)) return b.choose(isOwn(relative), offHeap, () => foreign(offset));
    b.surpriseIf(isOwn(relative).isZero());
    return offHeap();
  };
  return b.choose(base.isZero(), atAddress, inObject);
}

/** The number of an address's window, and the offset in it. */
const inWindow = (address: Value): Value[] => [
  address.ushr(WINDOW_SHIFT).toInt(),
  address.toInt().and(2 ** WINDOW_SHIFT - 1),
];

function loadForeign(b: Builder, kind: Kind, address: Value): Value {
  if (kind.shift === 3) return fromResult(b.call(readForeignLong, ...inWindow(address)), kind.type);
  const bits = b.call(readForeign, ...inWindow(address), b.int(1 << kind.shift));
  if (kind === Kinds.F) return bits.apply("f32.reinterpret_i32");
  return kind === Kinds.C ? bits.and(0xffff) : bits;
}

function storeForeign(b: Builder, kind: Kind, address: Value, value: Value): void {
  const bits = toResult(value);
  b.call(writeForeign, ...inWindow(address), b.int(1 << kind.shift), bits.toInt(), bits.ushr(32).toInt());
}

/** No other Java thread runs in between, so in an object this is atomic as it is. C's threads may share any other memory. */
function compareAndExchange(b: Builder, kind: Kind, [base, offset, expected, value]: readonly Value[]): Value {
  const inObject = (): Value => {
    const place = placeInObject(b, kind, base, offset);
    const old = b.load(place);
    b.store(place, old.eq(expected).select(value, old));
    return old;
  };
  const atAddress = (): Value => {
    const operands = [expected, value].map((operand) => (kind === Kinds.J ? operand : operand.toLong()));
    return fromResult(b.call(exchangeAtomically, offset, b.int(1 << kind.shift), ...operands), kind.type);
  };
  if (kind.isReference) return inObject();
  if (!countsOnOwnMemory(b)) return b.choose(base.isZero(), atAddress, inObject);
  b.surpriseIf(base.isZero());
  return inObject();
}

function accessors(name: string, type: string): [string, IntrinsicMeaning][] {
  const kind = kindOf(type);
  const get: IntrinsicMeaning = (b, _, ...where) => {
    const value = access(
      b,
      kind,
      where,
      (place) => b.load(place),
      (address) => loadForeign(b, kind, address),
    );
    return type === "Z" ? value.ne(0) : value;
  };
  const put: IntrinsicMeaning = (b, _, base, offset, value) => {
    const own = (place: Place) => (b.store(place, value), b.int(0));
    access(b, kind, [base, offset], own, (address) => (storeForeign(b, kind, address, value), b.int(0)));
  };
  const putVolatile: IntrinsicMeaning = (b, self, base, offset, value) => {
    const needsFence = !kind.isReference && !countsOnOwnMemory(b);
    if (!kind.isReference && !needsFence) b.surpriseIf(base.isZero());
    put(b, self, base, offset, value);
    if (needsFence)
      b.choose(
        base.isZero(),
        () => (b.call(fullFence, b.int(1)), b.int(0)),
        () => b.int(0),
      );
  };
  const exchange = (b: Builder, _: Value, ...args: Value[]): Value => compareAndExchange(b, kind, args);
  const plain = ["", "Volatile", ...("CSIJ".includes(type) ? ["Unaligned"] : [])].flatMap(
    (mode): [string, IntrinsicMeaning][] => [
      [`get${name}${mode}(${OBJECT}J)${type}`, get],
      [`put${name}${mode}(${OBJECT}J${type})V`, mode === "Volatile" ? putVolatile : put],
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

/** The blocks hold no references, so there is no write barrier. */
const copyMemory = helper("copyMemory", "AJAJJ>", "writes", (f, source, sourceOffset, target, targetOffset, bytes) => {
  f.ifRare(isForeign(source, sourceOffset, bytes).or(isForeign(target, targetOffset, bytes)), () =>
    f.tailCall(copyForeign, addressOf(target, targetOffset), addressOf(source, sourceOffset), asDouble(bytes)),
  );
  moveBytes(f, f.let(offsetOf(target, targetOffset)), f.let(offsetOf(source, sourceOffset)), f.let(bytes.toInt()));
});
const setMemory = helper("setMemory", "AJJI>", "writes", (f, base, offset, bytes, value) => {
  f.ifRare(isForeign(base, offset, bytes), () => f.tailCall(fillForeign, asDouble(offset), asDouble(bytes), value));
  f.fill(offsetOf(base, offset), value, bytes.toInt());
});

/** Reverses the bytes of each element of `size` bytes. */
const copySwapMemory = helper(
  "copySwapMemory",
  "AJAJJJ>",
  "writes",
  (f, source, sourceOffset, target, targetOffset, bytes, size) => {
    f.ifRare(isForeign(source, sourceOffset, bytes).or(isForeign(target, targetOffset, bytes)), () => {
      const addresses = [addressOf(target, targetOffset), addressOf(source, sourceOffset)];
      f.tailCall(copySwapForeign, ...addresses, asDouble(bytes), size.toInt());
    });
    const [from, to] = [f.let(offsetOf(source, sourceOffset)), f.let(offsetOf(target, targetOffset))];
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

export const UNSAFE_HELPERS = [copyMemory, copySwapMemory, setMemory, readForeignLong, exchangeAtomically, fullFence];

const fence: IntrinsicMeaning = () => undefined;

const ACCESSES = intrinsicsOf("jdk/internal/misc/Unsafe", {
  ...Object.fromEntries(Object.entries(TYPES).flatMap(([name, type]) => accessors(name, type))),
  [`copyMemory0(${OBJECT}J${OBJECT}JJ)V`]: (b, _, ...args) => b.call(copyMemory, ...args),
  [`copySwapMemory0(${OBJECT}J${OBJECT}JJJ)V`]: (b, _, ...args) => b.call(copySwapMemory, ...args),
  [`setMemory0(${OBJECT}JJB)V`]: (b, _, ...args) => b.call(setMemory, ...args),
  "loadFence()V": fence,
  "storeFence()V": fence,
  "fullFence()V": (b) => b.call(fullFence, b.int(0)),
});

/** The library's code would use the counter's place as an address, which a snapshot cannot hold. */
const THREAD_NUMBERING = intrinsicsOf("java/lang/Thread$ThreadIdentifiers", {
  "static next()J"(b) {
    const counter: Place = { kind: Kinds.J, region: "anywhere", base: b.int(LibraryGlobals.nextThreadId) };
    const id = b.load(counter);
    b.store(counter, id.add(1));
    return id;
  },
});

export const UNSAFE_INTRINSICS = [...ACCESSES, ...THREAD_NUMBERING];
