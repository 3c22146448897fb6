// Bytes in use before and after each collection, and beneath them its pause.
import type { JSX } from "preact";
import type { SpaceSizes } from "../../../heap/sizing.js";
import { total } from "../../../heap/statistics.js";
import type { CollectionSummary, HeapPicture } from "../../view.js";
import { text } from "../language.js";
import { size } from "../parts.js";

const PLOT = { left: 52, right: 276, top: 8, bottom: 78 };
const PAUSES = { top: 90, bottom: 114 };
const LEAST_COLUMNS = 6;

export function Chart({
  collections,
  heap: { spaces },
}: {
  collections: readonly CollectionSummary[];
  heap: HeapPicture;
}): JSX.Element {
  if (collections.length === 0) return <p class="note">{text.noCollection}</p>;

  const now = { eden: spaces.eden.used, survivor: spaces.survivor.used, old: spaces.old.used };
  const step = (PLOT.right - PLOT.left) / Math.max(LEAST_COLUMNS, collections.length + 1);
  const xOf = (index: number) => PLOT.left + step * (index + 0.5);
  const points = [
    ...collections.flatMap(({ before, after }, index) => [before, after].map((used) => ({ x: xOf(index), used }))),
    { x: xOf(collections.length), used: now },
  ];
  const most = Math.max(...points.map(({ used }) => total(used)));
  const longest = Math.max(0.1, ...collections.map(({ pauseMs }) => pauseMs));
  const line = (bytes: (used: SpaceSizes) => number) =>
    points.map(({ x, used }) => `${x},${PLOT.bottom - ((PLOT.bottom - PLOT.top) * bytes(used)) / most}`).join(" ");
  const summary = text.chartSummary(collections.length, size(most), longest.toFixed(1));
  return (
    <svg viewBox="0 0 280 132" role="img" aria-label={summary}>
      <path
        class="axis"
        d={`M${PLOT.left} ${PLOT.top}V${PLOT.bottom}H${PLOT.right}M${PLOT.left} ${PAUSES.top}V${PAUSES.bottom}H${PLOT.right}`}
      />
      <text x={PLOT.left - 4} y={PLOT.top + 5} text-anchor="end">
        {size(most)}
      </text>
      <text x={PLOT.left - 4} y={PLOT.bottom} text-anchor="end">
        0
      </text>
      <text x={PLOT.left - 4} y={PAUSES.top + 7} text-anchor="end">{`${longest.toFixed(1)} ms`}</text>
      <polyline class="old" points={line(({ old }) => old)} />
      <polyline class="total" points={line(total)} />
      {collections.map(({ id, isMinor, pauseMs }, index) => {
        const height = Math.max(1, ((PAUSES.bottom - PAUSES.top) * pauseMs) / longest);
        return (
          <rect
            key={id}
            class={isMinor ? "minor" : "full"}
            x={xOf(index) - step / 4}
            width={step / 2}
            y={PAUSES.bottom - height}
            height={height}
          >
            <title>{`${text.collectionName(isMinor, id + 1)}: ${pauseMs.toFixed(1)} ms`}</title>
          </rect>
        );
      })}
      <text x={PLOT.right} y="128" text-anchor="end">
        {text.chartLegend}
      </text>
    </svg>
  );
}
