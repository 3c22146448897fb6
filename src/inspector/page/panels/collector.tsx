import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { View } from "../../view.js";
import { type Props, Region, size } from "../parts.js";
import { Chart } from "./chart.js";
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
    !isBusy && view.status === "paused" && lastMove?.kind === "run to" && view.reason.includes("collection");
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

  const { census, collections } = view.heapPanel;
  const scene = playback && scenes.at(playback.scene);
  const { youngSize, maxHeapSize } = session.documents.project.settings;
  const legend = `▸ held by a variable · ✕ unreachable · a number is an age · arrows are references · only some objects are drawn. Young ${size(youngSize)}, heap ${size(maxHeapSize)}, tenuring threshold ${view.heap.tenuringThreshold}: see Settings.`;
  return (
    <>
      <div class="playback" role="group" aria-label="Latest collection">
        <p>
          <button class="scene" aria-pressed={!scene} onClick={() => setPlayback(null)}>
            Now
          </button>
          {latest && (
            <button
              onClick={() => setPlayback({ scene: 0, isPlaying: true })}
            >{`Play ${latest.isMinor ? "minor" : "full"} collection ${latest.id + 1}`}</button>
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
        </p>
        <p class={scene ? "caption" : "caption note"} role="note" aria-label="Caption" aria-live="polite">
          {scene?.caption ?? legend}
        </p>
      </div>
      <div class="scroll spaces" role="group" aria-label="Spaces">
        <HeapDiagram
          session={session}
          pictures={scene?.pictures ?? [view.heap]}
          placed={scene?.placed ?? placeObjects(view.heap)}
          others={scene ? scenes.flatMap(({ placed }) => placed) : []}
          census={scene ? null : census}
        />
      </div>
      <ObjectDetails session={session} object={view.object} />
      <Region name="Occupancy and pauses" class="chart">
        <Chart collections={collections} heap={view.heap} />
      </Region>
    </>
  );
}
