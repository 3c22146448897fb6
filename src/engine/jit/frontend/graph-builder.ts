import { type Operator, SELECT, ValueType } from "../../../wasm/operators.js";
import { Bailout } from "../ir/flow.js";
import { Block, commonDominator, Graph } from "../ir/graph.js";
import { type Cause, type FrameState, Node, type NodeFactory, type NodeKind } from "../ir/node.js";
import { EQUAL, fold, IS_ZERO } from "./folding.js";
import { type MemoryLog, mergeLogs } from "./memory-log.js";

export type Slots = (Node | null)[];

/** Control that has not been given its destination yet: an open block, and what is known at its end. */
export interface Path {
  readonly block: Block;
  readonly memory: MemoryLog;
  readonly state: FrameState | null;
  frequency: number;
  readonly slots: Slots;
}

/** No method grows past this, whatever it holds. */
const MAX_NODES = 20_000;
/** A guess at how many times a loop goes round. */
const LOOP_WEIGHT = 8;

/**
 * Builds the graph in dominator order, and optimises as it goes: it folds constants, reuses equal values,
 * and drops tests whose outcome an earlier branch or guard has settled.
 */
export class GraphBuilder implements NodeFactory {
  readonly graph = new Graph();
  /** Null where control cannot reach. */
  block: Block | null = null;
  memory: MemoryLog = null;
  frequency = 1;
  /**
   * Where guards leave for. Any point since the last effect will do, as the interpreter can repeat what came after it;
   * so guards share a state, and with it their code for leaving.
   */
  state: FrameState | null = null;
  /** Describes the frames before the instruction that is being parsed. */
  snapshot!: () => FrameState;

  private readonly constants = new Map<number | bigint | string, Node>();
  private stamp = 0;

  constructor() {
    this.enter(this.graph.entry);
  }

  create(kind: NodeKind, type: ValueType, inputs: Node[]): Node {
    if (this.graph.nodeCount > MAX_NODES) throw new Bailout("too large");
    return new Node(this, this.graph.nodeCount++, kind, type, inputs);
  }

  append(kind: NodeKind, type: ValueType, inputs: Node[]): Node {
    const node = this.create(kind, type, inputs);
    node.block = this.block;
    this.block!.nodes.push(node);
    return node;
  }

  constant(type: ValueType, value: number | bigint): Node {
    const exact = type === ValueType.i64 ? BigInt(value) : type === ValueType.i32 ? Number(value) | 0 : value;
    const isInteger = type === ValueType.i32 || type === ValueType.i64;
    return this.intern(isInteger ? exact : `${type} ${Object.is(exact, -0) ? "-0" : exact}`, "constant", type, exact);
  }

  int(value: number): Node {
    return this.constant(ValueType.i32, value);
  }

  null(): Node {
    const node = this.intern("null", "constant", ValueType.i32, 0);
    node.isReference = true;
    return node;
  }

  pure(operator: Operator, inputs: Node[]): Node {
    for (let i = 0; i < inputs.length; i++) inputs[i] = this.known(inputs[i]);
    if (operator === IS_ZERO && this.isNonZero(inputs[0])) return this.int(0);
    const simpler = fold(this, operator, inputs) ?? this.findEqual(inputs, (node) => node.operator === operator);
    if (simpler) return this.known(simpler);
    const node = this.numbered("pure", operator === SELECT ? inputs[0].type : operator.result, inputs);
    node.operator = operator;
    node.isReference = operator === SELECT && inputs[0].isReference;
    return node;
  }

  /** The constant that a value is known to equal here, or else the value. */
  known(node: Node): Node {
    if (node.facts) for (const { block, equals } of node.facts) if (equals && block.stamp === this.stamp) return equals;
    return node;
  }

  isNonZero(node: Node): boolean {
    if (node.isNonNull || (node.kind === "constant" && node.value !== 0)) return true;
    return node.facts?.some(({ block, equals }) => block.stamp === this.stamp && equals?.value !== 0) ?? false;
  }

  /** Leaves for the interpreter if the condition holds. */
  guard(condition: Node, cause: Cause): void {
    const test = this.known(condition);
    if (test.kind === "constant" && test.value === 0) return;
    this.leaving(this.append("guard", ValueType.none, [test])).cause = cause;
    this.assume(test, false);
  }

  /** Always leaves for the interpreter. */
  trap(cause: Cause): void {
    this.guard(this.int(1), cause);
    this.block = null;
  }

  /** Gives a node the state to leave at. */
  leaving(node: Node): Node {
    node.state = this.state ??= this.snapshot();
    return node;
  }

  /** Ends the block with a two-way branch. A side that cannot be taken gets no path. */
  branch(condition: Node, probability: number, slots: Slots): [ifTrue: Path | null, ifFalse: Path | null] {
    const test = this.known(condition);
    if (this.isNonZero(test)) return [this.suspend(slots), null];
    if (test.kind === "constant") return [null, this.suspend(slots)];
    // The likelier side comes first in the code.
    if (probability < 0.5) return this.branch(test.isZero() as Node, 1 - probability, slots).reverse() as [Path, Path];
    const paths = this.fork("branch", test, [probability, 1 - probability], slots);
    paths.forEach(({ block }, index) => {
      this.block = block;
      this.assume(test, index === 0);
    });
    this.block = null;
    return [paths[0], paths[1]];
  }

