// The library works out where a platform's calling convention puts each value, and tells the VM in `VMStorage`s.
// The host takes C types instead, so these are turned into a signature that fills the same registers and stack words.
import type { Handle } from "../../classes/objects/handle.js";
import { readValue } from "../../classes/objects/values.js";
import { javaLang } from "../../control/java-error.js";
import { type CSignature, type CType, type CValue, MAX_C_PARAMETERS } from "../../host/foreign-code.js";
import { typeOf } from "../types.js";

type Place = "integer" | "vector" | "stack" | "target" | "returnBuffer" | "capturedState" | "nowhere";

/** `StubLocations`. */
const PLACEHOLDERS: readonly Place[] = ["target", "returnBuffer", "capturedState"];
/** The places by `StorageType`, and the one integer register that is not the next in line. */
const X64 = { places: ["integer", "vector", "x87", "stack", "placeholder"], special: 0 };
const AARCH64 = { places: ["integer", "vector", "stack", "placeholder"], special: 8 };

/** One parameter of the method handle at the boundary. */
export interface Move {
  readonly place: Place;
  /** Its Java type's descriptor. */
  readonly type: string;
  /** Its index among the C signature's parameters, or -1. */
  readonly index: number;
}

export interface Arrangement {
  readonly signature: CSignature;
  readonly moves: readonly Move[];
  readonly resultType: string;
  /** Where each register of a result that takes several lies in the return buffer. */
  readonly resultOffsets: readonly number[];
}

export const RETURN_BUFFER_BYTES = 64;

const unsupported = (what: string) => javaLang("UnsupportedOperationException", `Dalgona's linker cannot pass ${what}`);

/** `storages` and `results` are `VMStorage[]`s. */
export function arrange(
  { abi, methodType, storages, results }: Record<"abi" | "methodType" | "storages" | "results", Handle>,
  integerRegisters: number,
): Arrangement {
  const isX64 = abi.getObject("arch").class.name.endsWith("X86_64Architecture");
  const { places, special } = isX64 ? X64 : AARCH64;
  const kindOf = (storage: Handle) => places[readValue(storage.area, storage.slotOf("type"), "B") as number];
  const placeOf = (storage: Handle): Place => {
    if (storage.isNull) return "nowhere";
    const [kind, index] = [kindOf(storage), storage.getInt("indexOrOffset")];
    if (kind === "placeholder") return PLACEHOLDERS[index];
    if (kind !== "integer" || index !== special) return kind as Place;
    // The host itself tells a variadic function that vector registers are in use.
    if (isX64) return "nowhere";
    throw unsupported("a result of more than 16 bytes on this processor");
  };
  const types = methodType.getObject("ptypes").elements.map((mirror) => mirror.mirroredClass.descriptor);
  const placed = storages.elements.map((storage, index) => ({
    place: placeOf(storage),
    type: types[index],
    index: -1,
  }));

  const parameters: CType[] = [];
  const take = (place: Place, typeFor: (type: string) => CType, leastCount = 0): void => {
    const first = parameters.length;
    for (const move of placed) if (move.place === place) move.index = parameters.push(typeFor(move.type)) - 1;
    while (parameters.length - first < leastCount) parameters.push("int64");
  };
  // An integer goes on the stack only when no register is left.
  take("integer", () => "int64", placed.some(({ place }) => place === "stack") ? integerRegisters : 0);
  take("vector", (type) => typeOf(type).c);
  take("stack", () => "int64");
  if (parameters.length > MAX_C_PARAMETERS) throw unsupported(`more than ${MAX_C_PARAMETERS} words in one call`);

  const resultType = methodType.getObject("rtype").mirroredClass.descriptor;
  const registers = results.elements.map((storage): CType => (kindOf(storage) === "integer" ? "int64" : "double"));
  const sizes = registers.map((type) => (type === "int64" ? 8 : 16));
  return {
    signature: { result: registers.length > 1 ? registers : typeOf(resultType).c, parameters },
    moves: placed,
    resultType,
    resultOffsets:
      registers.length > 1 ? sizes.map((_, index) => sizes.slice(0, index).reduce((a, b) => a + b, 0)) : [],
  };
}

const arrayFor = (type: string) => (type === "F" ? Float32Array : Float64Array);
export const isFloating = (type: string) => type === "F" || type === "D";

/** A `float` or a `double` as a word of the stack. */
export function toStackWord(type: string, value: number): bigint {
  const word = new BigInt64Array(1);
  new (arrayFor(type))(word.buffer)[0] = value;
  return word[0];
}

export function fromStackWord(type: string, word: CValue): number {
  return new (arrayFor(type))(BigInt64Array.of(BigInt(word)).buffer)[0];
}
