// The spaces and their objects. Each object has a place of its own, so that one that moves is seen to slide.
import type { JSX } from "preact";
import { hex } from "../../../memory/address-map.js";
import type { Census, HeapPicture, ObjectView, SpaceName } from "../../view.js";
import { say, text } from "../language.js";
import { Meter, type Props, size } from "../parts.js";

/** In pixels, but for widths, which are shares of `COLUMNS`. */
const COLUMNS = 6;
const ROW = 32;
const CHIP = 22;
const HEADER = 44;
const GAP = 6;
/** Of more, only the followed object's are drawn. The graph shows them all. */
const MAX_ARROWS = 8;

type Box = "eden" | "survivor 0" | "survivor 1" | "old";

const BOXES: Readonly<Record<Box, { band: number; column: number; columns: number }>> = {
  eden: { band: 0, column: 0, columns: COLUMNS },
  "survivor 0": { band: 1, column: 0, columns: COLUMNS / 2 },
  "survivor 1": { band: 1, column: COLUMNS / 2, columns: COLUMNS / 2 },
  old: { band: 2, column: 0, columns: COLUMNS },
};

/** An object, and the cell that it is drawn in. */
export interface Placed {
  readonly object: ObjectView;
  readonly box: Box;
  readonly cell: number;
  readonly isHighlighted?: boolean;
}

const boxOf = ({ survivor }: HeapPicture, space: SpaceName): Box =>
  space === "survivor" ? `survivor ${survivor}` : space;

export function placeObjects(picture: HeapPicture): Placed[] {
  const filled = { eden: 0, survivor: 0, old: 0 };
  return picture.objects.map((object) => ({ object, box: boxOf(picture, object.space), cell: filled[object.space]++ }));
}

export function ObjectChip({
  session,
  object,
  style,
  isHighlighted,
}: Props & { object: ObjectView; style?: Record<string, string>; isHighlighted?: boolean }): JSX.Element {
  const { id, label, age, root, reach, space } = object;
  const number = / #\d+$/.exec(label)?.[0] ?? "";
  const facts = [
    label,
    space === "old" ? text.old : text.age(age),
    ...(root ? [text.heldBy(say(root))] : []),
    ...(reach && reach !== "strong" ? [text.reaches[reach][0]] : []),
  ];
  return (
    <button
      class={`chip ${root ? "rooted" : ""} ${reach === "none" || reach === "weak" ? "garbage" : ""} ${isHighlighted ? "highlighted" : ""}`}
      style={style}
      aria-pressed={id === session.focus.object}
      aria-label={facts.join(", ")}
      title={`${facts.join(", ")}, ${text.atAddress(hex(object.address))}`}
      onClick={() => session.showObject(id)}
    >
      <span class="label">{number ? label.slice(0, -number.length) : label}</span>
      {number && <span class="number">{number}</span>}
      {space === "survivor" && <span class="age" data-age={age} />}
    </button>
  );
}

interface DiagramProps extends Props {
  /** In the middle of a collection, both: what is copied takes room before the rest is freed. */
  readonly pictures: readonly HeapPicture[];
  readonly placed: readonly Placed[];
  /** Room is kept for these too, so that the boxes stand still while a collection plays. */
  readonly others: readonly Placed[];
  readonly census: Readonly<Record<SpaceName, Census>> | null;
}

export function HeapDiagram({ session, pictures, placed, others, census }: DiagramProps): JSX.Element {
  const rowOf = ({ box, cell }: Placed) => Math.floor(cell / BOXES[box].columns);
  const heights = [1, 1, 1].map(
    (least, band) =>
      HEADER +
      ROW *
        Math.max(
          least,
          ...[...placed, ...others].filter(({ box }) => BOXES[box].band === band).map((each) => rowOf(each) + 1),
        ),
  );
  const topOf = (band: number) => heights.slice(0, band).reduce((sum, height) => sum + height + GAP, 0);
  const pointOf = (each: Placed) => ({
    x: BOXES[each.box].column + (each.cell % BOXES[each.box].columns),
    y: topOf(BOXES[each.box].band) + HEADER + ROW * rowOf(each),
  });
  const share = (columns: number) => `${(100 * columns) / COLUMNS}%`;
  const height = topOf(heights.length) - GAP;
  const chosen = session.focus.object;
  const references = placed.flatMap((from) =>
    placed.filter((to) => to !== from && from.object.references.includes(to.object.id)).map((to) => ({ from, to })),
  );

  const isChosen = ({ from, to }: (typeof references)[number]) => from.object.id === chosen || to.object.id === chosen;
  const arrows = references.length <= MAX_ARROWS ? references : references.filter(isChosen);

  return (
    <div class="diagram" style={{ height: `${height}px` }}>
      {(Object.keys(BOXES) as Box[]).map((box) => {
        const { band, column, columns } = BOXES[box];
        const space = box === "eden" || box === "old" ? box : "survivor";
        const name = space === "survivor" ? text.survivor(box.at(-1)!) : text.spaces[space];
        const { capacity } = pictures[0].spaces[space];
        const used = Math.max(
          ...pictures.map((picture) => (boxOf(picture, space) === box ? picture.spaces[space].used : 0)),
        );
        const counted = used > 0 && census?.[space].count ? census[space] : null;
        const largest = counted?.largest.map(({ type, count }) => `${text.number(count)} ${type}`).join(", ");
        return (
          <section
            key={box}
            class="box"
            aria-label={name}
            style={{
              top: `${topOf(band)}px`,
              height: `${heights[band]}px`,
              left: share(column),
              width: `calc(${share(columns)} - ${column + columns < COLUMNS ? GAP : 0}px)`,
            }}
          >
            <p>
              <strong>{name}</strong>
              <Meter name={text.inUse(name)} used={used} capacity={capacity} />
              <span class="note">{text.usedOf(size(used), size(capacity))}</span>
            </p>
            {counted && (
              <p class="note census" title={largest}>
                {text.census(counted.count, largest!)}
              </p>
            )}
          </section>
        );
      })}
      {placed
        .toSorted((one, other) => one.object.id.localeCompare(other.object.id))
        .map((each) => (
          <ObjectChip
            key={each.object.id}
            session={session}
            {...each}
            style={{
              left: `calc(${share(pointOf(each).x)} + 5px)`,
              top: `${pointOf(each).y}px`,
              width: `calc(${share(1)} - 13px)`,
            }}
          />
        ))}
      <svg class="arrows" aria-hidden="true" viewBox={`0 0 ${COLUMNS * 100} ${height}`} preserveAspectRatio="none">
        <marker
          id="head"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {arrows.map(({ from, to }) => (
          <path
            key={from.object.id + to.object.id}
            class={isChosen({ from, to }) ? "arrow chosen" : "arrow"}
            d={curve(pointOf(from), pointOf(to))}
            marker-end="url(#head)"
          />
        ))}
      </svg>
    </div>
  );
}

/** Between the edges that face each other; within a row, it hangs beneath. */
function curve(from: { x: number; y: number }, to: { x: number; y: number }): string {
  const [x0, x1] = [from.x * 100 + (to.x > from.x ? 70 : 30), to.x * 100 + (to.x > from.x ? 30 : 70)];
  const [y0, y1] = [from.y + (to.y >= from.y ? CHIP : 0), to.y + (to.y <= from.y ? CHIP : 0)];
  return from.y === to.y ? `M${x0} ${y0}Q${(x0 + x1) / 2} ${y0 + 16} ${x1} ${y1}` : `M${x0} ${y0}L${x1} ${y1}`;
}
