// One object: its fields, its life so far, and why it is alive.
import { type Field, sizeShiftOf } from "../../../classes/field.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { objectSize } from "../../../heap/objects.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import type { Cell, ObjectDetail, ObjectId, Placement } from "../../view.js";
import type { HeapLog } from "../heap/heap-log.js";
import { placementOf } from "../heap/picture.js";
import { someReference, variableRoots, vmRoots } from "../heap/references.js";
import { Trace } from "../heap/trace.js";
import { objectLabel, type ValueReader } from "./values.js";

const MAX_FIELDS = 32;
/** Of a longer path, this many links are shown at each end. */
const PATH_ENDS = 4;

function instanceFields(type: JavaClass | null): Field[] {
  return type
    ? [...instanceFields(type.superclass), ...type.fields.filter((field) => !field.isStatic && !field.isInjected)]
    : [];
}

export function describeObject(reader: ValueReader, log: HeapLog, id: ObjectId, asksWhy: boolean): ObjectDetail {
  const object = log.findFollowed();
  const placement = ({ space, address, age }: Placement): Placement => ({ space, address, age });
  const history = log.collections.flatMap(({ id: collection, start, end }) => {
    const [from, to] = [start, end].map(({ objects }) => objects.find((each) => each.id === id));
    return from && from.address !== to?.address
      ? { collection, from: placement(from), to: to ? placement(to) : null }
      : [];
  });
  return {
    id,
    history,
    now: object === 0 ? null : describeContents(reader, id, object),
    path: asksWhy && object !== 0 ? pathTo(reader, object) : null,
  };
}

function describeContents(reader: ValueReader, id: ObjectId, object: number): ObjectDetail["now"] {
  const { vm } = reader;
  const type = vm.area.classOfObject(object);
  const fields = instanceFields(type);
  const count = type.component ? vm.memory.int(object + ArrayHeader.length) : fields.length;
  const cellAt = (index: number): Cell => {
    if (!type.component) return reader.field(fields[index], object);
    const { descriptor } = type.component;
    return reader.cell(`[${index}]`, object + ArrayHeader.end + (index << sizeShiftOf(descriptor)), descriptor);
  };
  const cells = Array.from({ length: Math.min(count, MAX_FIELDS) }, (_, index) =>
    reader.marked(cellAt(index), `${id}.${index}`),
  );
  return {
    ...placementOf(vm, object),
    label: objectLabel(vm, reader.numbers, object),
    type: type.typeName,
    size: objectSize(vm.memory, object),
    fields: cells,
    fieldsLeftOut: count - cells.length,
  };
}

function pathTo(reader: ValueReader, object: number): Cell[] {
  const { vm } = reader;
  const trace = new Trace(vm.memory, [variableRoots(vm, true), variableRoots(vm, false), vmRoots(vm)]);
  if (!trace.reaches(object)) return [];
  const { root, objects } = trace.pathTo(object);
  const linkTo = (index: number): Cell =>
    reader.reference(index === 0 ? root.name() : slotName(reader, objects[index - 1], objects[index]), objects[index]);
  const between = objects.length - 2 * PATH_ENDS;
  if (between <= 1) return objects.map((_, index) => linkTo(index));
  const from = (first: number) => Array.from({ length: PATH_ENDS }, (_, index) => linkTo(first + index));
  return [
    ...from(0),
    { name: "and on through", type: "", text: `${between.toLocaleString("en")} more objects` },
    ...from(PATH_ENDS + between),
  ];
}

function slotName({ vm }: ValueReader, holder: number, target: number): string {
  let found = 0;
  someReference(vm.memory, holder, (each, offset) => each === target && (found = offset) > 0);
  const type = vm.area.classOfObject(holder);
  if (type.isArray) return `element ${(found - ArrayHeader.end) / WORD}`;
  return `field ${instanceFields(type).find((field) => field.offset === found)?.name ?? "of the VM's"}`;
}
