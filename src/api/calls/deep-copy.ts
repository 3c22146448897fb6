// `jvm.toJs`: Java's collections, records, dates and futures as JavaScript's own.
import { call, callVirtual } from "../../classes/calls.js";
import type { Handle } from "../../classes/objects/handle.js";
import { recordComponents } from "../../classfile/reflective-attributes.js";
import type { Routine } from "../../control/routine.js";
import { defineEntry } from "./data.js";
import { COMPLETION_STAGE, FUTURE, promiseOf } from "./futures.js";
import { callInterface } from "./members.js";
import { referenceOf } from "./references.js";
import type { Session } from "./session.js";
import type { ToJsOptions } from "./types.js";

/** One copy. What Java shares, or has in a ring, stays so. */
export class DeepCopy {
  /** By the handle or the array that each is a copy of. */
  private readonly copies = new Map<unknown, unknown>();

  constructor(
    private readonly session: Session,
    private readonly options: ToJsOptions,
  ) {}

  /** Takes what a call has given. */
  *of(value: unknown): Routine<unknown> {
    if (this.copies.has(value)) return this.copies.get(value);
    if (Array.isArray(value)) return yield* this.filled(value, [], value);
    if (typeof value !== "object" || !referenceOf(value)) return value;
    const { vm, typing } = this.session;
    const mark = vm.objects.handles.length;
    const copy = yield* this.ofObject(value!, typing.objectOf(value)!);
    vm.objects.releaseHandles(mark);
    this.copies.set(value, copy);
    return copy;
  }

  private *ofObject(handle: object, object: Handle): Routine<unknown> {
    const { session, options } = this;
    const is = (name: string) => object.isInstanceOf(session.vm.area.bootClass(name));
    if (is("java/util/Collection")) {
      const elements = this.valueOf(yield* elementsOf(object)) as unknown[];
      return yield* this.filled(handle, is("java/util/Set") ? new Set() : [], elements);
    }
    if (is("java/util/Map")) {
      const entries = yield* this.entriesOf(object);
      return yield* this.keyed(
        handle,
        options.objects === true && entries.every(([key]) => typeof key === "string"),
        entries,
      );
    }
    if (is("java/lang/Record")) return yield* this.keyed(handle, true, yield* this.componentsOf(object));
    if (is("java/util/Date")) return new Date(Number(yield* callVirtual(object, "getTime()J")));
    if (is("java/time/Instant")) return new Date(Number(yield* callVirtual(object, "toEpochMilli()J")));
    if (is(COMPLETION_STAGE) || is(FUTURE))
      return yield* promiseOf(session, object, (value) => new DeepCopy(session, options).of(value));
    // `new` gives a handle even to a string or a wrapper.
    return this.valueOf(object);
  }

  private *filled(original: object, copy: unknown[] | Set<unknown>, elements: readonly unknown[]): Routine<object> {
    this.copies.set(original, copy);
    for (const element of elements) {
      const converted = yield* this.of(element);
      if (copy instanceof Set) copy.add(converted);
      else copy.push(converted);
    }
    return copy;
  }

  private *keyed(original: object, isPlain: boolean, entries: readonly [unknown, unknown][]): Routine<object> {
    const copy = isPlain ? {} : new Map<unknown, unknown>();
    this.copies.set(original, copy);
    for (const [key, value] of entries) {
      if (copy instanceof Map) copy.set(yield* this.of(key), yield* this.of(value));
      else defineEntry(copy, key as string, yield* this.of(value));
    }
    return copy;
  }

  private *entriesOf(map: Handle): Routine<[unknown, unknown][]> {
    const set = yield* callInterface(map, "java/util/Map", "entrySet()Ljava/util/Set;");
    const entries: [unknown, unknown][] = [];
    for (const entry of (yield* elementsOf(set)).elements) {
      const key = this.valueOf(yield* callInterface(entry, "java/util/Map$Entry", "getKey()Ljava/lang/Object;"));
      entries.push([
        key,
        this.valueOf(yield* callInterface(entry, "java/util/Map$Entry", "getValue()Ljava/lang/Object;")),
      ]);
    }
    return entries;
  }

  private *componentsOf(record: Handle): Routine<[unknown, unknown][]> {
    const type = record.class;
    const entries: [unknown, unknown][] = [];
    for (const { name, descriptor } of recordComponents(type.file) ?? []) {
      const accessor = type.declaredMethod(name, `()${descriptor}`);
      if (accessor && !accessor.isStatic)
        entries.push([name, this.session.conversions.toJavaScript(descriptor, yield* call(accessor, record))]);
    }
    return entries;
  }

  private valueOf(object: Handle): unknown {
    return this.session.conversions.toJavaScript("L", object);
  }
}

const elementsOf = (collection: Handle) =>
  callInterface(collection, "java/util/Collection", "toArray()[Ljava/lang/Object;");
