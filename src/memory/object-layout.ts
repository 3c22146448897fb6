import { record, WORD } from "./record.js";

/** A reference is the unsigned address of this header; null is 0. */
export const ObjectHeader = record({ class: WORD, mark: WORD });

/** Elements start on a multiple of 8 whatever their type. */
export const ArrayHeader = record({ length: WORD, padding: WORD }, ObjectHeader.end);

export const OBJECT_ALIGNMENT = 8;
export const REFERENCE_SHIFT = 2;

/** The mark word: `hash:26 age:4 contended:1 locked:1`. A hash of 0 means that none was asked for yet. */
export const Mark = {
  /** Some thread's lock stack holds this object. */
  locked: 1,
  /** Threads are queued to enter, so leaving must tell the scheduler. */
  contended: 2,
  ageShift: 2,
  maxAge: 15,
  hashShift: 6,
} as const;

/** A lock stack entry is a reference with these flags in its low bits. */
export const LockEntry = {
  /** An earlier entry holds the same object, so leaving this one releases nothing. */
  reentered: 1,
  /** Taken by a `synchronized` method rather than by `monitorenter`. */
  byMethod: 2,
  flags: 3,
} as const;

/** Identity hashes are the high bits of a linear congruential sequence. */
export const HASH_MULTIPLIER = 1664525;
export const HASH_INCREMENT = 1013904223;

/** `Unsafe` names a class variable by its address with this bit set. Any other offset is added to the base object. */
export const UNSAFE_ABSOLUTE_BIT = 32;
