import { ValueType } from "../../../wasm/operators.js";
import type { FrameState } from "../ir/frame-state.js";
import type { Block, Graph } from "../ir/graph.js";
import { mapped } from "../ir/lists.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import { hasEffect, type Node, type Store } from "../ir/node.js";
import { type Allocate, type Escapes, isUniform, type Uses } from "./escape-analysis.js";

/** An object must escape in fewer runs than this share of those that make it. */
const MAX_ESCAPING_SHARE = 0.7;
const MAX_COPIES = 3;

/**
 * Partial escape analysis. An object that escapes only on some paths is copied on each of them, just before it does, and
 * the code from there on uses the copy. The original then escapes nowhere, and scalar replacement removes it.
 * Returns whether anything was changed.
 */
export function sinkAllocations(b: NodeBuilder, { objects, positions }: Escapes): boolean {
  const isAfter = (node: Node, point: Node): boolean =>
    node.block === point.block ? positions[node.id] > positions[point.id] : point.block!.dominates(node.block!);
  // One object at a time, as a copy makes the analysis of others out of date.
  for (const [object, uses] of objects) {
    if (uses.flowsOn) continue;
    const firsts = uses.escapes.filter((node) => !uses.escapes.some((other) => isAfter(node, other)));
    const frequency = firsts.reduce((sum, { block }) => sum + block!.frequency, 0);
    if (firsts.length > MAX_COPIES || frequency >= MAX_ESCAPING_SHARE * object.block!.frequency) continue;
    const anchors = [...new Set(firsts.map(anchorOf))];
    if (!anchors.every((anchor): anchor is Node => anchor !== null && isAfter(anchor, object)) || !isUniform(uses))
      continue;

    const users = [...uses.accesses, ...uses.escapes, ...uses.capturers, ...uses.lockTests];
    const isAmbiguous = (anchor: Node): boolean => {
      const later = reachableFrom(anchor.block!, object.block!);
      return later.has(anchor.block!) || users.some((user) => later.has(user.block!) && !isAfter(user, anchor));
    };
    if (anchors.some(isAmbiguous)) continue;
    for (const anchor of anchors) {
      const copy = copyAfter(b, anchor, object, uses);
      substitute(
        b.graph,
        users.filter((user) => isAfter(user, anchor)),
        object,
        copy,
      );
    }
    return true;
  }
  return false;
}

/** The anchor that the builder put before an escape. Only the copies of other objects may have come between them. */
function anchorOf(escape: Node): Node | null {
  const { nodes } = escape.block!;
  const end = nodes.indexOf(escape);
  const start = nodes.findLastIndex((node, at) => at < end && node.kind === "anchor");
  const between = nodes.slice(start + 1, end);
  const isRepeatable = (node: Node): boolean =>
    !hasEffect(node) || (node.kind === "store" && between.includes(node.inputs[1]));
  return start >= 0 && between.every(isRepeatable) ? nodes[start] : null;
}

/** The blocks that control can reach from `start` before it makes the object anew. */
function reachableFrom(start: Block, allocating: Block): Set<Block> {
  const reached = new Set(start.successors);
  reached.delete(allocating);
  for (const { successors } of reached) for (const next of successors) if (next !== allocating) reached.add(next);
  return reached;
}

function copyAfter(b: NodeBuilder, anchor: Node, object: Allocate, { accesses }: Uses): Node {
  const copy = b.create("allocate", ValueType.i32, [], object.data);
  copy.isReference = copy.isNonNull = true;
  copy.state = anchor.state;
  const fields = new Map<number, Store>();
  for (const access of accesses) if (access.kind === "store") fields.set(access.data.offset, access.data);
  const added: Node[] = [copy];
  for (const field of fields.values()) {
    const value = b.create("load", field.storage.type, [object], field);
    value.isReference = field.storage.isReference;
    added.push(value, b.create("store", ValueType.none, [value, copy], { ...field, needsBarrier: false }));
  }
  const { nodes } = anchor.block!;
  for (const node of added) node.block = anchor.block;
  nodes.splice(nodes.indexOf(anchor) + 1, 0, ...added);
  return copy;
}

/** States are shared with nodes that keep the original, so the users get new ones. */
function substitute(graph: Graph, users: readonly Node[], object: Node, copy: Node): void {
  const swap = <Slot extends Node | null>(value: Slot): Slot | Node => (value === object ? copy : value);
  const states = new Map<FrameState, FrameState>();
  const swapIn = (state: FrameState): FrameState => {
    let swapped = states.get(state);
    if (swapped) return swapped;
    const virtuals = Array.from(
      state.virtuals ?? [],
      ([virtual, fields]) => [virtual, fields.map((field) => ({ ...field, value: swap(field.value) }))] as const,
    );
    swapped = {
      method: state.method,
      bci: state.bci,
      slots: mapped(state.slots, swap),
      caller: state.caller && swapIn(state.caller),
      virtuals: state.virtuals && new Map(virtuals),
      locks: state.locks && state.locks.map(({ object, flags }) => ({ object: swap(object), flags })),
    };
    states.set(state, swapped);
    graph.states.push(swapped);
    return swapped;
  };
  for (const user of new Set(users)) {
    user.inputs = mapped(user.inputs, swap);
    user.state &&= swapIn(user.state);
  }
}
