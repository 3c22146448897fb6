import { ValueType } from "../../../wasm/operators.js";
import { forEachCaptured, isVirtual } from "./frame-state.js";
import type { Block, Graph } from "./graph.js";
import { isConstant, type Node } from "./node.js";

const STATEFUL = ["guard", "poll", "allocate", "call", "anchor"];
const SUCCESSORS = { goto: 1, branch: 2, return: 0, unreachable: 0 };

/** Checks what every pass may count on and must leave true. Returns the first fault, or null. */
export function verifyGraph(graph: Graph): string | null {
  const positions = new Map<Node, number>();
  for (const block of graph.blocks) {
    for (const phi of block.phis) positions.set(phi, -1);
    block.nodes.forEach((node, position) => positions.set(node, position));
  }
  const isDefined = (value: Node, block: Block, position: number): boolean =>
    isConstant(value) ||
    (positions.has(value) &&
      (value.block === block ? positions.get(value)! < position : value.block!.dominates(block)));

  function faultOfPhi(phi: Node, { predecessors }: Block): string | null {
    if (phi.inputs.length !== predecessors.length) return "has not one input for each predecessor";
    if (phi.inputs.some(({ type }) => type !== phi.type)) return "has inputs of two types";
    const isEachDefined = phi.inputs.every((input, edge) => isDefined(input, predecessors[edge], Infinity));
    return isEachDefined ? null : "has an input that is not defined on its edge";
  }

  function faultOfNode(node: Node, block: Block, position: number): string | null {
    const { state } = node;
    if (node.block !== block) return "names another block";
    if (node.inputs.some((input) => input.type === ValueType.none)) return "has an input without a value";
    if (!node.inputs.every((input) => isDefined(input, block, position)))
      return "has an input that does not dominate it";
    if (STATEFUL.includes(node.kind) !== (state !== null)) return state ? "has a state" : "has no state";
    let isStateDefined = true;
    if (state)
      forEachCaptured(
        state,
        (value) => (isStateDefined &&= isVirtual(value, state) || isDefined(value, block, position)),
      );
    return isStateDefined ? null : "has a state with a value that does not dominate it";
  }

  function faultOfEdges(block: Block): string | null {
    const { ending, control, successors, predecessors } = block;
    if (ending !== "switch" && successors.length !== SUCCESSORS[ending]) return `has ${successors.length} successors`;
    if (control && !isDefined(control, block, Infinity)) return "ends with a value that does not dominate it";
    if (successors.some((next) => !next.predecessors.includes(block))) return "is unknown to a successor";
    if (successors.length > 1 && successors.some((next) => next.predecessors.length > 1)) return "has a critical edge";
    const isDominated = predecessors.every((previous) => block.dominator!.dominates(previous));
    return isDominated ? null : "can be reached without its dominator";
  }

  for (const block of graph.blocks) {
    const faults = [
      ["", faultOfEdges(block)],
      ...block.phis.map((phi, index) => [`phi ${index} of `, faultOfPhi(phi, block)]),
      ...block.nodes.map((node, at) => [`node ${at} (${node.kind}) of `, faultOfNode(node, block, at)]),
    ];
    const first = faults.find(([, fault]) => fault);
    if (first) return `${first[0]}b${block.order} ${first[1]}`;
  }
  return null;
}
