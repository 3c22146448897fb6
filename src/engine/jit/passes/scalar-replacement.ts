import { operator, ValueType } from "../../../wasm/operators.js";
import { type Kind, Kinds } from "../../kinds.js";
import { AND } from "../ir/folding.js";
import type { Block } from "../ir/graph.js";
import { filtered, mapped } from "../ir/lists.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import { type Node, type NodeOf, Region } from "../ir/node.js";
import { sinkAllocations } from "./allocation-sinking.js";
import { type Allocate, analyzeEscapes, isUniform, type Uses } from "./escape-analysis.js";
import { removeRedundantPhis } from "./redundant-phis.js";

/** Removing an object may free those that only it held. */
const MAX_ROUNDS = 16;

/**
 * An object that does not escape is not allocated, and its fields or elements become values.
 * A state that names it gets those values, from which deoptimisation allocates it after all.
 */
export function replaceScalars(b: NodeBuilder): void {
  const { graph } = b;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const escapes = analyzeEscapes(graph);
    if (!escapes) return;
    const gone = new Set<Node>();
    for (const [object, uses] of escapes.objects) {
      if (uses.flowsOn || uses.escapes.length > 0 || !isUniform(uses)) continue;
      dissolve(b, object, uses, escapes.positions);
      for (const test of uses.lockTests) graph.replace(test, b.int(1));
      gone.add(object);
    }
    if (gone.size === 0) {
      if (round + 1 < MAX_ROUNDS && sinkAllocations(b, escapes)) continue;
      return;
    }
    const isKept = (node: Node): boolean => !gone.has(node.kind === "store" ? node.inputs[1] : node);
    for (const block of graph.blocks) block.nodes = filtered(block.nodes, isKept);
    graph.applyReplacements();
    removeRedundantPhis(graph);
  }
}

function dissolve(b: NodeBuilder, object: Allocate, { accesses, capturers }: Uses, positions: Int32Array): void {
  const fields = new Map<number, FieldValues>();
  for (const access of accesses) {
    if (access.kind !== "store") continue;
    const { offset, storage } = access.data;
    if (!fields.has(offset)) fields.set(offset, new FieldValues(b, object, storage, positions));
    fields.get(offset)!.stores.push(access);
  }
  for (const load of accesses) {
    if (load.kind !== "load") continue;
    const { offset, storage, region } = load.data;
    const value = fields.get(offset)?.before(load) ?? b.defaultValue(storage);
    const isWhole = storage.shift >= 2 || region >= Region.firstField;
    b.graph.replace(load, isWhole ? value : narrowInPlaceOf(b, load, value));
  }
  for (const node of capturers) {
    const virtuals = (node.state!.virtuals ??= new Map());
    if (virtuals.has(object)) continue;
    virtuals.set(
      object,
      Array.from(fields, ([offset, field]) => ({ offset, storage: field.storage, value: field.before(node) })),
    );
  }
}

/** A store to an element keeps only the low bits. */
function narrowInPlaceOf(b: NodeBuilder, load: NodeOf<"load">, value: Node): Node {
  const { storage } = load.data;
  const narrowed =
    storage === Kinds.C
      ? b.create("pure", ValueType.i32, [value, b.int(0xffff)], AND)
      : b.create("pure", ValueType.i32, [value], operator(storage === Kinds.S ? "i32.extend16_s" : "i32.extend8_s"));
  const { nodes } = (narrowed.block = load.block!);
  nodes.splice(nodes.indexOf(load), 0, narrowed);
  return narrowed;
}

/** Puts one field into SSA form: finds the store that reaches a point, and makes phis where several do. */
class FieldValues {
  /** In graph order. */
  readonly stores: Node[] = [];
  private readonly atStart = new Map<Block, Node>();

  constructor(
    private readonly b: NodeBuilder,
    private readonly object: Node,
    readonly storage: Kind,
    private readonly positions: Int32Array,
  ) {}

  before(node: Node): Node {
    const { stores, positions } = this;
    const last = stores.at(-1)!;
    // Most objects are filled in where they are made, and never changed.
    if (last.block === this.object.block && positions[last.id] < positions[node.id]) return last.inputs[0];
    return this.within(node.block!, positions[node.id]);
  }

  private within(block: Block, position: number): Node {
    const store = this.stores.findLast((each) => each.block === block && this.positions[each.id] < position);
    if (store) return store.inputs[0];
    if (block === this.object.block) return this.b.defaultValue(this.storage);
    if (block.predecessors.length === 1) return this.within(block.predecessors[0], Infinity);
    let phi = this.atStart.get(block);
    if (!phi) {
      this.atStart.set(block, (phi = this.b.phi(block, [], this.storage)));
      phi.inputs = mapped(block.predecessors, (predecessor) => this.within(predecessor, Infinity));
    }
    return phi;
  }
}
