// What the page shows. The worker reads all of it from the VM each time that it stops; the page works nothing out.
import type { ClassPhase } from "../classes/class-events.js";
import type { SpaceSizes } from "../heap/sizing.js";

export type SpaceName = keyof SpaceSizes;

/** Names one object for its whole life, wherever it moves, and in every replay. */
export type ObjectId = string;

/** A local variable, a value on an operand stack, a field or an element. */
export interface Cell {
  readonly name: string;
  readonly type: string;
  readonly text: string;
  readonly object?: ObjectId;
  /** It is not what it was at the stop before. */
  readonly isChanged?: boolean;
}

export interface FrameView {
  /** Such as `Main.add(int, int)`. */
  readonly method: string;
  readonly kind: "interpreted" | "compiled" | "native";
  readonly isProgram: boolean;
  /** Its place from the top of the stack. */
  readonly depth: number;
  readonly bci: number;
  readonly line: number;
  /** Null for a frame that is not opened. */
  readonly slots: { readonly locals: readonly Cell[]; readonly operands: readonly Cell[] } | null;
}

export interface ThreadSummary {
  readonly id: number;
  readonly name: string;
  readonly state: string;
  readonly isCurrent: boolean;
  readonly isProgram: boolean;
  readonly holds: readonly Cell[];
  readonly waitsFor: { readonly monitor: Cell; readonly owner: string | null; readonly isWaiting: boolean } | null;
}

/** The data areas that are one thread's own. */
export interface ThreadView {
  readonly id: number;
  readonly frames: readonly FrameView[];
  readonly framesLeftOut: number;
  /** Null in a native method, where the register is undefined (JVMS §2.5.1). */
  readonly pc: {
    readonly method: string;
    readonly bci: number;
    readonly mnemonic: string;
    readonly address: number | null;
  } | null;
  /** From the top down. */
  readonly nativeStack: readonly string[];
}

export interface InstructionView {
  readonly bci: number;
  readonly line: number;
  readonly text: string;
  readonly comment: string;
}

export interface CodeView {
  readonly method: string;
  readonly depth: number;
  /** Null for the JDK's code, and for a class file that names none. */
  readonly sourceFile: string | null;
  readonly bci: number;
  readonly line: number;
  readonly instructions: readonly InstructionView[];
  readonly sentence: string;
}

export interface ClassSummary {
  /** The address of its record. */
  readonly key: number;
  readonly name: string;
  readonly phase: ClassPhase;
  readonly statics: readonly Cell[];
  readonly resolved: number;
  readonly references: number;
}

export interface LoaderView {
  readonly name: string;
  readonly classCount: number;
  /** The program's classes, and those of the JDK that it has asked for. */
  readonly classes: readonly Pick<ClassSummary, "key" | "name" | "phase">[];
  readonly children: readonly LoaderView[];
}

export interface PoolEntry {
  readonly index: number;
  readonly tag: string;
  readonly text: string;
  /** Null for an entry that is no symbolic reference. */
  readonly state: "symbolic" | "resolved" | null;
  readonly target: string;
  readonly isChanged?: boolean;
}

export interface ClassDetail extends ClassSummary {
  readonly loader: string;
  /** The phases that were seen, with how many of the program's instructions had run before each. */
  readonly phases: readonly { readonly phase: ClassPhase; readonly step: number }[];
  /** The loaders that were asked for it, in order. */
  readonly delegation: readonly string[];
  readonly pool: readonly PoolEntry[];
  readonly classFile: Uint8Array;
}

export interface Placement {
  readonly space: SpaceName;
  readonly address: number;
  readonly age: number;
}

export interface ObjectView extends Placement {
  readonly id: ObjectId;
  readonly label: string;
  /** The objects in the view that it refers to. */
  readonly references: readonly ObjectId[];
  /** A variable outside the heap that holds it. */
  readonly root: string | null;
  /** Null in a heap too large to trace at every step. */
  readonly isReachable: boolean | null;
}

interface SpaceView {
  readonly start: number;
  readonly used: number;
  readonly capacity: number;
}

export interface HeapPicture {
  readonly spaces: Readonly<Record<SpaceName, SpaceView>>;
  /** Which of the two survivor spaces is the occupied one. */
  readonly survivor: 0 | 1;
  readonly tenuringThreshold: number;
  /** Some of the program's objects, in the order of their addresses. */
  readonly objects: readonly ObjectView[];
}

export interface CollectionSummary {
  readonly id: number;
  readonly isMinor: boolean;
  readonly cause: string;
  readonly pauseMs: number;
  readonly before: SpaceSizes;
  readonly after: SpaceSizes;
}

export interface CollectionView extends CollectionSummary {
  readonly threadCount: number;
  readonly start: HeapPicture;
  /** Holds those objects of `start` that survived. */
  readonly end: HeapPicture;
}

export interface Census {
  readonly count: number;
  readonly largest: readonly { readonly type: string; readonly count: number; readonly bytes: number }[];
}

export interface ObjectDetail {
  readonly id: ObjectId;
  /** Null if it has been collected, or has yet to be made. */
  readonly now:
    | (Placement & {
        readonly label: string;
        readonly type: string;
        readonly size: number;
        readonly fields: readonly Cell[];
        readonly fieldsLeftOut: number;
      })
    | null;
  readonly history: readonly { readonly collection: number; readonly from: Placement; readonly to: Placement | null }[];
  /** From a root to the object: empty if there is no path, and null if none was asked for. */
  readonly path: readonly Cell[] | null;
}

interface CompilationView {
  readonly id: number;
  readonly method: string;
  readonly loopBci: number | null;
  readonly state: string;
  readonly wasmBytes: number;
}

export interface JitView {
  readonly isOn: boolean;
  readonly threshold: number;
  /** What a call adds to a counter. A turn of a loop adds 1. */
  readonly callWarmth: number;
  readonly counters: readonly { readonly method: string; readonly heat: number; readonly isCompiled: boolean }[];
  readonly compilations: readonly CompilationView[];
  readonly deoptimizations: readonly {
    readonly id: number;
    readonly place: string;
    readonly cause: string;
    readonly count: number;
  }[];
  readonly chosen: {
    readonly id: number;
    readonly inlined: readonly { readonly method: string; readonly depth: number }[];
    readonly instructions: readonly InstructionView[];
    readonly wasm: Uint8Array;
  } | null;
}

export interface ConsolePart {
  readonly stream: "stdin" | "stdout" | "stderr";
  readonly text: string;
}

export interface View {
  /** "waiting" is running, but with every thread blocked. */
  readonly status: "paused" | "running" | "waiting" | "ended";
  /** Why it is paused, or how it ended. */
  readonly reason: string;
  /** How many of the program's own instructions the interpreter has run. */
  readonly step: number;
  readonly canGoBack: boolean;
  readonly console: readonly ConsolePart[];
  readonly threads: readonly ThreadSummary[];
  readonly threadsLeftOut: number;
  readonly thread: ThreadView | null;
  readonly code: CodeView | null;
  readonly classCount: number;
  readonly classes: readonly ClassSummary[];
  readonly heap: HeapPicture;
  readonly collectionCount: number;
  readonly object: ObjectDetail | null;

  /** Each of these is there only for its own panel. */
  readonly classPanel?: { readonly loaders: LoaderView; readonly chosen: ClassDetail | null };
  readonly heapPanel?: {
    readonly census: Readonly<Record<SpaceName, Census>>;
    readonly collections: readonly CollectionSummary[];
    readonly latest: CollectionView | null;
  };
  readonly jitPanel?: JitView;
}
