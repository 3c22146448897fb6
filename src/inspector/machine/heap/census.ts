import { objectSize } from "../../../heap/objects.js";
import type { Space } from "../../../heap/spaces.js";
import { ObjectHeader } from "../../../memory/object-layout.js";
import type { Vm } from "../../../vm/vm.js";
import type { Census } from "../../view.js";
import { shortName } from "../views/names.js";

const LARGEST = 3;

/** Counts a space's objects by class, dead ones too. It is good for as long as the space only grows. */
export class SpaceCensus {
  private readonly byClass = new Map<number, { count: number; bytes: number }>();
  private count = 0;
  private countedTo: number;

  constructor(
    private readonly vm: Vm,
    private readonly space: Space,
  ) {
    this.countedTo = space.start;
  }

  read(): Census {
    const { memory, area } = this.vm;
    const { top } = this.space;
    for (let object = this.countedTo, size; object < top; object += size) {
      const type = memory.word(object + ObjectHeader.class);
      let totals = this.byClass.get(type);
      if (!totals) this.byClass.set(type, (totals = { count: 0, bytes: 0 }));
      totals.bytes += size = objectSize(memory, object);
      totals.count++;
      this.count++;
    }
    this.countedTo = top;
    const largest = [...this.byClass].sort(([, one], [, other]) => other.bytes - one.bytes).slice(0, LARGEST);
    return {
      count: this.count,
      largest: largest.map(([type, totals]) => ({ type: shortName(area.classAt(type)), ...totals })),
    };
  }
}
