// Tells a collection that has happened as a few scenes. The collector does them in one pass; every place and age is its own.
import { total } from "../../../heap/statistics.js";
import type { CollectionView, HeapPicture, ObjectView } from "../../view.js";
import { plural, size } from "../parts.js";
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
  const judged = first.map((each) => withObject(each, { isReachable: fate(each) !== undefined }));
  const goesTo = (space: string) => (each: Placed) => each.object.space !== "old" && fate(each)?.object.space === space;
  const [isCopied, isPromoted] = [goesTo("survivor"), goesTo("old")];
  const move = (placed: readonly Placed[], moves: (each: Placed) => boolean, isAged: boolean): Placed[] =>
    placed.map((each) =>
      moves(each)
        ? { ...withObject(fate(each)!, isAged ? {} : { age: each.object.age }), isHighlighted: true }
        : { ...each, isHighlighted: false },
    );
  const shown = (test: (each: Placed) => boolean) => plural(first.filter(test).length, "object");

  const outcome = `It freed ${size(Math.max(0, total(before) - total(after)))} in ${pauseMs.toFixed(1)} ms, and the threads go on.`;
  const scene = (name: string, caption: string, placed: readonly Placed[], pictures = [start]): Scene => ({
    name,
    caption,
    pictures,
    placed,
  });

  const why =
    cause === "Allocation Failure"
      ? isMinor
        ? "Eden has no room for a new object"
        : "The old generation has filled up"
      : `${cause} was called`;
  const opening = [
    scene(
      "Stop",
      `${why}. All ${plural(threadCount, "thread")} stop, so that nothing changes while objects move.`,
      first,
    ),
    scene(
      "Roots",
      "The search starts from the roots (▸): what local variables, operand stacks and static fields refer to.",
      first.map((each) => ({ ...each, isHighlighted: each.object.root !== null })),
    ),
    scene(
      "Reach",
      `What can be reached from a root lives. The rest is garbage: ${shown((each) => !fate(each))} here.${isMinor ? " Old objects count as alive." : ""}`,
      judged,
    ),
  ];
  if (!isMinor) {
    const compacted = move(judged.filter(fate), (each) => fate(each)!.object.address !== each.object.address, true);
    return [
      ...opening,
      scene(
        "Compact",
        `The live objects slide to the start of the old generation, and leave no gaps. ${outcome}`,
        compacted,
        [end],
      ),
    ];
  }
  const copying = [start, { ...end, spaces: { ...end.spaces, old: start.spaces.old } }];
  const aged = move(judged, isCopied, true);
  const promoted = aged.map((each, index) =>
    isPromoted(judged[index]) ? { ...fate(each)!, isHighlighted: true } : { ...each, isHighlighted: false },
  );
  return [
    ...opening,
    scene(
      "Copy",
      `Live young objects are copied to the empty survivor space: ${shown(isCopied)} here.`,
      move(judged, isCopied, false),
      copying,
    ),
    scene("Age", "Each copy is one collection older. Its age is kept in its header.", aged, copying),
    scene(
      "Promote",
      `Those of age ${start.tenuringThreshold} or more, and those that do not fit, go to the old generation: ${shown(isPromoted)} here.`,
      promoted,
      [start, end],
    ),
    scene(
      "Free",
      `Eden and the other survivor space now count as empty; garbage costs no work. ${outcome}`,
      [...last.values()],
      [end],
    ),
  ];
}
