import { ObjectHeader } from "../../../memory/object-layout.js";
import { type Operator, SELECT, ValueType } from "../../../wasm/operators.js";
import type { Helper } from "../../instructions/builder.js";
import type { Kind } from "../../kinds.js";
import { Bailout } from "./flow.js";
import { EQUAL, fold, IS_ZERO } from "./folding.js";
import { type Block, Graph } from "./graph.js";
import { areSame, list } from "./lists.js";
import {
  intValue,
  isConstant,
  type Node,
  type NodeFactory,
  type NodeKind,
  NodeOf,
  type Payload,
  Region,
  type SymbolIndex,
} from "./node.js";

/** No method grows past this, whatever it holds. */
const MAX_NODES = 20_000;

/** What a test has shown of a value, in the rest of a block and in the blocks that it dominates. */
interface Fact {
  readonly block: Block;
  /** Null if all that is known is that it is not zero. */
  readonly equals: Node | null;
  readonly older: Fact | null;
}

/**
 * Adds nodes to a graph in dominator order, and optimises as it goes: it folds constants, reuses equal values
 * (global value numbering), and drops tests whose outcome an earlier branch or guard has settled.
 */
export class NodeBuilder implements NodeFactory {
  readonly graph = new Graph();
  /** Null where control cannot reach. */
  block: Block | null = null;

  private readonly constants = new Map<number | bigint | string, Node>();
  private readonly symbols = new Map<SymbolIndex, Node>();
  /** By node: the newest fact, and the numbered nodes whose first input it is. */
  private readonly facts: (Fact | null)[] = list();
  private readonly users: (Node[] | null)[] = list();
  private stamp = 0;

  constructor() {
    this.enter(this.graph.entry);
  }

  /** A node that is in no block yet. */
  create<K extends NodeKind>(kind: K, type: ValueType, inputs: Node[], data: Payload<K>): NodeOf<K> & Node {
    this.facts.push(null);
    this.users.push(null);
    return new NodeOf(
      this,
      this.graph.nodeCount++,
      kind,
      type,
      inputs.length === 0 ? list() : inputs,
      data,
    ) as NodeOf<K> & Node;
  }

  append<K extends NodeKind>(kind: K, type: ValueType, inputs: Node[], data: Payload<K>): NodeOf<K> & Node {
    if (this.graph.nodeCount > MAX_NODES) throw new Bailout("too large");
    const node = this.create(kind, type, inputs, data);
    node.block = this.block;
    this.block!.nodes.push(node);
    return node;
  }

  constant(type: ValueType, value: number | bigint): Node {
    const exact = type === ValueType.i64 ? BigInt(value) : type === ValueType.i32 ? Number(value) | 0 : value;
    const isInteger = type === ValueType.i32 || type === ValueType.i64;
    return this.intern(isInteger ? exact : `${type} ${Object.is(exact, -0) ? "-0" : exact}`, type, exact);
  }

  int(value: number): Node {
    return this.intern(value | 0, ValueType.i32, value | 0);
  }

  null(): Node {
    const node = this.intern("null", ValueType.i32, 0);
    node.isReference = true;
    return node;
  }

  /** JVMS §2.3, §2.4. */
  defaultValue({ type, isReference }: Pick<Kind, "type" | "isReference">): Node {
    if (type === ValueType.v128) return this.constant(type, 0n);
    return isReference ? this.null() : this.constant(type, 0);
  }

  symbol(kind: "record" | "datum" | "object", index: SymbolIndex, type: ValueType = ValueType.i32): Node {
    const known = this.symbols.get(index);
    if (known) return known;
    const node = this.create(kind, type, [], index) as Node;
    node.isReference = kind === "object";
    node.isNonNull = kind !== "datum";
    this.symbols.set(index, node);
    return node;
  }

