// What the JDK's collections hold, read from their fields. Calling their methods would change the run.
import type { JavaClass } from "../../../classes/java-class.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import type { Vm } from "../../../vm/vm.js";

/** An element, or a map's key and value. */
type Entry = readonly [element: number, value?: number];

export interface Contents {
  readonly size: number;
  readonly isMap: boolean;
  /** While a method is changing the collection, there may be fewer or more than `size`. */
  readonly entries: Iterable<Entry>;
}

/** Null reads as an object whose fields are all 0, so that a collection under construction is empty. */
class Fields {
  constructor(readonly vm: Vm) {}

  get(object: number, name: string): number {
    const field = object !== 0 && this.vm.area.classOfObject(object).findField(name);
    return field ? this.vm.memory.word(field.isStatic ? field.offset : object + field.offset) : 0;
  }

  length(array: number): number {
    return array && this.vm.memory.int(array + ArrayHeader.length);
  }

  *elements(array: number, first = 0): Generator<number> {
    const length = this.length(array);
    for (let index = 0; index < length; index++)
      yield this.vm.memory.word(array + ArrayHeader.end + ((first + index) % length) * WORD);
  }

  *chain(node: number, link: string): Generator<number> {
    for (; node !== 0; node = this.get(node, link)) yield node;
  }

  /** A `ConcurrentHashMap`'s tree begins at `first`, and a node that only marks a bucket has no key. */
  *buckets(table: number): Generator<number> {
    for (const head of this.elements(table)) {
      for (const node of this.chain(this.get(head, "first") || head, "next")) yield node;
    }
  }

  *inOrder(node: number): Generator<number> {
    if (node === 0) return;
    yield* this.inOrder(this.get(node, "left"));
    yield node;
    yield* this.inOrder(this.get(node, "right"));
  }
}

function* mapped<From, To>(items: Iterable<From>, change: (item: From) => To | null): Generator<To> {
  for (const item of items) {
    const changed = change(item);
    if (changed !== null) yield changed;
  }
}

const list = (size: number, elements: Iterable<number>): Contents => ({
  size,
  isMap: false,
  entries: mapped(elements, (element) => [element]),
});

const map = (f: Fields, size: number, nodes: Iterable<number>, value = "value"): Contents => ({
  size,
  isMap: true,
  entries: mapped(nodes, (node) => [f.get(node, "key"), f.get(node, value)]),
});

type Reader = (f: Fields, object: number) => Contents | null;

const inArray =
  (array: string, size?: string): Reader =>
  (f, object) =>
    list(size ? f.get(object, size) : f.length(f.get(object, array)), f.elements(f.get(object, array)));

const wrapping =
  (field: string): Reader =>
  (f, object) =>
    contentsOf(f.vm, f.get(object, field));

const keysOf =
  (field: string): Reader =>
  (f, object) => {
    const inner = contentsOf(f.vm, f.get(object, field));
    return (
      inner &&
      list(
        inner.size,
        mapped(inner.entries, ([key]) => key),
      )
    );
  };

/** The second element is a shared plain object if there is none. */
const oneOrTwo: Reader = (f, object) => {
  const none = f.vm.area.bootLoader.classes.get("java/util/ImmutableCollections")!.field("EMPTY").offset;
  const elements = ["e0", "e1"]
    .map((name) => f.get(object, name))
    .filter((each) => each !== 0 && each !== f.vm.memory.word(none));
  return list(elements.length, elements);
};

/** By the name within `java.util`. */
const READERS: Partial<Record<string, Reader>> = {
  ArrayList: inArray("elementData", "size"),
  Vector: inArray("elementData", "elementCount"),
  PriorityQueue: inArray("queue", "size"),
  Arrays$ArrayList: inArray("a"),
  "concurrent/CopyOnWriteArrayList": inArray("array"),
  LinkedList: (f, object) =>
    list(
      f.get(object, "size"),
      mapped(f.chain(f.get(object, "first"), "next"), (node) => f.get(node, "item")),
    ),
  ArrayDeque(f, object) {
    const [array, head, tail] = ["elements", "head", "tail"].map((name) => f.get(object, name));
    return list(tail - head + (tail < head ? f.length(array) : 0), f.elements(array, head));
  },
  HashMap: (f, object) => map(f, f.get(object, "size"), f.buckets(f.get(object, "table"))),
  LinkedHashMap: (f, object) => map(f, f.get(object, "size"), f.chain(f.get(object, "head"), "after")),
  Hashtable: (f, object) =>
    f.get(object, "map")
      ? wrapping("map")(f, object)
      : map(f, f.get(object, "count"), f.buckets(f.get(object, "table"))),
  TreeMap: (f, object) => map(f, f.get(object, "size"), f.inOrder(f.get(object, "root"))),
  "concurrent/ConcurrentHashMap"(f, object) {
    const nodes = mapped(f.buckets(f.get(object, "table")), (node) => (f.get(node, "key") ? node : null));
    return map(f, f.get(object, "baseCount"), nodes, "val");
  },
  HashSet: keysOf("map"),
  TreeSet: keysOf("m"),
  Collections$UnmodifiableCollection: wrapping("c"),
  Collections$SynchronizedCollection: wrapping("c"),
  Collections$UnmodifiableMap: wrapping("m"),
  Collections$SynchronizedMap: wrapping("m"),
  ImmutableCollections$List12: oneOrTwo,
  ImmutableCollections$Set12: oneOrTwo,
  ImmutableCollections$ListN: inArray("elements"),
  ImmutableCollections$SetN: (f, object) =>
    list(
      f.get(object, "size"),
      mapped(f.elements(f.get(object, "elements")), (element) => element || null),
    ),
  ImmutableCollections$Map1: (f, object) => ({
    size: 1,
    isMap: true,
    entries: [[f.get(object, "k0"), f.get(object, "v0")]],
  }),
  ImmutableCollections$MapN(f, object) {
    const table = [...f.elements(f.get(object, "table"))];
    const entries = table.flatMap((key, index): Entry[] => (key && index % 2 === 0 ? [[key, table[index + 1]]] : []));
    return { size: entries.length, isMap: true, entries };
  },
};

/** Null for any other object. A program's own subclass is read as its superclass, unless its fields could hide that one's. */
export function contentsOf(vm: Vm, object: number): Contents | null {
  for (let type: JavaClass | null = object === 0 ? null : vm.area.classOfObject(object); type; type = type.superclass) {
    if (!type.loader.isBootstrap && type.fields.some(({ name }) => type!.superclass?.findField(name))) return null;
    const reader = type.name.startsWith("java/util/") && READERS[type.name.slice("java/util/".length)];
    if (reader) return reader(new Fields(vm), object);
  }
  return null;
}

export function entriesBetween({ entries, size }: Contents, first: number, end: number): Entry[] {
  const found = [];
  let index = 0;
  for (const entry of entries) {
    if (index >= Math.min(end, size)) break;
    if (index++ >= first) found.push(entry);
  }
  return found;
}
