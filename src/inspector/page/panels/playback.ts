// Tells a collection that has happened as a few scenes. The collector does them in one pass; every place and age is its own.
import { total } from "../../../heap/statistics.js";
import type { CollectionView, HeapPicture, ObjectView } from "../../view.js";
import { text } from "../language.js";
import { size } from "../parts.js";
import { type Placed, placeObjects } from "./heap-diagram.js";

export interface Scene {
  readonly name: string;
  readonly caption: string;
  readonly pictures: readonly HeapPicture[];
  readonly placed: readonly Placed[];
}

export function scenesOf({ isMinor, cause, start, end, threadCount, pauseMs, before, after }: CollectionView): Scene[] {
  const first = placeObjects(start);
  const last = new Map(placeObjects(end).map((each) => [each.object.id, each]));
  const fate = ({ object }: Placed) => last.get(object.id);
  const withObject = (each: Placed, change: Partial<ObjectView>): Placed => ({
    ...each,
    object: { ...each.object, ...change },
  });
  const judged = first.map((each) => withObject(each, { reach: fate(each) ? "strong" : "none" }));
  const goesTo = (space: string) => (each: Placed) => each.object.space !== "old" && fate(each)?.object.space === space;
  const [isCopied, isPromoted] = [goesTo("survivor"), goesTo("old")];
  const move = (placed: readonly Placed[], moves: (each: Placed) => boolean, isAged: boolean): Placed[] =>
    placed.map((each) =>
      moves(each)
        ? { ...withObject(fate(each)!, isAged ? {} : { age: each.object.age }), isHighlighted: true }
        : { ...each, isHighlighted: false },
    );
  const shown = (test: (each: Placed) => boolean) => first.filter(test).length;

  const outcome = text.collectionOutcome(size(Math.max(0, total(before) - total(after))), pauseMs.toFixed(1));
  const scene = (
    name: keyof typeof text.scenes,
    caption: string,
    placed: readonly Placed[],
    pictures = [start],
  ): Scene => ({
    name: text.scenes[name],
    caption,
    pictures,
    placed,
  });

  const why = cause !== "Allocation Failure" ? text.collectionCause(cause) : isMinor ? text.edenIsFull : text.oldIsFull;
  const opening = [
    scene("stop", `${why} ${text.stopCaption(threadCount)}`, first),
    scene(
      "roots",
      text.rootsCaption,
      first.map((each) => ({ ...each, isHighlighted: each.object.root !== null })),
    ),
    scene(
      "reach",
      text.reachCaption(
        shown((each) => !fate(each)),
        isMinor,
      ),
      judged,
    ),
  ];
  if (!isMinor) {
    const compacted = move(judged.filter(fate), (each) => fate(each)!.object.address !== each.object.address, true);
    return [...opening, scene("compact", `${text.compactCaption} ${outcome}`, compacted, [end])];
  }
  const copying = [start, { ...end, spaces: { ...end.spaces, old: start.spaces.old } }];
  const aged = move(judged, isCopied, true);
  const promoted = aged.map((each, index) =>
    isPromoted(judged[index]) ? { ...fate(each)!, isHighlighted: true } : { ...each, isHighlighted: false },
  );
  return [
    ...opening,
    scene("copy", text.copyCaption(shown(isCopied)), move(judged, isCopied, false), copying),
    scene("age", text.ageCaption, aged, copying),
    scene("promote", text.promoteCaption(start.tenuringThreshold, shown(isPromoted)), promoted, [start, end]),
    scene("free", `${text.freeCaption} ${outcome}`, [...last.values()], [end]),
  ];
}
