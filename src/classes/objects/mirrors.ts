import { LibraryGlobals } from "../../memory/globals.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { modifiersOf } from "../class-modifiers.js";
import type { JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import type { Handle } from "./handle.js";
import { writeValue } from "./values.js";

/** Gives a type its `Class` object. The first few types must wait for `createFirstMirrors`. */
export function createMirror(type: JavaClass): void {
  const { area } = type;
  if (area.objects.mirrorClassOffset === 0) return;
  const mirror = area.objects.newInstance(area.bootClass("java/lang/Class"));
  area.memory.setWord(type.word(ClassRecord.mirrorSlot), mirror.address);
  mirror.setInt("vmClass", type.address);
  mirror.setObject("classLoader", area.loaderObject(type.loader));
  if (type.component) mirror.setObject("componentType", type.component.mirror);
  area.modules.tellMirror(type);
  if (mirror.class.findField("modifiers")) describeInFields(mirror, type);
}

/** Java 25's `Class` reads from fields what earlier ones ask of native methods. */
function describeInFields(mirror: Handle, type: JavaClass): void {
  writeValue(type.area.memory, mirror.slotOf("modifiers"), "C", modifiersOf(type));
  mirror.setBoolean("primitive", type.isPrimitive);
}

/** Loads `java.lang.Class`, then makes mirrors for it and for the types that came before it. */
export function createFirstMirrors(area: MethodArea): void {
  area.memory.setWord(LibraryGlobals.mirrorClassOffset, area.bootClass("java/lang/Class").field("vmClass").offset);
  area.allClasses().forEach(createMirror);
}
