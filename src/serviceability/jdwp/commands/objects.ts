import type { Field } from "../../../classes/field.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { Handle } from "../../../classes/objects/handle.js";
import { readExact, type Value, writeValue } from "../../../classes/objects/values.js";
import { ClassRecord } from "../../../memory/metadata-layout.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import type { NativeEnv } from "../../../natives/env.js";
import { ThreadStatus } from "../../../threads/java-thread.js";
import { objectOf } from "../../../threads/lock-stack.js";
import { fail } from "../constants.js";
import { checkedValue, type PacketReader } from "../packet-reader.js";
import type { CommandSet } from "../session.js";
import { forEachLiveObject } from "./virtual-machine.js";
import { invokeOnObject } from "./invocation.js";

export const objectCommands = (): CommandSet => ({
  1: ({ input, out }) => out.taggedType(input.object().class),

  2: function getValues({ input, out }) {
    const object = input.object();
    out.list(
      input.list(() => fieldOfObject(object, input)),
      (field) => out.valueAt(object.slotOf(field), field.descriptor),
    );
  },

  3: function setValues({ input }) {
    const object = input.object();
    input.list(() => storeField(input, object, fieldOfObject(object, input)));
  },

  5: function monitorInfo({ input, out, env, session }) {
    const { address } = input.object();
    const owner = env.monitors.ownerOf(address);
    const waiters = session.threads.filter(
      ({ monitorObject, status }) => monitorObject?.address === address && status !== ThreadStatus.blocked,
    );
    out.object(owner ? owner.virtualThread || owner.object : 0);
    out.int(owner?.locks.entries.filter((entry) => objectOf(entry) === address).length ?? 0);
    out.list(waiters, ({ object }) => out.object(object));
  },

  6: invokeOnObject,
  7: ({
    input,
    session: {
      registry: { objects },
    },
  }) => objects.pin(objects.idOf(input.object().address), 1),
  8: ({ input, session }) => session.registry.objects.pin(input.id(), -1),
  9: ({ input, out, session }) => out.byte(session.registry.objects.addressOf(input.id()) === 0),

  10: function referringObjects({ input, out, env }) {
    const [wanted, limit] = [input.object(), input.int() || Infinity];
    if (limit < 0) fail("illegalArgument");
    const found: number[] = [];
    forEachLiveObject(
      env,
      (object, type) => found.length < limit && refersTo(env, object, type, wanted.address) && found.push(object),
    );
    out.list(found, (object) => out.taggedObject(object));
  },
});

export const arrayCommands = (): CommandSet => ({
  1: ({ input, out }) => out.int(readArray(input).length),

  2: function getValues({ input, out, env }) {
    const array = readArray(input);
    const [first, count] = [input.int(), input.int()];
    const { descriptor, isPrimitive } = array.class.component!;
    out
      .byte(descriptor.charCodeAt(0))
      .list(elementAddresses(array, first, count === -1 ? array.length - first : count), (address) =>
        isPrimitive
          ? out.primitive(descriptor, readExact(env.area, address, descriptor) as Exclude<Value, Handle>)
          : out.taggedObject(env.memory.word(address)),
      );
  },

  3: function setValues({ input, env }) {
    const array = readArray(input);
    const component = array.class.component!;
    for (const address of elementAddresses(array, input.int(), input.int())) {
      const value = input.value(component.descriptor);
      if (value instanceof Handle && !value.isNull && !value.isInstanceOf(component)) fail("typeMismatch");
      writeValue(env.memory, address, component.descriptor, value);
    }
  },
});

/** Reads an untagged value into a field. */
export function storeField(input: PacketReader, object: Handle | null, field: Field): void {
  const { descriptor, holder } = field;
  const value = checkedValue({ type: descriptor, value: input.value(descriptor) }, descriptor, holder);
  writeValue(holder.area.memory, object?.slotOf(field) ?? field.offset, descriptor, value);
}

function fieldOfObject(object: Handle, input: PacketReader): Field {
  const field = input.field();
  return object.isInstanceOf(field.holder) ? field : fail("invalidField");
}

function readArray(input: PacketReader): Handle {
  const array = input.object();
  return array.class.isArray ? array : fail("invalidArray");
}

function elementAddresses(array: Handle, first: number, count: number): number[] {
  if (first < 0 || first > array.length) fail("invalidIndex");
  if (count < 0 || first + count > array.length) fail("invalidLength");
  const size = 1 << array.class.word(ClassRecord.elementShift);
  return Array.from({ length: count }, (_, index) => array.address + ArrayHeader.end + (first + index) * size);
}

/** A class's variables count as its `Class` object's. */
function refersTo({ area, memory }: NativeEnv, object: number, type: JavaClass, wanted: number): boolean {
  if (type.isArray) {
    const first = (object + ArrayHeader.end) >>> 2;
    return (
      type.isReferenceArray &&
      memory.u32.subarray(first, first + memory.int(object + ArrayHeader.length)).includes(wanted)
    );
  }
  const holds = (holder: JavaClass | null | undefined, base: number): boolean =>
    holder?.fields.some(
      (field) => field.isReference && field.isStatic === (base === 0) && memory.word(base + field.offset) === wanted,
    ) ?? false;
  for (let each: JavaClass | null = type; each; each = each.superclass) if (holds(each, object)) return true;
  return (
    type.name === "java/lang/Class" && holds(area.findClassAt(memory.word(object + area.objects.mirrorClassOffset)), 0)
  );
}