  pure(operator: Operator, inputs: Node[]): Node {
    for (let i = 0; i < inputs.length; i++) inputs[i] = this.known(inputs[i]);
    if (operator === IS_ZERO && this.isNonZero(inputs[0])) return this.int(0);
    const simpler = fold(this, operator, inputs) ?? this.findEqual(inputs, operator);
    if (simpler) return this.known(simpler);
    const node = this.append("pure", operator === SELECT ? inputs[0].type : operator.result, inputs, operator);
    node.isReference = operator === SELECT && inputs[0].isReference;
    return this.number(node);
  }

  phi(block: Block, inputs: Node[], like: Pick<Node, "type" | "isReference"> = inputs[0]): Node {
    const phi = this.create("phi", like.type, inputs, null);
    phi.isReference = like.isReference;
    phi.isNonNull = inputs.length > 0 && inputs.every((input) => input.isNonNull);
    phi.block = block;
    block.phis.push(phi);
    return phi;
  }

  /** The constant that a value is known to equal here, or else the value. */
  known(node: Node): Node {
    for (let fact = this.facts[node.id]; fact; fact = fact.older)
      if (fact.equals && this.isOnEveryPath(fact.block)) return fact.equals;
    // What was learnt of a test after its negation was made holds for that too.
    if (!node.is(IS_ZERO)) return node;
    if (this.isNonZero(node.inputs[0])) return this.int(0);
    return intValue(this.known(node.inputs[0])) === 0 ? this.int(1) : node;
  }

  isNonZero(node: Node): boolean {
    if (node.isNonNull) return true;
    if (node.kind === "constant") return intValue(node) !== 0;
    for (let fact = this.facts[node.id]; fact; fact = fact.older)
      if (this.isOnEveryPath(fact.block) && (!fact.equals || intValue(fact.equals) !== 0)) return true;
    return false;
  }

  /** Makes `block` the one that nodes are added to. */
  enter(block: Block): void {
    this.block = block;
    this.stamp++;
    for (let each: Block | null = block; each; each = each.dominator) each.stamp = this.stamp;
  }

  /** Whether a block dominates the current one. */
  isOnEveryPath(block: Block): boolean {
    return block.stamp === this.stamp;
  }

  /** Notes what a test's outcome says. */
  assume(test: Node, isTrue: boolean): void {
    if (isConstant(test)) return;
    this.learn(test, isTrue ? null : test.isReference ? this.null() : this.int(0));
    if (test.is(IS_ZERO)) return this.assume(test.inputs[0], !isTrue);
    if (!isTrue || !test.is(EQUAL)) return;
    const [value, other] = test.inputs;
    if (other.kind !== "constant" && other.kind !== "record") return;
    this.learn(value, other);
    // Only an object has a class.
    const object = other.kind === "record" && objectOfClass(value);
    if (object) this.assume(object, true);
  }

  /** A numbered node with these inputs that was computed on every path to here. A load is found by its offset and kind. */
  protected findEqual(inputs: readonly Node[], data: Operator | Helper | Kind, offset = 0): Node | null {
    const users = this.users[inputs[0].id];
    if (!users) return null;
    for (let i = users.length - 1; i >= 0; i--) {
      const node = users[i];
      const isSame =
        node.kind === "load" ? node.data.offset === offset && node.data.storage === data : node.data === data;
      if (isSame && this.isOnEveryPath(node.block!) && areSame(node.inputs, inputs)) return node;
    }
    return null;
  }

  /** Lets `findEqual` find a node. */
  protected number(node: Node): Node {
    (this.users[node.inputs[0].id] ??= []).push(node);
    return node;
  }

  private learn(node: Node, equals: Node | null): void {
    this.facts[node.id] = { block: this.block!, equals, older: this.facts[node.id] };
  }

  private intern(key: number | bigint | string, type: ValueType, value: number | bigint): Node {
    const { constants } = this;
    return constants.get(key) ?? constants.set(key, this.create("constant", type, [], value)).get(key)!;
  }
}

/** If the node reads an object's class, that object. */
export function objectOfClass(node: Node): Node | null {
  const isClass = node.kind === "load" && node.data.offset === ObjectHeader.class && node.data.region === Region.fixed;
  return isClass && node.inputs.length === 1 && node.inputs[0].isReference ? node.inputs[0] : null;
}
