// What the page shows. The worker reads all of it from the VM each time that it stops; the page works nothing out.
import type { ClassPhase } from "../classes/class-events.js";
import type { SpaceSizes } from "../heap/sizing.js";
import type { Phrase } from "./text/phrases.js";

export type SpaceName = keyof SpaceSizes;

/** Names one object for its whole life, wherever it moves, and in every replay. */
export type ObjectId = string;

/** A part of a list that may be long. */
export interface Page<Item> {
  readonly items: readonly Item[];
  readonly first: number;
  readonly total: number;
}

export const PAGE_SIZE = 50;

/** A local variable, a value on an operand stack, a field or an element. */
export interface Cell {
  readonly name: string;
  readonly type: string;
  readonly text: string;
  readonly object?: ObjectId;
  /** The start of what an array or a collection holds. */
  readonly contents?: string;
  /** It is an object that compiled code has done without. */
  readonly isVirtual?: boolean;
  /** A local's index. */
  readonly slot?: number;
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
  readonly frames: Page<FrameView>;
  /** Null in a native method, where the register is undefined (JVMS §2.5.1). */
  readonly pc: {
    readonly method: string;
    readonly bci: number;
    readonly mnemonic: string;
    readonly address: number | null;
  } | null;
  /** From the top down. */
  readonly nativeStack: readonly { readonly activity: Phrase; readonly callee: string | null }[];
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
  /** As `sourcePathOf` gives it. Null for the JDK's code, and for a class file that names none. */
  readonly sourceFile: string | null;
  readonly bci: number;
  readonly line: number;
  readonly instructions: readonly InstructionView[];
  readonly sentences: readonly Phrase[];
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
  readonly target: Phrase | null;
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

/** The strongest way in which an object can be reached. A full collection frees only the last two. */
export type Reach = "strong" | "soft" | "finalizer" | "weak" | "none";

export interface ObjectView extends Placement {
  readonly id: ObjectId;
  readonly label: string;
  /** The objects in the view that it refers to. */
  readonly references: readonly ObjectId[];
  /** A variable outside the heap that holds it. */
  readonly root: Phrase | null;
  /** Null in a heap too large to trace at every step. */
  readonly reach: Reach | null;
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
        readonly isCollection: boolean;
        /** Its fields, its elements, or as a collection its contents. A map's have keys. */
        readonly rows: Page<Cell & { readonly key?: Cell }>;
        /** All the characters of a string. */
        readonly text: string | null;
      })
    | null;
  readonly history: readonly { readonly collection: number; readonly from: Placement; readonly to: Placement | null }[];
  /** From a root to the object, if that was asked for. A link without a cell stands for many. */
  readonly why: {
    readonly reach: Reach;
    readonly path: readonly { readonly via: Phrase; readonly cell: Cell | null }[];
  } | null;
}

/** An object, with the values that lead nowhere as lines of text. */
export interface GraphNode {
  readonly id: ObjectId;
  readonly label: string;
  readonly lines: readonly string[];
  readonly edges: readonly { readonly label: string; readonly to: ObjectId }[];
  /** The program's variables that hold it. */
  readonly variables: readonly string[];
  /** How many of its fields or elements are neither a line nor an edge. */
  readonly leftOut: number;
}

export interface GraphView {
  readonly nodes: readonly GraphNode[];
  /** Whether a larger graph would have more. */
  readonly isCut: boolean;
}

interface CompilationView {
  readonly id: number;
  readonly method: string;
  readonly loopBci: number | null;
  readonly state: Phrase;
  readonly wasmBytes: number;
}

export interface JitView {
  readonly isOn: boolean;
  readonly threshold: number;
  /** What a call adds to a counter. A turn of a loop adds 1. */
  readonly callWarmth: number;
  readonly counters: readonly {
    readonly method: string;
    readonly heat: number;
    readonly code: "method" | "loop" | "inlined" | null;
  }[];
  readonly compilations: Page<CompilationView>;
  /** `place` is null where all of the code was thrown away. */
  readonly deoptimizations: readonly {
    readonly id: number;
    readonly place: { readonly method: string; readonly line: number } | null;
    readonly cause: Phrase;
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

export type VmEvent = "class load" | "collection" | "compilation";

export interface Mark {
  readonly event: VmEvent;
  readonly what: Phrase;
  readonly step: number;
}

/** The run so far. After going back, that includes what was undone, until the program goes on. */
export interface Timeline {
  readonly lastStep: number;
  readonly marks: readonly Mark[];
  readonly canGoBack: boolean;
  /** Input that has been typed, but has yet to reach the program. */
  readonly typedAhead: string;
}

export interface View {
  /** "waiting" is running, but with every thread blocked. */
  readonly status: "paused" | "running" | "waiting" | "ended";
  /** Why it is paused, what it waits for, or how it ended. */
  readonly reason: Phrase | null;
  /** Some thread is reading the standard input, and there is none. */
  readonly wantsInput: boolean;
  /** How many of the program's own instructions the interpreter has run. */
  readonly step: number;
  readonly console: readonly ConsolePart[];
  readonly threads: Page<ThreadSummary>;
  readonly jdkThreadsLeftOut: number;
  readonly thread: ThreadView | null;
  readonly code: CodeView | null;
  readonly classCount: number;
  readonly classes: Page<ClassSummary>;
  readonly heap: HeapPicture;
  readonly collectionCount: number;
  readonly object: ObjectDetail | null;

  /** Each of these is there only for its own panel. */
  readonly classPanel?: { readonly loaders: LoaderView; readonly chosen: ClassDetail | null };
  readonly heapPanel?: {
    readonly census: Readonly<Record<SpaceName, Census>>;
    readonly collections: readonly CollectionSummary[];
    readonly latest: CollectionView | null;
    readonly graph: GraphView | null;
  };
  readonly jitPanel?: JitView;
}
