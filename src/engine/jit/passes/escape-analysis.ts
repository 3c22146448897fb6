import type { JavaBuilder } from "../frontend/java-builder.js";
import type { Block, Graph } from "../ir/graph.js";
import { ANYWHERE, forEachCaptured, type Node } from "../ir/node.js";
import { removeRedundantPhis } from "./redundant-phis.js";

/** Removing an object may free those that only it held. */
const MAX_ROUNDS = 4;

interface Uses {
  readonly accesses: Node[];
  /** The nodes whose states name the object. */
  readonly capturers: Node[];
}

/**
 * Scalar replacement: an object that is only ever the base of field accesses is not allocated, and its fields become values.
 * A state that names it gets the fields' values, from which deoptimisation allocates it after all.
 */
export function replaceScalars(b: JavaBuilder): void {
  const { graph } = b;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const objects = findUnescaped(graph);
    if (objects.size === 0) return;
    for (const [object, uses] of objects) dissolve(b, object, uses);
    const isGone = (node: Node): boolean => node.isVirtual || (node.kind === "store" && node.inputs[1].isVirtual);
    for (const block of graph.blocks) block.nodes = block.nodes.filter((node) => !isGone(node));
    graph.applyReplacements();
    removeRedundantPhis(graph);
  }
}

function findUnescaped(graph: Graph): Map<Node, Uses> {
  const objects = new Map<Node, Uses>();
  let position = 0;
  for (const block of graph.blocks) {
    for (const node of block.nodes) {
      node.position = position++;
      if (node.kind === "allocate") objects.set(node, { accesses: [], capturers: [] });
      if (objects.size === 0) continue;
      const base = node.region <= ANYWHERE ? -1 : node.kind === "store" ? 1 : 0;
      node.inputs.forEach((input, index) => {
        if (input.kind !== "allocate") return;
        // An element's access has a check before it that reads the length, so this is a field's.
        if (index === base) objects.get(input)?.accesses.push(node);
        else objects.delete(input);
      });
    }
    if (block.control) objects.delete(block.control);
  }
  if (objects.size === 0) return objects;
  for (const block of graph.blocks) for (const phi of block.phis) for (const input of phi.inputs) objects.delete(input);
  if (objects.size === 0) return objects;
  for (const block of graph.blocks) {
    for (const node of block.nodes)
      if (node.state)
        forEachCaptured(node, (value) => value.kind === "allocate" && objects.get(value)?.capturers.push(node));
  }
  return objects;
}

function dissolve(b: JavaBuilder, object: Node, { accesses, capturers }: Uses): void {
  object.isVirtual = true;
  const stores = accesses.filter((node) => node.kind === "store");
  const offsets = [...new Set(stores.map((store) => store.number))];
  const fields = new Map(
    offsets.map((offset) => [
      offset,
      new FieldValues(
        b,
        object,
        stores.filter((store) => store.number === offset),
      ),
    ]),
  );
  for (const load of accesses)
    if (load.kind === "load") load.replacement = fields.get(load.number)?.before(load) ?? b.defaultValue(load.storage!);
  for (const node of capturers) {
    node.virtuals ??= new Map();
    if (node.virtuals.has(object)) continue;
    node.virtuals.set(
      object,
      [...fields].map(([offset, field]) => ({ offset, storage: field.stores[0].storage!, value: field.before(node) })),
    );
  }
}

/** Puts one field into SSA form: finds the store that reaches a point, and makes phis where several do. */
class FieldValues {
  private readonly atStart = new Map<Block, Node>();

  constructor(
    private readonly b: JavaBuilder,
    private readonly object: Node,
    /** In graph order. */
    readonly stores: readonly Node[],
  ) {}

  before(node: Node): Node {
    return this.within(node.block!, node.position);
  }

  private within(block: Block, position: number): Node {
    const store = this.stores.findLast((each) => each.block === block && each.position < position);
    if (store) return store.inputs[0];
    const storage = this.stores[0].storage!;
    if (block === this.object.block) return this.b.defaultValue(storage);
    if (block.predecessors.length === 1) return this.within(block.predecessors[0], Infinity);
    let phi = this.atStart.get(block);
    if (!phi) {
      this.atStart.set(block, (phi = this.b.phi(block, [], storage)));
      phi.inputs = block.predecessors.map((predecessor) => this.within(predecessor, Infinity));
    }
    return phi;
  }
}
