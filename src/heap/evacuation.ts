/**
 * The minor collector's copy loop. It is Wasm because most runs collect only a few times, and V8 would interpret
 * JavaScript for the first of them.
 */
import type { Memory } from "../memory/memory.js";
import { ClassRecord, ObjectKind } from "../memory/metadata-layout.js";
import { ArrayHeader, Mark, OBJECT_ALIGNMENT, ObjectHeader } from "../memory/object-layout.js";
import { record, WORD } from "../memory/record.js";
import { load, type Local } from "../wasm/expression.js";
import type { Callee, FunctionBuilder } from "../wasm/function-builder.js";
import { ModuleBuilder } from "../wasm/module-builder.js";
import { ValueType } from "../wasm/operators.js";
import type { Value } from "../wasm/value.js";
import { arraySize, markCard } from "./generated-code.js";
import { HeapHeader, type Spaces } from "./spaces.js";

/** What the collector and its copy loop share. */
export const Evacuation = record(
  {
    /** The range that is being emptied. */
    condemnedStart: WORD,
    condemnedSize: WORD,
    survivorTop: WORD,
    survivorEnd: WORD,
    oldTop: WORD,
    tenuringThreshold: WORD,
    /** A list of the `Husk`s of the `Reference`s whose referents are yet to be seen to. */
    references: WORD,
    bytesByAge: (Mark.maxAge + 1) * WORD,
  },
  HeapHeader.end,
);

/** What is left where an object was. The work list is threaded through these, so it takes no memory however deep it gets. */
export const Husk = record({
  /** The copy's address, with `FORWARDED` set. */
  forwarding: WORD,
  next: WORD,
  /** The copy's next element to scan, or its class's next entry in the reference map. Any object with a slot has this word. */
  cursor: WORD,
});

export const FORWARDED = 1;

export interface Evacuator {
  /** Copies what the slots from `start` up to `end` lead to, depth first, and updates them. It follows no referent. */
  evacuate(start: number, end: number): void;
}

const { i32, none } = ValueType;
const TRACE: Callee = { name: "trace", parameters: [i32], result: none };
const EVACUATE: Callee = { name: "evacuate", parameters: [i32, i32], result: none };

export function createEvacuator(memory: Memory, spaces: Spaces): Evacuator {
  const module = new ModuleBuilder();
  new TraceWriter(module.define(TRACE, null), spaces).write();
  const f = module.define(EVACUATE);
  const [start, end] = f.parameters;
  f.for(start, end, WORD, (slot) => f.if(isCondemned(load(slot)), () => f.run(f.call(TRACE, slot))));
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), {
    vm: { memory: memory.wasm },
  });
  return exports as unknown as Evacuator;
}

function isCondemned(reference: Value): Value {
  return reference.sub(load(Evacuation.condemnedStart)).below(load(Evacuation.condemnedSize));
}

/** Writes `trace(slot)`, for a slot that points into the condemned range. */
class TraceWriter {
  private readonly slot: Local;
  /** The husk of the innermost object that has slots left to scan, or 0. */
  private readonly gray: Local;
  /** The copy that is being made or scanned, its class, and that class's `ObjectKind`. */
  private readonly copy: Local;
  private readonly type: Local;
  private readonly kind: Local;

  constructor(
    private readonly f: FunctionBuilder,
    private readonly spaces: Spaces,
  ) {
    [this.slot] = f.parameters;
    [this.gray, this.copy, this.type, this.kind] = [f.local(), f.local(), f.local(), f.local()];
  }

  write(): void {
    const { f, slot, copy } = this;
    const oldStart = this.spaces.old.start;
    f.loop((nextSlot) => {
      const object = f.let(load(slot));
      f.set(this.type, load(object, ObjectHeader.class));
      f.if(
        this.type.and(FORWARDED),
        () => f.set(copy, this.type.xor(FORWARDED)),
        () => this.copyObject(object),
      );
      f.store(slot, 0, copy);
      f.if(slot.above(oldStart).and(copy.below(oldStart)), () => markCard(f, slot));
      f.while(this.gray, () => f.branchIf(this.scanGray(), nextSlot));
    });
  }

