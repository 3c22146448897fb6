import { ValueType } from "../../../wasm/operators.js";
import type { FrameState } from "./frame-state.js";
import type { Graph } from "./graph.js";
import { type Access, type Node, Region, type SymbolIndex } from "./node.js";

/** The graph as text, for `-XX:PrintIR` and for tests. Values are numbered in the order in which they are defined. */
export function printGraph(graph: Graph, symbolName: (symbol: SymbolIndex) => string): string {
  const numbers = new Map<Node, number>();
  const numberOf = (node: Node): number => numbers.get(node) ?? numbers.set(node, numbers.size).size - 1;
  for (const { phis, nodes } of graph.blocks) [...phis, ...nodes].filter(hasValue).forEach(numberOf);

  function nameOf(node: Node | null): string {
    if (!node) return "_";
    if (node.kind === "constant") return node.isReference ? "null" : `${node.data}${SUFFIXES[node.type] ?? ""}`;
    if (node.kind === "record" || node.kind === "datum" || node.kind === "object")
      return `${SIGILS[node.kind]}${symbolName(node.data)}`;
    return `v${numberOf(node)}`;
  }

  function describeAccess({ storage, region, offset }: Access): string {
    const place = region >= Region.firstField ? symbolName(region - Region.firstField) : (REGIONS[region] ?? "element");
    return `${storage.letter}+${offset}:${place}`;
  }

  function operation(node: Node): string {
    switch (node.kind) {
      case "pure":
        return node.data.name;
      case "parameter":
        return `parameter ${node.isReference ? "A" : LETTERS[node.type]}+${node.data}`;
      case "load":
      case "store":
        return `${node.kind} ${describeAccess(node.data)}`;
      case "guard":
        return `guard (${node.data})`;
      case "allocate":
        return `allocate ${symbolName(node.data.type)}${node.data.length === null ? "" : `*${node.data.length}`}`;
      case "helper":
        return `helper ${node.data.name}`;
      case "call":
        return `call ${symbolName(node.data.target)}${node.data.dispatch === "exact" ? "" : " virtual"}`;
      default:
        return node.kind;
    }
  }

  function describeState(state: FrameState): string {
    let text = "";
    for (let frame: FrameState | null = state; frame; frame = frame.caller)
      text += ` [${[`${symbolName(frame.method)}@${frame.bci}`, ...frame.slots.map(nameOf)].join(" ")}]`;
    for (const [object, fields] of state.virtuals ?? [])
      text += ` ${nameOf(object)}={${fields.map(({ value }) => nameOf(value)).join(" ")}}`;
    for (const { object } of state.locks ?? []) text += ` locks ${nameOf(object)}`;
    return text;
  }

  const describe = (node: Node): string =>
    (hasValue(node) ? `${nameOf(node)} = ` : "") +
    [operation(node), ...node.inputs.map(nameOf)].join(" ") +
    (node.state ? describeState(node.state) : "");

  const lines = graph.blocks.flatMap((block) => {
    const from = block.predecessors.map(({ order }) => ` b${order}`).join("");
    const to = block.successors.map(({ order }) => ` b${order}`).join("");
    return [
      `b${block.order}${block.isLoopHeader ? " loop" : ""} (${Number(block.frequency.toPrecision(2))})${from && ` from${from}`}:`,
      ...[...block.phis, ...block.nodes].map((node) => `  ${describe(node)}`),
      `  ${block.ending}${block.control ? ` ${nameOf(block.control)}` : ""}${to}`,
    ];
  });
  return `${lines.join("\n")}\n`;
}

const { i32, i64, f32, f64 } = ValueType;
const LETTERS: Readonly<Record<number, string>> = { [i32]: "I", [i64]: "J", [f32]: "F", [f64]: "D" };
const SUFFIXES: Readonly<Record<number, string | undefined>> = { [i64]: "L", [f32]: "F", [f64]: "D" };
const SIGILS = { record: "&", datum: "#", object: "@" };
const REGIONS: Readonly<Record<number, string | undefined>> = {
  [Region.fixed]: "fixed",
  [Region.anywhere]: "anywhere",
};

const hasValue = (node: Node): boolean => node.type !== ValueType.none;
