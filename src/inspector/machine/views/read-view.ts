import type { Focus } from "../../messages.js";
import type { View } from "../../view.js";
import type { Execution } from "../execution.js";
import { spacesOf } from "../heap/picture.js";
import { programClasses, variableRoots, vmRoots } from "../heap/references.js";
import { Trace } from "../heap/trace.js";
import { isProgramClass } from "../program-code.js";
import type { Changes } from "./changes.js";
import { describeClass, loaderTree, summarizeClass } from "./classes-view.js";
import { describeCode } from "./code-view.js";
import { describeJit } from "./jit-view.js";
import { describeObject } from "./object-view.js";
import { describeThread, isProgramThread, readFrames, summarizeThread } from "./threads-view.js";
import { ValueReader } from "./values.js";

const MAX_THREADS = 24;
const MAX_CLASSES = 24;
/** A fuller heap is traced only when the user asks why an object is alive. */
const TRACED_AT_EVERY_STEP = 100_000;

/** Every stack must be unwound. */
export function readView(
  execution: Execution,
  focus: Focus,
  changes: Changes,
): Omit<View, "status" | "reason" | "canGoBack"> {
  const { vm, heap, place } = execution;
  heap.numbers.catchUp();
  const reader = new ValueReader(vm, heap.numbers, changes);
  const threads = readThreads(execution, reader, focus);
  const types = programClasses(vm);
  const { eden, survivor, old } = spacesOf(vm);
  const census = { eden: heap.censusOf(eden), survivor: heap.censusOf(survivor), old: heap.censusOf(old) };
  const isSmall = Object.values(census).reduce((sum, { count }) => sum + count, 0) < TRACED_AT_EVERY_STEP;
  const roots = variableRoots(vm, true);
  const chosenClass = () => {
    const type = vm.area.findClassAt(focus.classKey ?? 0) ?? place?.method.holder ?? types.at(0);
    return type ? describeClass(reader, execution.classes, type) : null;
  };
  return {
    step: execution.programTime - (place?.isProgram ? 1 : 0),
    console: [...execution.transcript.parts],
    ...threads,
    classCount: vm.area.counts.loaded - vm.area.counts.unloaded,
    classes: types.slice(-MAX_CLASSES).map((type) => summarizeClass(reader, type)),
    heap: heap.pictureNow(roots, isSmall ? new Trace(vm.memory, [vmRoots(vm)]) : null),
    collectionCount: heap.count,
    object:
      focus.object === undefined
        ? null
        : describeObject(reader, heap, focus.object, focus.asksWhy === true && place !== null),
    ...(focus.panel === "classes" && {
      classPanel: { loaders: loaderTree(reader, execution.classes, focus.showsJdk), chosen: chosenClass() },
    }),
    ...(focus.panel === "heap" && {
      heapPanel: { census, collections: [...heap.summaries], latest: heap.collections.at(-1) ?? null },
    }),
    ...(focus.panel === "jit" && { jitPanel: describeJit(execution, focus) }),
  };
}

function readThreads(
  { vm, place, exitStatus }: Execution,
  reader: ValueReader,
  focus: Focus,
): Pick<View, "threads" | "threadsLeftOut" | "thread" | "code"> {
  const all = exitStatus === null ? [...vm.scheduler.threads.values()] : [];
  const current = all.find(({ id }) => id === place?.thread);
  const visible = all.filter((thread) => focus.showsJdk || thread === current || isProgramThread(vm, thread));
  const chosen = all.find(({ id }) => id === focus.thread) ?? current ?? visible.at(0);
  const listed = visible.filter((thread, index) => index < MAX_THREADS || thread === chosen);
  const summaries = {
    threads: listed.map((thread) => summarizeThread(reader, thread, thread === current)),
    threadsLeftOut: all.length - listed.length,
  };
  if (!chosen) return { ...summaries, thread: null, code: null };

  const { frames, leftOut } = readFrames(reader, chosen, focus.showsJdk);
  const withCode = frames.filter(({ method }) => !method.isNative);
  const frame =
    withCode.find(({ depth }) => depth === focus.frame) ??
    (focus.showsJdk || chosen === current ? undefined : withCode.find(({ method }) => isProgramClass(method.holder))) ??
    withCode.at(0);
  return {
    ...summaries,
    thread: describeThread(chosen, frames, leftOut),
    code: frame ? describeCode(reader, frame) : null,
  };
}