  private copyObject(object: Value): void {
    const { f, copy, type, kind, gray } = this;
    f.set(kind, load(type, ClassRecord.kind));
    const size = f.let(load(type, ClassRecord.instanceSize));
    f.if(kind.eq(ObjectKind.referenceArray).or(kind.eq(ObjectKind.primitiveArray)), () =>
      f.set(size, arraySize(load(object, ArrayHeader.length), load(type, ClassRecord.elementShift))),
    );
    const mark = f.let(load(object, ObjectHeader.mark));
    this.allocate(size, mark);
    f.store(copy, ObjectHeader.class, type);
    f.store(copy, ObjectHeader.mark, mark);
    f.for(ObjectHeader.end, size, OBJECT_ALIGNMENT, (offset) =>
      f.store(copy.add(offset), 0, load(object.add(offset), 0, "i64.load")),
    );
    f.store(object, Husk.forwarding, copy.or(FORWARDED));
    f.if(kind.ne(ObjectKind.primitiveArray), () => {
      const [first, end] = this.cursors();
      f.if(first.below(end).or(this.isReference), () => {
        f.store(object, Husk.next, gray);
        f.store(object, Husk.cursor, first);
        f.set(gray, object);
      });
    });
  }

  /** Finds the copy its place: in the survivor space, which adds to the age in `mark`, or in the old generation. */
  private allocate(size: Value, mark: Local): void {
    const { f, copy } = this;
    const age = f.let(mark.ushr(Mark.ageShift).and(Mark.maxAge));
    f.set(copy, load(Evacuation.survivorTop));
    const end = copy.add(size);
    f.if(
      age.lt(load(Evacuation.tenuringThreshold)).and(end.above(load(Evacuation.survivorEnd)).isZero()),
      () => {
        f.store(Evacuation.survivorTop, 0, end);
        const years = f.let(age.lt(Mark.maxAge));
        f.set(mark, mark.add(years.shl(Mark.ageShift)));
        const total = f.let(age.add(years).mul(WORD));
        f.store(total, Evacuation.bytesByAge, load(total, Evacuation.bytesByAge).add(size));
      },
      () => {
        f.set(copy, load(Evacuation.oldTop));
        f.store(Evacuation.oldTop, 0, end);
        this.spaces.cards.writeNoteObject(f, copy, end);
      },
    );
  }

  /** Goes on with the gray object. Gives whether it has found a slot to trace, which is then `slot`. */
  private scanGray(): Value {
    const { f, slot, gray, copy, type, kind } = this;
    f.set(copy, load(gray, Husk.forwarding).xor(FORWARDED));
    f.set(type, load(copy, ObjectHeader.class));
    f.set(kind, load(type, ClassRecord.kind));
    const end = this.cursors()[1];
    const cursor = f.let(load(gray, Husk.cursor));
    const isFound = f.let(0);
    f.while(cursor.below(end), (done) => {
      f.set(slot, kind.eq(ObjectKind.referenceArray).select(cursor, copy.add(load(cursor))));
      f.set(cursor, cursor.add(WORD));
      f.set(isFound, isCondemned(load(slot)));
      f.branchIf(isFound, done);
    });
    f.if(
      cursor.below(end),
      () => f.store(gray, Husk.cursor, cursor),
      () => {
        const finished = f.let(gray);
        f.set(gray, load(finished, Husk.next));
        f.ifRare(this.isReference, () => {
          f.store(finished, Husk.next, load(Evacuation.references));
          f.store(Evacuation.references, 0, finished);
        });
      },
    );
    return isFound;
  }

  /** The copy's first cursor, and the one after its last. */
  private cursors(): [first: Value, end: Value] {
    const { f, copy } = this;
    const isArray = this.kind.eq(ObjectKind.referenceArray);
    const map = f.let(load(this.type, ClassRecord.referenceMap));
    const first = f.let(isArray.select(copy.add(ArrayHeader.end), map.add(WORD)));
    return [first, f.let(first.add(load(isArray.select(copy.add(ArrayHeader.length), map)).mul(WORD)))];
  }

  private get isReference(): Value {
    return this.kind.ge(ObjectKind.softReference);
  }
}
