import { initialize } from "../../../../../classes/initialization.js";
import { box } from "../../../../../classes/objects/values.js";
import { construct } from "../../../../../classes/static-calls.js";
import { KB } from "../../../../../memory/address-map.js";
import { OBJECT_ALIGNMENT } from "../../../../../memory/object-layout.js";
import type { NativeEnv } from "../../../../env.js";
import { nativesOf } from "../../../../native-method.js";

const FLAG = "com/sun/management/internal/Flag";
const FLAG_CONSTRUCTOR = "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V";

/** HotSpot's flags that have a meaning here. Libraries read some to work out the sizes of objects. None can be written. */
function flagsOf({ heap, options }: NativeEnv): Map<string, boolean | number> {
  return new Map(
    Object.entries({
      DisableExplicitGC: options.disableExplicitGc,
      MaxHeapSize: heap.max,
      ObjectAlignmentInBytes: OBJECT_ALIGNMENT,
      ShowCodeDetailsInExceptionMessages: options.helpfulNullMessages,
      ThreadStackSize: Math.floor(options.stackSize / KB),
      UseCompressedClassPointers: true,
      UseCompressedOops: true,
      UseG1GC: false,
      UseSerialGC: true,
    }),
  );
}

export const flagNatives = nativesOf(FLAG, {
  "static initialize()V"() {},
  "static getInternalFlagCount()I": (env) => flagsOf(env).size,
  "static getAllFlagNames()[Ljava/lang/String;": (env) =>
    env.objects.arrayOf("java/lang/String", [...flagsOf(env).keys()]),

  /** With null for `names`, it gives them all. */
  *"static getFlags([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I"(env, names, result) {
    const { area, objects } = env;
    const flags = flagsOf(env);
    const origins = area.bootClass("com/sun/management/VMOption$Origin");
    yield* initialize(origins);
    let count = 0;
    for (const name of names.isNull ? flags.keys() : names.elements.map(({ text }) => text)) {
      const value = flags.get(name);
      if (value === undefined) continue;
      const isGiven = env.options.inputArguments.some((argument) => /^-XX:[+-]?(\w+)/.exec(argument)?.[1] === name);
      const origin = objects.handleAt(origins.field(isGiven ? "VM_CREATION" : "ERGONOMIC").offset);
      const boxed = box(area, typeof value === "boolean" ? "Z" : "J", value);
      result.setElement(
        count++,
        yield* construct(area.bootClass(FLAG), FLAG_CONSTRUCTOR, name, boxed, false, false, origin),
      );
    }
    return count;
  },
});
