// Words at fixed addresses, which both generated code and TypeScript use. Each group starts where the one before ends.
import { GLOBALS_START } from "./address-map.js";
import { alignUp, record, WORD } from "./record.js";

const after = ({ end }: { end: number }): number => alignUp(end, 2 * WORD);

/** The running thread's registers. */
export const Registers = record(
  {
    /** A method's result on its way between Wasm and TypeScript, which spares a BigInt. */
    result: 2 * WORD,
    /** Zero, `UNWINDING`, or the exception being thrown. Tested after every call. */
    pending: WORD,
    /** Counts down at calls and loop back edges. Below zero, the scheduler is asked what to do. */
    ticks: WORD,
    /** Not zero once a truncated mapping has been touched. With `ticks` it is the host's `FaultAlarm`. */
    hasMappingFault: WORD,
    /** No frame may reach past this. */
    stackEnd: WORD,
    /** No Wasm activation may start past this, which keeps V8's own stack from overflowing. */
    activationLimit: WORD,
    /** That limit is this far above where the lowest Wasm activation starts, unless the stack ends first. */
    activationBudget: WORD,
    activationStart: WORD,
    /** The last entry of the lock stack, and the last place for one. */
    lockTop: WORD,
    lockLimit: WORD,
    /** The running thread's `java.lang.Thread`. */
    currentThread: WORD,
    /** The same, or if that is virtual, the platform thread that carries it. */
    currentCarrier: WORD,
    scopedValueCache: WORD,
  },
  GLOBALS_START,
);

/** What generated code shares with the heap. */
export const HeapGlobals = record(
  {
    /** Wasm allocates by moving `edenTop` up to `edenLimit`, and clears the object itself. */
    edenTop: WORD,
    edenLimit: WORD,
    /** The head of the list of cleared `Reference`s that wait for the reference handler. */
    pendingReferences: WORD,
    /** The state of the identity hash generator. */
    hashSeed: WORD,
  },
  after(Registers),
);

/** What generated code needs to use the process's own addresses. */
export const AddressGlobals = record(
  {
    /** The process's address of this memory. See `NativeMemory`. */
    memoryBase: 2 * WORD,
    /** A `long` that the host has read from foreign memory. */
    foreignLong: 2 * WORD,
    /** Whether `Unsafe` has ever reached foreign memory, or made an atomic access outside the heap. */
    hasForeignAccess: WORD,
  },
  after(HeapGlobals),
);

/** What the VM keeps for, and has found in, the class library. */
export const LibraryGlobals = record(
  {
    /** The `long` from which Java 21 and later number their threads. */
    nextThreadId: 2 * WORD,
    /** Offsets of the JDK's fields that generated code reads. They are found by name at boot. */
    mirrorClassOffset: WORD,
    handleFormOffset: WORD,
    formEntryOffset: WORD,
    memberTargetOffset: WORD,
    referentOffset: WORD,
    /** The same for the fields that intrinsics use: a class and an offset for each, filled in at first use. */
    libraryFields: 64 * WORD,
    /** The root slot of the `OutOfMemoryError` that is thrown when not even an error fits in the heap. */
    lastResortSlot: WORD,
  },
  after(AddressGlobals),
);

/** The interpreter's own words. */
export const InterpreterGlobals = record(
  {
    /** The interpreter asks the JIT about a method when the heat in its record passes this. */
    compileThreshold: WORD,
    /** Operands of a call from Wasm to the runtime. */
    operand0: WORD,
    operand1: WORD,
    /** Where the interpreter keeps its registers while it calls a helper. */
    savedPc: WORD,
    savedSp: WORD,
    savedFp: WORD,
    /** The stepping interpreter counts these down: at every instruction, and at those that the stop map says are watched. */
    instructionsLeft: WORD,
    watchedLeft: WORD,
    /** The instruction that is dispatched next has been counted already. */
    isRetry: WORD,
    /** Each opcode's length in bytes. */
    instructionLengths: 256,
  },
  after(LibraryGlobals),
);

export const GLOBALS_END = after(InterpreterGlobals);

/** In `pending`: every Wasm activation must return now. The Java frames stay where they are. */
export const UNWINDING = 1;