  fork(ending: "branch" | "switch", control: Node, probabilities: readonly number[], slots: Slots): Path[] {
    const from = this.suspend(slots);
    from.block.ending = ending;
    from.block.control = control;
    return probabilities.map((probability) => {
      const frequency = from.frequency * probability;
      const block = new Block(from.block, frequency);
      from.block.linkTo(block);
      return { block, memory: from.memory, state: from.state, frequency, slots: slots.slice() };
    });
  }

  return(value: Node | null): void {
    this.block!.ending = "return";
    this.block!.control = value;
    this.block = null;
  }

  suspend(slots: Slots): Path {
    const path = { block: this.block!, memory: this.memory, state: this.state, frequency: this.frequency, slots };
    this.block = null;
    return path;
  }

  /** Goes on where the paths meet, and returns the slots there. A slot that is dead on any path is dead. */
  resume(paths: readonly Path[]): Slots {
    const [first] = paths;
    ({ memory: this.memory, state: this.state, frequency: this.frequency } = first);
    if (paths.length === 1) {
      this.enter(first.block);
      return first.slots;
    }
    this.state = null;
    this.frequency = paths.reduce((sum, path) => sum + path.frequency, 0);
    this.memory = paths.map((path) => path.memory).reduce(mergeLogs);
    const merge = new Block(paths.map((path) => path.block).reduce(commonDominator), this.frequency);
    for (const path of paths) this.jump(path.block, merge);
    this.enter(merge);
    return first.slots.map((value, slot) => {
      if (paths.every((path) => path.slots[slot] === value)) return value;
      const inputs = paths.map((path) => path.slots[slot]);
      return inputs.includes(null) ? null : this.phi(merge, inputs as Node[]);
    });
  }

  /** Starts a loop. The slots that `varies` names get phis, in order, to which `closeLoop` adds the other inputs. */
  openLoop(slots: Slots, varies: (slot: number) => boolean): { header: Block; slots: number[] } {
    this.state = null;
    this.leaving(this.append("anchor", ValueType.none, []));
    this.frequency *= LOOP_WEIGHT;
    const header = new Block(this.block, this.frequency);
    this.jump(this.block!, header);
    this.enter(header);
    this.memory = this.state = null;
    const varying: number[] = [];
    slots.forEach((value, slot) => {
      if (!value || !varies(slot)) return;
      slots[slot] = this.phi(header, [value]);
      slots[slot].isNonNull = false;
      varying.push(slot);
    });
    this.leaving(this.append("poll", ValueType.none, [this.int(1)]));
    return { header, slots: varying };
  }

  closeLoop(loop: { header: Block; slots: number[] }, path: Path): void {
    this.jump(path.block, loop.header);
    loop.slots.forEach((slot, index) => loop.header.phis[index].inputs.push(path.slots[slot]!));
  }

  phi(block: Block, inputs: Node[], like: Pick<Node, "type" | "isReference"> = inputs[0]): Node {
    const phi = this.create("phi", like.type, inputs);
    phi.isReference = like.isReference;
    phi.isNonNull = inputs.length > 0 && inputs.every((input) => input.isNonNull);
    phi.block = block;
    block.phis.push(phi);
    return phi;
  }

  /** Makes `block` the one that nodes are added to. */
  enter(block: Block): void {
    this.block = block;
    this.stamp++;
    for (let each: Block | null = block; each; each = each.dominator) each.stamp = this.stamp;
  }

  /** A node with these inputs that was computed on every path to here. */
  protected findEqual(inputs: readonly Node[], matches: (node: Node) => boolean): Node | undefined {
    return inputs[0].users?.findLast(
      (node) =>
        matches(node) &&
        node.block!.stamp === this.stamp &&
        node.inputs.every((input, index) => input === inputs[index]) &&
        node.inputs.length === inputs.length,
    );
  }

  /** Appends a node that `findEqual` may find. */
  protected numbered(kind: NodeKind, type: ValueType, inputs: Node[]): Node {
    const node = this.append(kind, type, inputs);
    (inputs[0].users ??= []).push(node);
    return node;
  }

  protected intern(key: number | bigint | string, kind: NodeKind, type: ValueType, value: number | bigint): Node {
    let node = this.constants.get(key);
    if (!node) {
      this.constants.set(key, (node = this.create(kind, type, [])));
      node.value = value;
    }
    return node;
  }

  /** Notes what a test's outcome says, for the rest of this block and the blocks that it dominates. */
  private assume(test: Node, isTrue: boolean): void {
    if (test.isConstant) return;
    const learn = (node: Node, equals: Node | null): unknown =>
      (node.facts ??= []).push({ block: this.block!, equals });
    learn(test, isTrue ? null : test.isReference ? this.null() : this.int(0));
    if (test.is(IS_ZERO)) this.assume(test.inputs[0], !isTrue);
    else if (test.is(EQUAL) && isTrue && test.inputs[1].kind === "constant") {
      const [value, constant] = test.inputs;
      learn(value, constant);
      // Only an object has a class.
      if (value.kind === "load" && value.value === 0 && value.inputs.length === 1 && value.inputs[0].isReference)
        this.assume(value.inputs[0], true);
    }
  }

  private jump(from: Block, to: Block): void {
    from.ending = "goto";
    from.linkTo(to);
  }
}
