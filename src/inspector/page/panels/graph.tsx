// The objects that the program's variables lead to, with pan, zoom and search.
import { select } from "d3-selection";
import { zoom, type ZoomTransform, zoomIdentity } from "d3-zoom";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphNode, GraphView } from "../../view.js";
import { text } from "../language.js";
import type { Props } from "../parts.js";
import { layOut, scaleToFit, type Size } from "./graph-layout.js";
import { StructureSwitch } from "./object-details.js";

/** How many objects a graph has at first, and at most. */
export const GRAPH_SIZE = 120;
const LARGEST_GRAPH = 960;

/** In pixels, for a monospaced font. */
const CHARACTER = 7.3;
const LINE = 15;
const PADDING = 6;
/** A graph opens no smaller than this, even if it then does not fit. */
const LEGIBLE_SCALE = 0.7;

const widthOf = (line: string): number => CHARACTER * line.replace(/[\u1100-\uffff]/g, "  ").length;

function linesOf({ variables, label, lines, leftOut }: GraphNode): { line: string; kind: string }[] {
  return [
    ...(variables.length > 0 ? [{ line: `▸ ${variables.join(", ")}`, kind: "variables" }] : []),
    { line: label, kind: "label" },
    ...lines.map((line) => ({ line, kind: "" })),
    ...(leftOut > 0 ? [{ line: text.andMore(leftOut), kind: "more" }] : []),
  ];
}

function sizeOf(node: GraphNode): Size {
  const lines = linesOf(node);
  return {
    width: Math.max(...lines.map(({ line }) => widthOf(line))) + 2 * PADDING,
    height: LINE * lines.length + PADDING,
  };
}

export function ObjectGraph({
  session,
  graph,
  children,
}: Props & { graph: GraphView | null; children: ComponentChildren }): JSX.Element {
  const { nodes = [], isCut = false } = graph ?? {};
  const { graphSize = GRAPH_SIZE, object: chosen, showsStructure } = session.focus;
  const canvas = useRef<SVGSVGElement>(null);
  const [room, setRoom] = useState<Size | null>(null);
  const [transform, setTransform] = useState<ZoomTransform>(zoomIdentity);
  const [search, setSearch] = useState({ query: "", hit: 0 });
  const wasMoved = useRef(false);
  const zooming = useMemo(
    () =>
      zoom<SVGSVGElement, unknown>()
        .scaleExtent([0.02, 3])
        .on("zoom", (event: { transform: ZoomTransform; sourceEvent: unknown }) => {
          wasMoved.current ||= Boolean(event.sourceEvent);
          setTransform(event.transform);
        }),
    [],
  );
  const surface = () => select(canvas.current!);
  useLayoutEffect(() => {
    surface().call(zooming);
    const observer = new ResizeObserver(([{ contentRect }]) => setRoom(contentRect));
    observer.observe(canvas.current!);
    return () => observer.disconnect();
  }, []);

  const indexes = new Map(nodes.map(({ id }, index) => [id, index]));
  const arrows = nodes.flatMap(({ edges }, from) =>
    edges.map(({ label, to }) => ({ label, from, to: indexes.get(to)!, width: widthOf(label), height: LINE })),
  );
  const sizes = nodes.map(sizeOf);
  const layout = useMemo(
    () => (room && nodes.length > 0 ? layOut(sizes, arrows, room) : null),
    [JSON.stringify([sizes, arrows]), room],
  );
  const centreOn = (index: number) =>
    layout && zooming.translateTo(surface(), layout.boxes[index].x, layout.boxes[index].y);
  const fit = (least = 0) => {
    if (!layout) return;
    const scale = Math.max(scaleToFit(layout, room!), least);
    // What does not fit begins at the first object.
    const shift = (space: number, drawn: number, first: number) =>
      drawn * scale <= space
        ? (space - drawn * scale) / 2
        : Math.max(Math.min(0, space / 2 - first * scale), space - drawn * scale);
    const { x, y } = layout.boxes[0];
    zooming.transform(
      surface(),
      zoomIdentity.translate(shift(room!.width, layout.width, x), shift(room!.height, layout.height, y)).scale(scale),
    );
  };
  useLayoutEffect(() => void (wasMoved.current = false), [showsStructure]);
  useLayoutEffect(() => void (wasMoved.current || fit(LEGIBLE_SCALE)), [layout]);

  const query = search.query.trim().toLowerCase();
  const hits = nodes.flatMap((node, index) => {
    const words = [
      ...linesOf(node).map(({ line }) => line),
      ...arrows.filter(({ to }) => to === index).map(({ label }) => label),
    ];
    return query && words.some((each) => each.toLowerCase().includes(query)) ? index : [];
  });
  useLayoutEffect(() => void (hits.length > 0 && centreOn(hits[search.hit % hits.length])), [search]);
  const scaleBy = (factor: number) => ((wasMoved.current = true), zooming.scaleBy(surface(), factor));

  return (
    <>
      <div class="playback bar">
        {children}
        <input
          type="search"
          aria-label={text.search}
          placeholder={text.search}
          value={search.query}
          onInput={({ currentTarget }) => setSearch({ query: currentTarget.value, hit: 0 })}
          onKeyDown={({ key }) => key === "Enter" && setSearch({ ...search, hit: search.hit + 1 })}
        />
        <span class="note" aria-live="polite">
          {query && text.hits(hits.length)}
        </span>
        <button aria-label={text.zoomOut} onClick={() => scaleBy(1 / 1.4)}>
          −
        </button>
        <button aria-label={text.zoomIn} onClick={() => scaleBy(1.4)}>
          +
        </button>
        <button onClick={() => fit()}>{text.fit}</button>
        <StructureSwitch session={session} />
        {isCut && graphSize < LARGEST_GRAPH && (
          <button onClick={() => session.look({ graphSize: 2 * graphSize })}>{text.drawMore}</button>
        )}
      </div>
      <svg class="graph" ref={canvas} role="group" aria-label={text.graph}>
        <marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {graph && nodes.length === 0 && (
          <text class="more" x="50%" y="50%" text-anchor="middle">
            {text.emptyGraph}
          </text>
        )}
        <g transform={transform.toString()}>
          {layout?.arrows.map(({ points, x, y }, index) => (
            <g class="edge">
              <path d={`M${points.map((point) => `${point.x} ${point.y}`).join("L")}`} marker-end="url(#tip)" />
              <text x={x} y={y + 4} text-anchor="middle">
                {arrows[index].label}
              </text>
            </g>
          ))}
          {layout?.boxes.map(({ x, y, width, height }, index) => (
            <g
              key={nodes[index].id}
              class={hits.includes(index) ? "node found" : "node"}
              role="button"
              tabindex={0}
              aria-pressed={nodes[index].id === chosen}
              transform={`translate(${x - width / 2} ${y - height / 2})`}
              onClick={() => session.showObject(nodes[index].id)}
              onKeyDown={({ key }) => key === "Enter" && session.showObject(nodes[index].id)}
              onFocus={({ currentTarget }) => currentTarget.matches(":focus-visible") && centreOn(index)}
            >
              <rect width={width} height={height} rx="4" />
              {linesOf(nodes[index]).map(({ line, kind }, row) => (
                <text class={kind} x={PADDING} y={LINE * (row + 1)}>
                  {line}
                </text>
              ))}
            </g>
          ))}
        </g>
      </svg>
    </>
  );
}
