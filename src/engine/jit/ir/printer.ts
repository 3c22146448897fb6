import type { Graph } from "./graph.js";
import type { FrameState, Node } from "./node.js";

/** The graph as text, for `-XX:PrintIR`. */
export function printGraph(graph: Graph): string {
  const lines = graph.blocks.flatMap((block) => {
    const from = block.predecessors.map(({ order }) => ` b${order}`).join("");
    const to = block.successors.map(({ order }) => ` b${order}`).join("");
    return [
      `b${block.order}${block.isLoopHeader ? " loop" : ""} (${block.frequency.toPrecision(2)})${from && ` from${from}`}:`,
      ...[...block.phis, ...block.nodes].map((node) => `  ${describe(node)}`),
      `  ${block.ending}${block.control ? ` ${nameOf(block.control)}` : ""}${to}`,
    ];
  });
  return `${lines.join("\n")}\n`;
}

function nameOf(node: Node | null): string {
  if (!node) return "_";
  if (node.kind === "constant") return node.isReference ? "null" : String(node.value);
  return node.kind === "object" ? `@${node.value.toString(16)}` : `v${node.id}`;
}

function describe(node: Node): string {
  const words = [`${nameOf(node)} =`, node.operator?.name ?? node.kind];
  if (node.kind === "helper") words.push(node.helper.name);
  if (node.kind === "call") words.push(node.call.dispatch, `${node.call.target.holder.name}.${node.call.target.name}`);
  if (node.kind === "guard") words.push(`(${node.cause})`);
  words.push(...node.inputs.map(nameOf));
  if (node.storage || node.kind === "parameter") words.push(`${node.storage?.letter ?? ""}+${node.value}`);
  if (node.state) words.push(describeState(node.state));
  for (const [object, fields] of node.virtuals ?? [])
    words.push(`${nameOf(object)}={${fields.map(({ value }) => nameOf(value)).join(" ")}}`);
  return words.join(" ");
}

function describeState({ method, bci, slots, caller }: FrameState): string {
  return `[${method.name}@${bci} ${slots.map(nameOf).join(" ")}]${caller ? describeState(caller) : ""}`;
}
