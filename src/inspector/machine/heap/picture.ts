// Chooses the few objects that are drawn, and says where they are.
import type { JavaClass } from "../../../classes/java-class.js";
import type { Space } from "../../../heap/spaces.js";
import { Mark, ObjectHeader } from "../../../memory/object-layout.js";
import type { Vm } from "../../../vm/vm.js";
import type { HeapPicture, ObjectView, Placement, SpaceName } from "../../view.js";
import { objectLabel } from "../views/values.js";
import type { ObjectNumbers } from "./object-numbers.js";
import { type Root, someReference } from "./references.js";
import type { Trace } from "./trace.js";

const PER_SPACE = { eden: 18, survivor: 9, old: 18 };
/** The search from the program's variables ends after this many objects, and follows this many references of each. */
const SEARCHED = 200;
const FAN_OUT = 32;

/** What lies behind these is the JDK's business. */
const OPAQUE = /^java\/lang\/(String|Class|ClassLoader|Thread|Module|Throwable)$/;

export const isOpaque = (type: JavaClass | null): boolean =>
  type !== null && (OPAQUE.test(type.name) || isOpaque(type.superclass));

export function spacesOf({ heap: { spaces } }: Vm): Record<SpaceName, Space> {
  return { eden: spaces.eden, survivor: spaces.from, old: spaces.old };
}

export function placementOf(vm: Vm, address: number): Placement {
  const { eden, old } = vm.heap.spaces;
  const isInEden = address >= eden.start && address < eden.top;
  return {
    space: address >= old.start ? "old" : isInEden ? "eden" : "survivor",
    address,
    age: (vm.memory.int(address + ObjectHeader.mark) >> Mark.ageShift) & Mark.maxAge,
  };
}

/** The objects nearest to the program's variables, then `others`, as far as each space has room.  */
export function chooseObjects(
  vm: Vm,
  numbers: ObjectNumbers,
  roots: readonly Root[],
  others: readonly number[],
): number[] {
  const near = new Set(roots.slice(0, SEARCHED).map(({ object }) => object));
  for (const object of near) {
    const type = vm.area.classOfObject(object);
    if (numbers.numberOf(object) < 0 || isOpaque(type)) continue;
    let left = FAN_OUT;
    someReference(vm.memory, object, (target) => near.size >= SEARCHED || (near.add(target) && --left === 0));
  }
  const room = { ...PER_SPACE };
  return [...new Set([...near, ...others])].filter((object) => room[placementOf(vm, object).space]-- > 0);
}

export function pictureOf(
  vm: Vm,
  numbers: ObjectNumbers,
  objects: readonly number[],
  roots: readonly Root[],
  trace: Trace | null,
): HeapPicture {
  const shown = new Set(objects.filter((object) => object !== 0).sort((one, other) => one - other));
  const describe = (object: number): ObjectView => {
    const targets = new Set<number>();
    let left = SEARCHED;
    someReference(vm.memory, object, (target) => (shown.has(target) && targets.add(target), --left === 0));
    return {
      id: numbers.idOf(object),
      label: objectLabel(vm, numbers, object),
      ...placementOf(vm, object),
      references: Array.from(targets, (target) => numbers.idOf(target)),
      root: roots.find((root) => root.object === object)?.name() ?? null,
      reach: trace && trace.reachOf(object),
    };
  };
  const { eden, survivor, old } = spacesOf(vm);
  const sizes = ({ start, used, capacity }: Space) => ({ start, used, capacity });
  return {
    spaces: { eden: sizes(eden), survivor: sizes(survivor), old: sizes(old) },
    survivor: survivor.start < eden.start ? 0 : 1,
    tenuringThreshold: vm.heap.tenuringThreshold,
    objects: Array.from(shown, describe),
  };
}
