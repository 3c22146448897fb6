// The objects that the program's variables lead to, as a graph.
import type { Focus } from "../../messages.js";
import type { GraphNode, GraphView } from "../../view.js";
import { isOpaque } from "../heap/picture.js";
import type { Root } from "../heap/references.js";
import { rowsOf } from "./rows.js";
import type { ValueReader } from "./values.js";

/** The share of the graph's size that one object's rows may have. */
const ROWS_SHARE = 1 / 3;

/** Strings, boxes and other objects that are best read as values get no node, unless a variable holds them. */
export function readGraph(reader: ValueReader, roots: readonly Root[], followed: number, focus: Focus): GraphView {
  const { vm, numbers } = reader;
  const { graphSize = 0, showsStructure } = focus;
  const isValue = (object: number) => {
    const type = object === 0 ? null : vm.area.classOfObject(object);
    return !type || isOpaque(type) || type.superclass?.name === "java/lang/Enum" || reader.boxed(object) !== null;
  };
  const held = [...new Set([...roots.map(({ object }) => object), followed])].filter((object) => object !== 0);
  const objects = new Set(held.slice(0, graphSize));
  let isCut = held.length > graphSize;
  const admit = (object: number) => objects.has(object) || (objects.size < graphSize && objects.add(object).size > 0);

  const nodes: GraphNode[] = [];
  // A set's iterator also visits what is added on the way.
  for (const object of objects) {
    const { total, between } = isValue(object)
      ? { total: 0, between: () => [] }
      : rowsOf(reader, object, showsStructure);
    const lines: string[] = [];
    const edges: GraphNode["edges"][number][] = [];
    const edge = (label: string, to: number) => admit(to) && edges.push({ label, to: numbers.idOf(to) });
    let shown = 0;
    for (const { cell, target, key } of between(0, Math.ceil(graphSize * ROWS_SHARE))) {
      const name = key === undefined ? cell.name : reader.brief(key);
      if (key && !isValue(key)) edge("key", key);
      if (isValue(target) ? lines.push(`${name} = ${target ? reader.brief(target) : cell.text}`) : edge(name, target))
        shown++;
    }
    const variables = roots.flatMap((root) => (root.object === object ? variableName(root) : []));
    const label = reader.reference("", object).text;
    nodes.push({
      id: numbers.idOf(object),
      label,
      lines,
      edges,
      variables: [...new Set(variables)],
      leftOut: total - shown,
    });
    isCut ||= shown < total;
  }
  return { nodes, isCut };
}

function variableName(root: Root): string[] {
  const name = root.name();
  return name[0] === "localRoot" || name[0] === "staticRoot" ? [name[1]] : [];
}
