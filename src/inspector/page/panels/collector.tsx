import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { View } from "../../view.js";
import { text } from "../language.js";
import { type Props, Region, size } from "../parts.js";
import { Chart } from "./chart.js";
import { GRAPH_SIZE, ObjectGraph } from "./graph.js";
import { HeapDiagram, placeObjects } from "./heap-diagram.js";
import { ObjectDetails } from "./object-details.js";
import { scenesOf } from "./playback.js";

const SCENE_MS = 1800;

export function CollectorPanel({ session, view }: Props & { view: View }): JSX.Element | null {
  const [playback, setPlayback] = useState<{ scene: number; isPlaying: boolean } | null>(null);
  const latest = view.heapPanel?.latest;
  const scenes = latest ? scenesOf(latest) : [];
  const { lastMove, isBusy } = session;
  const hasJustCollected =
    !isBusy && view.status === "paused" && lastMove?.kind === "run to" && view.reason?.[0] === "collectionName";
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  useLayoutEffect(
    () => setPlayback(hasJustCollected && !isStill ? { scene: 0, isPlaying: true } : null),
    [lastMove, hasJustCollected],
  );
  useEffect(() => {
    if (!playback?.isPlaying) return;
    const timer = setTimeout(
      () => setPlayback(playback.scene + 1 < scenes.length ? { ...playback, scene: playback.scene + 1 } : null),
      SCENE_MS,
    );
    return () => clearTimeout(timer);
  }, [playback]);
  if (!view.heapPanel) return null;

  const { census, collections, graph } = view.heapPanel;
  const scene = playback && scenes.at(playback.scene);
  const { youngSize, maxHeapSize } = session.documents.project.settings;
  const legend = text.heapLegend(size(youngSize), size(maxHeapSize), view.heap.tenuringThreshold);
  const showsGraph = session.focus.graphSize !== undefined;
  const tabs = (
    <div role="tablist" aria-label={text.heapViews} class="tabs">
      {[undefined, GRAPH_SIZE].map((graphSize) => (
        <button role="tab" aria-selected={showsGraph === !!graphSize} onClick={() => session.look({ graphSize })}>
          {graphSize ? text.graph : text.spacesName}
        </button>
      ))}
    </div>
  );
  const details = (
    <>
      <ObjectDetails session={session} object={view.object} />
      <Region name={text.chart} class="chart">
        <Chart collections={collections} heap={view.heap} />
      </Region>
    </>
  );
  if (showsGraph)
    return (
      <>
        <ObjectGraph session={session} graph={graph}>
          {tabs}
        </ObjectGraph>
        {details}
      </>
    );
  return (
    <>
      <div class="playback" role="group" aria-label={text.latestCollection}>
        <div class="bar">
          {tabs}
          <button class="scene" aria-pressed={!scene} onClick={() => setPlayback(null)}>
            {text.now}
          </button>
          {latest && (
            <button
              aria-label={text.play(text.collectionName(latest.isMinor, latest.id + 1))}
              title={text.play(text.collectionName(latest.isMinor, latest.id + 1))}
              onClick={() => setPlayback({ scene: 0, isPlaying: true })}
            >
              {text.play("").trim()}
            </button>
          )}
          {scenes.map(({ name }, index) => (
            <button
              class="scene"
              aria-pressed={index === playback?.scene}
              onClick={() => setPlayback({ scene: index, isPlaying: false })}
            >
              {name}
            </button>
          ))}
        </div>
        <p class={scene ? "caption" : "caption note"} role="note" aria-label={text.caption} aria-live="polite">
          {scene?.caption ?? legend}
        </p>
      </div>
      <div class="scroll spaces" role="group" aria-label={text.spacesName} tabIndex={0}>
        <HeapDiagram
          session={session}
          pictures={scene?.pictures ?? [view.heap]}
          placed={scene?.placed ?? placeObjects(view.heap)}
          others={scene ? scenes.flatMap(({ placed }) => placed) : []}
          census={scene ? null : census}
        />
      </div>
      {details}
    </>
  );
}
