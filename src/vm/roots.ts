import type { MethodArea } from "../classes/method-area.js";
import type { Heap } from "../heap/heap.js";
import type { Forward, RootSet } from "../heap/roots.js";
import type { Jni } from "../jni/jni.js";
import { Registers, UNWINDING } from "../memory/globals.js";
import type { Monitors } from "../threads/monitors.js";
import type { Scheduler } from "../threads/scheduler.js";
import { updateThreadRoots } from "../threads/thread-roots.js";
import type { Embedder } from "./vm.js";

/** Every reference outside the heap, for the collector. */
export class VmRoots implements RootSet {
  constructor(
    private readonly vm: {
      readonly area: MethodArea;
      readonly heap: Heap;
      readonly scheduler: Scheduler;
      readonly monitors: Monitors;
      readonly jni: Jni;
      readonly embedder: Embedder;
    },
  ) {}

  updateStrong(forward: Forward): void {
    const { area, scheduler, monitors } = this.vm;
    for (const thread of scheduler.threads.values()) updateThreadRoots(area, scheduler.stackMaps, thread, forward);
    scheduler.publishCurrent();
    monitors.updateRoots(forward);
    this.vm.jni.updateStrong(forward);
    this.vm.embedder.roots?.updateStrong(forward);
    for (const arena of area.permanentArenas) arena.updateRoots(forward);
    if (!area.services.flags.ClassUnloading)
      for (const arena of area.unloadableArenas.values()) arena.updateRoots(forward);
    const pending = area.memory.word(Registers.pending);
    if (pending > UNWINDING) area.memory.setWord(Registers.pending, forward(pending));
  }

  unloadableArenas(): readonly number[] {
    const { services, unloadableArenas } = this.vm.area;
    return services.flags.ClassUnloading ? [...unloadableArenas.keys()] : [];
  }

  updateArena(arena: number, forward: Forward): void {
    this.vm.area.unloadableArenas.get(arena)!.updateRoots(forward);
  }

  unload(arenas: readonly number[]): void {
    this.vm.area.unload(arenas);
  }

  updateWeak(forward: Forward): void {
    this.vm.area.objects.strings.updateWeak(forward);
    this.vm.heap.events.objectsMove?.(forward);
    this.vm.jni.updateWeak(forward);
    this.vm.embedder.roots?.updateWeak(forward);
  }
}
