import { type Operator, ValueType } from "../../../wasm/operators.js";
import { Value } from "../../../wasm/value.js";
import type { Helper } from "../../instructions/builder.js";
import type { Kind } from "../../kinds.js";
import type { FrameState } from "./frame-state.js";
import type { Block } from "./graph.js";

/** Names a class, a method, a field, an object or a value of the VM, by its place in the compilation's table of symbols. */
export type SymbolIndex = number;

/** Each kind of node, and what it holds besides its inputs. The first four are constants, and belong to no block. */
interface Payloads {
  constant: number | bigint;
  /** The address of a class's or a method's record, or of a class variable. Two different ones are never equal. */
  record: SymbolIndex;
  /** A number that is fixed in each run, but that the compiler does not look at. */
  datum: SymbolIndex;
  /** Code reads it from a root slot, since it may move. */
  object: SymbolIndex;

  /** What the frame holds at this offset on entry. */
  parameter: number;
  /** One input for each predecessor. */
  phi: null;
  pure: Operator;
  /** `[base, index?]` */
  load: Access;
  /** `[stored, base, index?]` */
  store: Store;
  /** Deoptimises if its input is not zero. */
  guard: Cause;
  /** Deoptimises if the thread's time is up, and otherwise uses up as many ticks as its input says. */
  poll: null;
  /** `[high, low, shift]`: only uses up `(high - low) >>> shift` ticks. */
  charge: null;
  /** Deoptimises if Eden is full. */
  allocate: Allocation;
  helper: Helper;
  /** The only kind of node during which objects can move. Its state is the frames as they are while the callee runs. */
  call: Call;
  keepAlive: null;
  /** Holds a state for the guards and allocations that passes move here. */
  anchor: null;
  /** Copy the input between its Wasm local and its spill slot. */
  spill: null;
  reload: null;
}

export type NodeKind = keyof Payloads;
export type Payload<Kind extends NodeKind> = Payloads[Kind];
export type Node = { [Kind in NodeKind]: NodeOf<Kind> }[NodeKind];

/** Why compiled code deoptimises. */
export const CAUSES = [
  /** The runtime has something to do, such as a collection. The code is as good as before. */
  "slow path",
  /** A null, bounds, cast or divisor check failed, and the interpreter will throw. */
  "check",
  /** The rest are traps: the code counted on the profile, and was wrong. */
  "unreached",
  "class",
  "exception",
  "hoisted",
] as const;
export type Cause = (typeof CAUSES)[number];

/** Accesses in different regions never overlap. An element's region is its kind's letter, and a field's comes from its symbol. */
export const Region = { fixed: 0, anywhere: 1, firstField: 128 } as const;

/** The memory at `base + (index << shift) + offset`. */
export interface Access {
  readonly storage: Kind;
  readonly region: number;
  readonly shift: number;
  readonly offset: number;
}

export interface Store extends Access {
  readonly needsBarrier: boolean;
}

interface Allocation {
  readonly type: SymbolIndex;
  readonly bytes: number;
  /** Null for an instance. */
  readonly length: number | null;
}

export interface Call {
  readonly target: SymbolIndex;
  /** The target itself, the method at this offset in the receiver's vtable, or the one in its lookup table. */
  readonly dispatch: "exact" | "lookup" | number;
  /** What a pending exception leads to: this frame has no handler, has ones that never ran, or tests for it in the graph. */
  readonly onException: "return" | "deoptimize" | "continue";
}

/** Makes the nodes that `Value`'s methods ask for. */
export interface NodeFactory {
  pure(operator: Operator, inputs: Node[]): Node;
  constant(type: ValueType, value: number | bigint): Node;
}

/** An operation in SSA form, and the value that it gives. To V8 all kinds have one shape, which keeps the JIT itself fast. */
export class NodeOf<Kind extends NodeKind> extends Value {
  block: Block | null = null;
  isReference = false;
  isNonNull = false;
  /** For a node that may deoptimise: where the interpreter goes on. */
  state: FrameState | null = null;

  constructor(
    private readonly factory: NodeFactory,
    /** Passes keep what they know of nodes in arrays, by this. */
    readonly id: number,
    readonly kind: Kind,
    readonly type: ValueType,
    public inputs: Node[],
    readonly data: Payloads[Kind],
  ) {
    super();
  }

  /** How many words it takes in a frame. */
  get words(): number {
    if (this.type === ValueType.v128) return 4;
    return this.type === ValueType.i64 || this.type === ValueType.f64 ? 2 : 1;
  }

  /** Whether it is a pure node with this operator. */
  is(operator: Operator): boolean {
    return this.data === operator;
  }

  protected combine(operation: Operator, operands: readonly Value[]): Value {
    return this.factory.pure(operation, operands as Node[]);
  }

  protected literal(type: ValueType, value: number): Value {
    return this.factory.constant(type, value);
  }
}

export function isConstant(
  node: Node,
): node is NodeOf<"constant"> | NodeOf<"record"> | NodeOf<"datum"> | NodeOf<"object"> {
  return node.kind === "constant" || node.kind === "record" || node.kind === "datum" || node.kind === "object";
}

/** The value of an integer constant, or null for any other node. */
export function intValue(node: Node): number | null {
  return node.kind === "constant" ? Number(node.data) : null;
}

/** It may change a field or an element. */
export function writesMemory(node: Node): boolean {
  return (
    node.kind === "store" ||
    node.kind === "call" ||
    (node.kind === "helper" && node.data.effect === "writes") ||
    writesElements(node)
  );
}

/** It may change any element, but no field. */
export function writesElements(node: Node): boolean {
  return node.kind === "helper" && node.data.effect === "writes elements";
}

/** It must be run even if nothing uses its value. */
export function hasEffect(node: Node): boolean {
  if (node.kind === "helper") return writesMemory(node) || node.data.effect === "locks";
  const { kind } = node;
  return (
    kind === "store" ||
    kind === "guard" ||
    kind === "poll" ||
    kind === "charge" ||
    kind === "call" ||
    kind === "keepAlive"
  );
}
