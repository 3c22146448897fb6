import type { Arena } from "../../../classes/arena.js";
import type { Method } from "../../../classes/method.js";
import { type Operator, ValueType } from "../../../wasm/operators.js";
import { Value } from "../../../wasm/value.js";
import type { Helper } from "../../instructions/builder.js";
import type { Kind } from "../../kinds.js";
import type { Block } from "./graph.js";

export type NodeKind =
  /** `value`. Constants belong to no block. */
  | "constant"
  /** The object that was at `value` during compilation. Code reads it from the root slot in `detail`. */
  | "object"
  /** What the frame holds at offset `value` on entry. */
  | "parameter"
  /** One input for each predecessor. */
  | "phi"
  /** `operator` applied to the inputs. */
  | "pure"
  /** `[base, index?]`, with `storage`, `region`, `shift`, and the offset in `value`. */
  | "load"
  /** `[stored, base, index?]`, and the rest as for a load. */
  | "store"
  /** Leaves for the interpreter at `state` if its input is not zero. */
  | "guard"
  /** Leaves at `state` if the thread's time is up, and otherwise uses up as many ticks as its input says. */
  | "poll"
  /** An instance of the class at `value`. Leaves at `state` if Eden is full. */
  | "allocate"
  | "helper"
  /** The only kind of node during which objects can move. `state` is the frames as they are while the callee runs. */
  | "call"
  | "keepAlive"
  /** Holds the state before a loop for the guards that are hoisted out of it. */
  | "anchor"
  /** Copy the input between its Wasm local and its home in the frame. */
  | "spill"
  | "reload";

/** Why compiled code leaves for the interpreter. */
export type Cause =
  /** The interpreter has a slow path or an exception to deal with. The code is as good as before. */
  | "slow path"
  /** Something happened that the profile had not seen. */
  | "unreached"
  | "class"
  | "exception"
  /** A check that was moved out of a loop failed. */
  | "hoisted";

/** The interpreter's frames at some point: the locals, then the operand stack. Null is a dead slot, or a long value's second. */
export interface FrameState {
  readonly method: Method;
  readonly bci: number;
  readonly slots: (Node | null)[];
  readonly caller: FrameState | null;
}

export interface CallDetail {
  readonly target: Method;
  readonly dispatch: "exact" | "vtable" | "select";
  /** What a pending exception leads to: this frame has no handler, has ones that never ran, or tests for it in the graph. */
  readonly onException: "return" | "deoptimize" | "continue";
}

export interface ObjectDetail {
  /** 0 until one is needed. */
  slot: number;
  /** An arena that reaches the object already, so that a root there keeps nothing more alive. */
  readonly arena: Arena | null;
  /** For a `@Stable` array: its elements are constants once set. */
  isStable: boolean;
}

/** A field of an object that was never allocated, and its value at some node. */
export interface VirtualField {
  readonly offset: number;
  readonly storage: Kind;
  value: Node;
}

/** Numbers for `Region`s. A field's is the address of its record, and an element's is its kind's letter. */
export const FIXED = 0;
export const ANYWHERE = 1;

/** Makes the nodes that `Value`'s methods ask for. */
export interface NodeFactory {
  pure(operator: Operator, inputs: Node[]): Node;
  constant(type: ValueType, value: number | bigint): Node;
}

/** An operation in SSA form, and the value that it gives. All kinds share one shape, which keeps the JIT's own code fast. */
export class Node extends Value {
  block: Block | null = null;
  isReference = false;
  isNonNull = false;
  operator: Operator | null = null;
  value: number | bigint = 0;
  storage: Kind | null = null;
  region = FIXED;
  shift = 0;
  state: FrameState | null = null;
  cause: Cause = "slow path";
  detail: CallDetail | ObjectDetail | Helper | null = null;
  /** For a node with a state: the objects that leaving must allocate. */
  virtuals: Map<Node, VirtualField[]> | null = null;
  /** An allocation that escape analysis has removed. States still name it. */
  isVirtual = false;
  /** For a store: it needs no write barrier. For a subtraction: it came from `Builder.sign`. */
  isSpecial = false;

  /** While building: the numbered nodes whose first input this is, and what is known of it in which blocks. */
  users: Node[] | null = null;
  facts: { readonly block: Block; readonly equals: Node | null }[] | null = null;
  /** Set by a pass; `Graph.applyReplacements` acts on it. */
  replacement: Node | null = null;

  /** For the backend. */
  uses = 0;
  position = 0;
  lastUse = 0;
  /** It is computed where its one user needs it, on Wasm's stack. */
  isFused = false;
  local = -1;
  home = -1;

  constructor(
    private readonly factory: NodeFactory,
    readonly id: number,
    readonly kind: NodeKind,
    readonly type: ValueType,
    public inputs: Node[],
  ) {
    super();
  }

  get isConstant(): boolean {
    return this.kind === "constant" || this.kind === "object";
  }

  /** The value of an `int` constant, an offset, or an address. */
  get number(): number {
    return this.value as number;
  }

  get slots(): number {
    return this.type === ValueType.i64 || this.type === ValueType.f64 ? 2 : 1;
  }

  get helper(): Helper {
    return this.detail as Helper;
  }

  get call(): CallDetail {
    return this.detail as CallDetail;
  }

  get object(): ObjectDetail {
    return this.detail as ObjectDetail;
  }

  /** It may change a field or an element. */
  get writesMemory(): boolean {
    return this.kind === "store" || this.kind === "call" || (this.kind === "helper" && this.helper.effect === "writes");
  }

  /** What it has been replaced by, in the end. */
  get current(): Node {
    return this.replacement?.current ?? this;
  }

  is(operator: Operator): boolean {
    return this.operator === operator;
  }

  protected combine(operation: Operator, operands: readonly Value[]): Value {
    return this.factory.pure(operation, operands as Node[]);
  }

  protected literal(type: ValueType, value: number): Value {
    return this.factory.constant(type, value);
  }
}

/** Visits every value that the interpreter would need if compiled code left at this node, some more than once. */
export function forEachCaptured(node: Node, visit: (value: Node) => void): void {
  for (let state = node.state; state; state = state.caller) {
    for (const value of state.slots) if (value) visit(value);
  }
  if (node.virtuals) for (const fields of node.virtuals.values()) for (const { value } of fields) visit(value);
}
