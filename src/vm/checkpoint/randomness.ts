// Where the library keeps the state of the generators that seed themselves. Each copy of a VM fills those places afresh.
import type { JavaClass } from "../../classes/java-class.js";
import type { Handle } from "../../classes/objects/handle.js";
import { HeapGlobals } from "../../memory/globals.js";
import type { AddressRange } from "../../memory/memory.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import type { NativeEnv } from "../../natives/env.js";

const LONG = 2 * WORD;

/** The fields of these classes' instances: a `long`, or a `byte[]` of which any content is valid. */
const INSTANCE_STATE: Readonly<Record<string, readonly string[]>> = {
  "java/lang/Thread": ["threadLocalRandomSeed"],
  "sun/security/provider/SecureRandom": ["state", "remainder"],
  "sun/security/provider/NativePRNG$RandomIO": ["nextBuffer"],
  "sun/security/provider/HashDrbg": ["v"],
  "sun/security/provider/HmacDrbg": ["v"],
  "sun/security/provider/CtrDrbg": ["v"],
};

/** The library's static `AtomicLong`s that seed new generators, and its shared `Random`s, which hold one. */
const SHARED_SEED = /^(seeder|defaultGen)$/;
const SHARED_RANDOM = "Ljava/util/Random;";

export function seedsOf({ area, heap, objects }: NativeEnv): AddressRange[] {
  const seeds: AddressRange[] = [[HeapGlobals.hashSeed, HeapGlobals.hashSeed + WORD]];
  const add = (object: Handle, name: string) => {
    const { descriptor, offset } = object.class.field(name);
    if (descriptor === "J") return void seeds.push([object.address + offset, object.address + offset + LONG]);
    const array = object.getObject(name);
    if (!array.isNull) seeds.push([array.address + ArrayHeader.end, array.address + ArrayHeader.end + array.length]);
  };

  const stateful = new Map<JavaClass, readonly string[]>();
  for (const type of area.allClasses()) {
    for (let each: JavaClass | null = type; each; each = each.superclass)
      if (each.loader.isBootstrap && Object.hasOwn(INSTANCE_STATE, each.name))
        stateful.set(type, INSTANCE_STATE[each.name]);
    if (type.module.name === null || !/^(java|jdk)\./.test(type.module.name)) continue;
    for (const { isStatic, isReference, name, descriptor, offset } of type.fields) {
      if (!isStatic || !isReference || !(SHARED_SEED.test(name) || descriptor === SHARED_RANDOM)) continue;
      const value = objects.handleAt(offset);
      const seed = !value.isNull && descriptor === SHARED_RANDOM ? value.getObject("seed") : value;
      if (!seed.isNull && seed.class.name === "java/util/concurrent/atomic/AtomicLong") add(seed, "value");
    }
  }
  heap.forEachObject((address) => {
    for (const name of stateful.get(area.classOfObject(address)) ?? []) add(objects.handle(address), name);
  });
  return seeds;
}
