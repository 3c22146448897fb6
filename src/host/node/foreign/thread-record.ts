// What a thread of the system's shares with the VM. It holds one call or its result at a time, as the registers would.
import { type CResult, type CSignature, type CType, type CValue, MAX_C_PARAMETERS } from "../../foreign-code.js";
import { INTEGER_REGISTERS } from "./variadic-arguments.js";

/** Byte offsets. The fields before `subject` have 32 bits. */
export const Field = {
  /** 1 while the thread waits for the VM. */
  isVmsTurn: 0,
  isAsleep: 4,
  wake: 8,
  /** In either direction a message is a call, or else the result of the other side's call. */
  isCall: 12,
  /** The VM's own thread is running C under this thread's identity. */
  isLent: 16,
  errno: 20,
  stackWords: 24,
  /** How often the thread looks for a message before it sleeps. */
  spins: 28,
  /** How often its key's destructor has run. */
  farewells: 32,
  /** These two are used only in the record of the VM's own thread. */
  bell: 36,
  hasVmEnded: 40,
  /** The function or the callback that is called. */
  subject: 48,
  threadPointer: 56,
  errnoAddress: 64,
  /** Where a callback's arguments on the stack are. */
  callerStack: 72,
  integers: 80,
  vectors: 144,
  stack: 208,
  end: 208 + 8 * MAX_C_PARAMETERS,
} as const;

export const VECTOR_REGISTERS = 8;
/** How the VM wants to hear of the next message. A new record is all zeros. */
export const Wake = { bell: 0, futex: 1, none: 2 } as const;

/** Where the calling convention puts each of a list of values. */
export interface Placing {
  readonly types: readonly CType[];
  readonly offsets: readonly number[];
  readonly stackWords: number;
}

export type Placings = Readonly<Record<"parameters" | "results", Placing>> & { readonly isStructure: boolean };

const known = new WeakMap<CSignature, Placings>();

export function placingsOf(signature: CSignature): Placings {
  if (!known.has(signature)) {
    const { parameters, result } = signature;
    const isStructure = typeof result !== "string";
    known.set(signature, { parameters: place(parameters), results: place([result].flat()), isStructure });
  }
  return known.get(signature)!;
}

function place(types: readonly CType[]): Placing {
  let [integers, vectors, stackWords] = [0, 0, 0];
  const offsets = types.map((type) => {
    const isVector = type === "float" || type === "double";
    if (isVector && vectors < VECTOR_REGISTERS) return Field.vectors + 8 * vectors++;
    if (!isVector && integers < INTEGER_REGISTERS) return Field.integers + 8 * integers++;
    return Field.stack + 8 * stackWords++;
  });
  return { types, offsets, stackWords };
}

export class ThreadRecord {
  readonly ints: Int32Array;
  private readonly view: DataView;

  constructor(
    readonly address: number,
    buffer: ArrayBuffer,
  ) {
    this.ints = new Int32Array(buffer);
    this.view = new DataView(buffer);
  }

  get(field: number): number {
    return this.ints[field >> 2];
  }

  set(field: number, value: number): void {
    this.ints[field >> 2] = value;
  }

  pointer(field: number): number {
    return this.get(field + 4) * 2 ** 32 + (this.get(field) >>> 0);
  }

  putCall(address: number, { parameters }: Placings, args: readonly CValue[], errno: number): void {
    this.set(Field.isCall, 1);
    this.set(Field.errno, errno);
    this.set(Field.stackWords, parameters.stackWords);
    this.write("pointer", Field.subject, address);
    this.writeAll(parameters, args);
  }

  putResult({ results }: Placings, result: CResult): void {
    this.set(Field.isCall, 0);
    if (typeof result === "object") this.writeAll(results, result);
    else this.write(results.types[0], results.offsets[0], result);
  }

  result({ results, isStructure }: Placings): CResult {
    return isStructure ? this.readAll(results) : this.read(results.types[0], results.offsets[0]);
  }

  readAll({ types, offsets }: Placing): CValue[] {
    const values = new Array<CValue>(types.length);
    for (let i = 0; i < types.length; i++) values[i] = this.read(types[i], offsets[i]);
    return values;
  }

  private writeAll({ types, offsets }: Placing, values: readonly CValue[]): void {
    for (let i = 0; i < types.length; i++) this.write(types[i], offsets[i], values[i]);
  }

  /** Only the bits of its type mean anything in a register. */
  private read(type: CType, at: number): CValue {
    const { view } = this;
    switch (type) {
      case "pointer":
      case "int64": {
        const value = this.pointer(at);
        return Number.isSafeInteger(value) ? value : view.getBigInt64(at, true);
      }
      case "int32":
        return this.get(at);
      case "void":
        return 0;
      case "int8":
        return view.getInt8(at);
      case "uint8":
        return view.getUint8(at);
      case "int16":
        return view.getInt16(at, true);
      case "uint16":
        return view.getUint16(at, true);
      case "float":
        return view.getFloat32(at, true);
      case "double":
        return view.getFloat64(at, true);
    }
  }

  private write(type: CType, at: number, value: CValue): void {
    if (typeof value === "bigint") this.view.setBigInt64(at, value, true);
    else if (type === "double") this.view.setFloat64(at, value, true);
    else if (type === "float") this.view.setFloat32(at, value, true);
    else {
      this.set(at, value);
      this.set(at + 4, Math.floor(value / 2 ** 32));
    }
  }
}
