// One object: its fields, its life so far, and why it is alive.
import { objectSize } from "../../../heap/objects.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import type { Focus } from "../../messages.js";
import type { Phrase } from "../../text/phrases.js";
import type { ObjectDetail, ObjectId, Placement } from "../../view.js";
import { contentsOf } from "../heap/collections.js";
import type { HeapLog } from "../heap/heap-log.js";
import { placementOf } from "../heap/picture.js";
import { someReference, variableRoots, vmRoots } from "../heap/references.js";
import { Trace } from "../heap/trace.js";
import { pageOf } from "./pages.js";
import { instanceFields, rowsOf } from "./rows.js";
import { objectLabel, type ValueReader } from "./values.js";

/** The rest of a longer string is in its array. */
const LONGEST_TEXT = 100_000;
/** Of a longer path, this many links are shown at each end. */
const PATH_ENDS = 4;

export function describeObject(reader: ValueReader, log: HeapLog, id: ObjectId, focus: Focus): ObjectDetail {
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
    now: object === 0 ? null : describeContents(reader, id, object, focus),
    why: focus.asksWhy && object !== 0 ? explain(reader, object) : null,
  };
}

function describeContents(
  reader: ValueReader,
  id: ObjectId,
  object: number,
  { showsStructure, firsts }: Focus,
): ObjectDetail["now"] {
  const { vm } = reader;
  const { total, between } = rowsOf(reader, object, showsStructure);
  const text = reader.textOf(object, LONGEST_TEXT + 1);
  return {
    ...placementOf(vm, object),
    label: objectLabel(vm, reader.numbers, object),
    type: vm.area.classOfObject(object).typeName,
    size: objectSize(vm.memory, object),
    isCollection: contentsOf(vm, object) !== null,
    rows: pageOf(total, firsts?.rows, (first, end) =>
      between(first, end).map(({ cell, key }) => {
        const keyCell = key === undefined ? undefined : reader.reference("", key);
        return {
          ...reader.marked(cell, `${id}.${keyCell?.object ?? cell.name} ${cell.type}`),
          ...(keyCell && { key: keyCell }),
        };
      }),
    ),
    text: text !== null && text.length > LONGEST_TEXT ? `${text.slice(0, -1)}…` : text,
  };
}

function explain(reader: ValueReader, object: number): ObjectDetail["why"] {
  const { vm } = reader;
  const trace = new Trace(vm, [variableRoots(vm, true), variableRoots(vm, false), vmRoots(vm)]);
  const reach = trace.reachOf(object);
  if (reach === "none") return { reach, path: [] };
  const { root, objects } = trace.pathTo(object);
  const linkTo = (index: number) => ({
    via: index === 0 ? root.name() : slotName(reader, objects[index - 1], objects[index]),
    cell: reader.reference("", objects[index]),
  });
  const between = objects.length - 2 * PATH_ENDS;
  if (between <= 1) return { reach, path: objects.map((_, index) => linkTo(index)) };
  const from = (first: number) => Array.from({ length: PATH_ENDS }, (_, index) => linkTo(first + index));
  return { reach, path: [...from(0), { via: ["throughMore", between], cell: null }, ...from(PATH_ENDS + between)] };
}

/** The one reference that is not among an object's strong ones is a `Reference`'s. */
function slotName({ vm }: ValueReader, holder: number, target: number): Phrase {
  let found = 0;
  someReference(vm.memory, holder, (each, offset) => each === target && (found = offset) > 0);
  const type = vm.area.classOfObject(holder);
  if (type.isArray) return ["viaElement", (found - ArrayHeader.end) / WORD];
  const name = found === 0 ? "referent" : instanceFields(type).find((field) => field.offset === found)?.name;
  return name ? ["viaField", name] : ["viaHiddenField"];
}
