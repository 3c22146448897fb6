// A snapshot of a VM that has run a program's code, and that goes on afterwards.
import type { Routine } from "../../control/routine.js";
import { GLOBALS_START } from "../../memory/address-map.js";
import { GLOBALS_END, HeapGlobals } from "../../memory/globals.js";
import type { AddressRange } from "../../memory/memory.js";
import { idleInflaters, restoreInflaters, type SavedInflater } from "../../natives/java/util/zip/inflater.js";
import { Mappings } from "../../natives/os/mappings.js";
import { Directories } from "../../natives/sun/nio/fs/unix-native-dispatcher.js";
import { drawSalt } from "../snapshot/restore.js";
import { encodeSnapshot, type SavedVm } from "../snapshot/snapshot.js";
import type { Vm } from "../vm.js";
import { seedsOf } from "./randomness.js";
import { restoreThreads, type SavedThread, saveThreads, Unsavable } from "./threads.js";

export interface CheckpointState extends SavedVm {
  readonly kind: "checkpoint";
  readonly mainThread: number;
  readonly threads: readonly SavedThread[];
  /** The blocks of the method area's allocator that belong to this VM's threads. */
  readonly stacks: readonly number[];
  readonly inflaters: readonly SavedInflater[];
  readonly seeds: readonly AddressRange[];
}

/** How many turns the other threads get to finish what they are doing. */
const SETTLING_TURNS = 100;

/** On the main thread, with no frame but a native one. It throws `Unsavable`, or gives a snapshot's bytes. */
export function* takeCheckpoint(vm: Vm): Routine<Uint8Array> {
  const { area, heap, memory, scheduler } = vm;
  // Cleaners close the files and streams that the program has dropped.
  heap.collect("Checkpoint");
  const othersAreBusy = () => [...scheduler.threads.values()].some((each) => each !== vm.thread && !each.isBlocked);
  for (let turn = 0; turn < SETTLING_TURNS && othersAreBusy(); turn++) yield* scheduler.yield();
  heap.collect("Checkpoint");

  const threads = saveThreads(vm);
  const inflaters = idleInflaters(vm);
  if (!inflaters) throw new Unsavable("a Deflater or an Inflater is in use");
  if (!vm.state(Mappings).isEmpty) throw new Unsavable("a file is mapped");
  if (vm.state(Directories).entries.length > 0) throw new Unsavable("a DirectoryStream is open");
  const chunk = area.bootLoader.classes.get("jdk/internal/vm/StackChunk");
  heap.forEachObject((object) => {
    if (area.classOfObject(object) === chunk) throw new Unsavable("a virtual thread is parked");
  });
  const seeds = seedsOf(vm);
  const stacks = [...scheduler.threads.values()].map(({ stack }) => stack.base);
  return vm.engine.withoutBindings((engineRanges) => {
    const ranges = [
      [GLOBALS_START, GLOBALS_END] as const,
      area.allocator.range,
      vm.offHeap.range,
      ...engineRanges,
      ...heap.save(),
    ];
    const state: CheckpointState = {
      kind: "checkpoint",
      ranges,
      area: area.save(),
      mainThread: vm.thread.object,
      threads,
      stacks,
      inflaters,
      seeds,
    };
    return encodeSnapshot({ memory, state });
  });
}

/** Takes the place of boot. */
export function resumeCheckpoint(vm: Vm, { mainThread, threads, stacks, inflaters, seeds }: CheckpointState): void {
  for (const [start, end] of seeds) vm.host.system.fillRandom(vm.memory.bytes(start, end - start));
  // The generator of identity hashes would stay at 0.
  vm.memory.setWord(HeapGlobals.hashSeed, vm.memory.word(HeapGlobals.hashSeed) | 1);
  drawSalt(vm);
  vm.thread.object = mainThread;
  vm.scheduler.publishCurrent();
  for (const block of stacks) vm.area.allocator.free(block);
  restoreThreads(vm, threads);
  restoreInflaters(vm, inflaters);
  vm.engine.jit.programStarted();
}
