import type { Callee } from "../../wasm/function-builder.js";

/**
 * What the compiler makes of a method, or of one of its loops. It is a value: it holds no address, and names the VM's
 * classes, methods, fields and objects by symbols. So the code cache can link it into any module, in this run or a later one.
 */
export interface CompiledCode {
  /** Where on-stack replacement enters; null for code that is called. */
  readonly loopBci: number | null;
  /** What the compiler asked of the VM and was told. The answers define the symbols, and the code holds wherever they do. */
  readonly questions: Uint8Array;
  /** The texts that the questions mention. */
  readonly texts: readonly string[];

  /** The Wasm function's locals, and its instructions with gaps where the relocations say. */
  readonly localTypes: Uint8Array;
  readonly instructions: Uint8Array;
  readonly relocations: Uint8Array;
  /** The functions of the core module that it calls. */
  readonly callees: readonly Callee[];

  /** A stack map for each safepoint, in the order of their numbers. */
  readonly stackMaps: Uint8Array;
  /** For each safepoint, two numbers: where its stack map starts, and the size of the frame there. */
  readonly safepoints: Uint8Array;

  /** For each inlined call, two numbers: the method's symbol, and 1 plus the number of inlined calls around it. */
  readonly inlined: readonly number[];
  readonly nodeCount: number;
}

/** A relocation is three numbers: the distance in `instructions` from the one before, one of these, and an operand. */
export const Relocation = {
  /** Push the symbol's word: a datum, or the address of a record, a class variable, or the root slot that holds an object. */
  address: 0,
  /** Push where the symbol's key starts a probe of a lookup table. */
  lookupHash: 1,
  /** Push the symbol's two words. */
  datum64: 2,
  /** Push the link that names the safepoint with this number. */
  link: 3,
  /** Give the index of one of `callees`. */
  callee: 4,
  /** Call the entry that is on Wasm's stack. The operand is the method's symbol plus 1, or 0 if it is not known. */
  invoke: 5,
  /** The call at the last safepoint has just returned, inside this many blocks. A frame that was unwound goes on here. */
  returned: 6,
  loopStart: 7,
  loopEnd: 8,
  /** The branch that follows is nearly always (1), or hardly ever (0), taken. */
  hint: 9,
} as const;
export type Relocation = (typeof Relocation)[keyof typeof Relocation];

/** How a stack map says where one word is: `payload * ENCODED_SOURCE_KINDS + kind`. The word of a `constant` follows it. */
export const EncodedSource = {
  dead: 0,
  frame: 1,
  constant: 2,
  address: 3,
  highWord: 4,
  object: 5,
  virtual: 6,
} as const;
export const ENCODED_SOURCE_KINDS = 8;
