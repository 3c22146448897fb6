import type { CollectionReport, HeapEvents } from "../../../heap/heap.js";
import type { Forward } from "../../../heap/roots.js";
import type { Space } from "../../../heap/spaces.js";
import type { Vm } from "../../../vm/vm.js";
import type { Census, CollectionSummary, CollectionView, HeapPicture, ObjectId } from "../../view.js";
import type { Announce } from "../logs/occurrences.js";
import { SpaceCensus } from "./census.js";
import { ObjectNumbers } from "./object-numbers.js";
import { chooseObjects, pictureOf } from "./picture.js";
import { type Root, variableRoots } from "./references.js";
import type { Trace } from "./trace.js";

/** How many of the latest collections are kept: as figures, and with their objects. */
const SUMMARIES = 60;
const PICTURES = 20;

/** Follows objects through collections, and keeps a picture of the heap before and after each of the latest. */
export class HeapLog implements HeapEvents {
  readonly numbers: ObjectNumbers;
  readonly summaries: CollectionSummary[] = [];
  readonly collections: CollectionView[] = [];
  count = 0;
  /** An object that must be in every picture. */
  followed: ObjectId | undefined;

  private readonly censuses = new Map<Space, SpaceCensus>();
  /** The objects of the last collection's picture, which stay in view when they become garbage. */
  private survivors: number[] = [];
  private lastFound = 0;
  private underWay: { readonly isMinor: boolean; readonly start: HeapPicture } | null = null;

  constructor(
    private readonly vm: Vm,
    private readonly announce: Announce,
  ) {
    this.numbers = new ObjectNumbers(vm);
  }

  /** The address of the followed object, or 0. */
  findFollowed(): number {
    const { followed, numbers, lastFound } = this;
    if (followed === undefined) return 0;
    return lastFound !== 0 && numbers.idOf(lastFound) === followed
      ? lastFound
      : (this.lastFound = numbers.find(followed));
  }

  pictureNow(roots: readonly Root[], trace: Trace | null): HeapPicture {
    return this.picture(this.choose(roots), roots, trace);
  }

  censusOf(space: Space): Census {
    if (!this.censuses.has(space)) this.censuses.set(space, new SpaceCensus(this.vm, space));
    return this.censuses.get(space)!.read();
  }

  collecting(isMinor: boolean): void {
    this.numbers.catchUp();
    const roots = variableRoots(this.vm, true);
    this.survivors = this.choose(roots);
    this.underWay = { isMinor, start: this.picture(this.survivors, roots, null) };
  }

  objectsMove(forward: Forward): void {
    this.numbers.move(forward, this.underWay!.isMinor);
    this.survivors = this.survivors.map(forward).filter((object) => object !== 0);
    this.lastFound &&= forward(this.lastFound);
  }

  collected({ id, cause, startTime, endTime, before, after }: CollectionReport): void {
    const { vm, numbers } = this;
    const { isMinor, start } = this.underWay!;
    numbers.collectionEnded();
    for (const space of this.censuses.keys()) if (!isMinor || space !== vm.heap.spaces.old) this.censuses.delete(space);
    const summary = { id, isMinor, cause, pauseMs: endTime - startTime, before: before.used, after: after.used };
    const end = this.picture(this.survivors, variableRoots(vm, true), null);
    if (this.summaries.push(summary) > SUMMARIES) this.summaries.shift();
    if (this.collections.push({ ...summary, threadCount: vm.scheduler.threads.size, start, end }) > PICTURES)
      this.collections.shift();
    this.count++;
    this.announce({ event: "collection", what: ["collectionName", isMinor, id + 1], isProgram: true });
  }

  private choose(roots: readonly Root[]): number[] {
    return chooseObjects(this.vm, this.numbers, roots, [...this.numbers.recent.toReversed(), ...this.survivors]);
  }

  /** The followed object is an extra, so that following it changes nothing else. */
  private picture(objects: readonly number[], roots: readonly Root[], trace: Trace | null): HeapPicture {
    return pictureOf(this.vm, this.numbers, [...objects, this.findFollowed()], roots, trace);
  }
}
