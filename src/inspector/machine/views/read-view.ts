import type { Focus } from "../../messages.js";
import type { Phrase } from "../../text/phrases.js";
import type { View, VmEvent } from "../../view.js";
import type { Execution } from "../execution.js";
import { spacesOf } from "../heap/picture.js";
import { programClasses, variableRoots, vmRoots } from "../heap/references.js";
import { Trace } from "../heap/trace.js";
import { isProgramClass } from "../program-code.js";
import type { Changes } from "./changes.js";
import { describeClass, loaderTree, summarizeClass } from "./classes-view.js";
import { describeCode } from "./code-view.js";
import { readGraph } from "./graph-view.js";
import { describeJit } from "./jit-view.js";
import { describeObject } from "./object-view.js";
import { pageOfList } from "./pages.js";
import { describeThread, isProgramThread, readFrames, summarizeThread } from "./threads-view.js";
import { ValueReader } from "./values.js";
import { standstillOf, waitOf } from "./waits.js";

/** A fuller heap is traced only when the user asks why an object is alive. */
const TRACED_AT_EVERY_STEP = 100_000;

/** Every stack must be unwound. */
export function readView(execution: Execution, status: View["status"], wanted: Focus, changes: Changes): View {
  const { vm, heap, place, reason } = execution;
  // What a move has run to is on show, unless the user has chosen something else.
  const found = (event: VmEvent) => (reason !== "breakpoint" && reason?.event === event ? reason.subject : undefined);
  const focus = {
    ...wanted,
    classKey: wanted.classKey ?? found("class load"),
    compilation: wanted.compilation ?? found("compilation"),
    asksWhy: wanted.asksWhy && status !== "running",
  };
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
    status,
    reason: reasonOf(execution, status),
    wantsInput: status !== "ended" && execution.host.wantsInput,
    step: execution.programTime - (place?.isProgram ? 1 : 0),
    console: [...execution.transcript.parts],
    ...threads,
    classCount: vm.area.counts.loaded - vm.area.counts.unloaded,
    classes: pageOfList(types, focus.firsts?.classes, (type) => summarizeClass(reader, type)),
    heap: heap.pictureNow(roots, isSmall ? new Trace(vm, [vmRoots(vm)]) : null),
    collectionCount: heap.count,
    object: focus.object === undefined ? null : describeObject(reader, heap, focus.object, focus),
    ...(focus.panel === "classes" && {
      classPanel: { loaders: loaderTree(reader, execution.classes, focus.showsJdk), chosen: chosenClass() },
    }),
    ...(focus.panel === "heap" && {
      heapPanel: {
        census,
        collections: [...heap.summaries],
        latest: heap.collections.at(-1) ?? null,
        graph: focus.graphSize ? readGraph(reader, roots, heap.findFollowed(), focus) : null,
      },
    }),
    ...(focus.panel === "jit" && { jitPanel: describeJit(execution, focus) }),
  };
}

function reasonOf({ vm, host, reason, exitStatus }: Execution, status: View["status"]): Phrase | null {
  if (exitStatus !== null) return ["exitStatus", exitStatus];
  if (status === "waiting") {
    const threads = [...vm.scheduler.threads.values()].filter((thread) => isProgramThread(vm, thread));
    return standstillOf(vm, threads, host.wantsInput);
  }
  return status === "running" || !reason ? null : reason === "breakpoint" ? ["atBreakpoint"] : reason.what;
}

function readThreads(
  { vm, host, place, exitStatus }: Execution,
  reader: ValueReader,
  focus: Focus,
): Pick<View, "threads" | "jdkThreadsLeftOut" | "thread" | "code"> {
  const all = exitStatus === null ? [...vm.scheduler.threads.values()] : [];
  const current = all.find(({ id }) => id === place?.thread);
  const visible = all.filter((thread) => focus.showsJdk || thread === current || isProgramThread(vm, thread));
  const chosen = all.find(({ id }) => id === focus.thread) ?? current ?? visible.at(0);
  const summaries = {
    threads: pageOfList(visible, focus.firsts?.threads, (thread) =>
      summarizeThread(reader, thread, thread === current),
    ),
    jdkThreadsLeftOut: all.length - visible.length,
  };
  if (!chosen) return { ...summaries, thread: null, code: null };

  const { page, top } = readFrames(reader, chosen, focus);
  const withCode = [...(top ? [top] : []), ...page.items].filter(({ method }) => !method.isNative);
  const frame =
    withCode.find(({ depth }) => depth === focus.frame) ??
    (focus.showsJdk || chosen === current ? undefined : withCode.find(({ method }) => isProgramClass(method.holder))) ??
    withCode.at(0);
  return {
    ...summaries,
    thread: describeThread(chosen, page, top),
    code: frame ? describeCode(reader, frame, waitOf(reader, chosen, host.wantsInput)) : null,
  };
}
