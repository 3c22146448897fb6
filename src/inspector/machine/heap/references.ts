// The references that keep objects alive, with the names that a reader knows them by.
import type { JavaClass } from "../../../classes/java-class.js";
import { localVariableAt } from "../../../classfile/attributes.js";
import { SlotKind } from "../../../classfile/slot-kinds.js";
import { listFrames, readSlots, walkStack } from "../../../debugging/frames.js";
import { updatePendingReferences } from "../../../heap/references.js";
import type { Memory } from "../../../memory/memory.js";
import { ClassRecord, ObjectKind } from "../../../memory/metadata-layout.js";
import { ArrayHeader, ObjectHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import type { Vm } from "../../../vm/vm.js";
import type { Phrase } from "../../text/phrases.js";
import { isProgramClass } from "../program-code.js";
import { methodName, shortName } from "../views/names.js";

export interface Root {
  readonly object: number;
  /** Made only for the few roots that are shown. */
  readonly name: () => Phrase;
}

/** Presents an object's strong references until `visit` returns true. */
export function someReference(
  memory: Memory,
  object: number,
  visit: (target: number, offset: number) => boolean | void,
): void {
  const type = memory.word(object + ObjectHeader.class);
  const kind = memory.word(type + ClassRecord.kind);
  if (kind === ObjectKind.primitiveArray) return;
  const map = kind === ObjectKind.referenceArray ? 0 : memory.word(type + ClassRecord.referenceMap);
  const count = memory.word(map || object + ArrayHeader.length);
  for (let i = 0; i < count; i++) {
    const offset = map ? memory.word(map + (i + 1) * WORD) : ArrayHeader.end + i * WORD;
    const target = memory.word(object + offset);
    if (target !== 0 && visit(target, offset)) return;
  }
}

/** The variables of the program's frames and classes, or with `isProgram` false, of the JDK's. */
export function variableRoots(vm: Vm, isProgram: boolean): Root[] {
  const { area, memory, scheduler } = vm;
  const roots: Root[] = [];
  const add = (object: number, name: () => Phrase) => object !== 0 && roots.push({ object, name });
  for (const thread of scheduler.threads.values()) {
    for (const frame of listFrames(walkStack(vm, thread))) {
      const { method, bci } = frame;
      if (method.isNative || isProgramClass(method.holder) !== isProgram) continue;
      for (const { index, kind, low } of readSlots(memory, frame)) {
        if (kind !== SlotKind.reference) continue;
        add(low, () => {
          if (index >= method.code.maxLocals) return ["operandRoot", methodName(method)];
          const name = localVariableAt(method.file, method.code, index, bci)?.name ?? String(index);
          return ["localRoot", name, methodName(method)];
        });
      }
    }
  }
  for (const type of isProgram ? programClasses(vm) : area.allClasses().filter((each) => !isProgramClass(each))) {
    for (const { isStatic, isReference, offset, name } of type.fields)
      if (isStatic && isReference) add(memory.word(offset), () => ["staticRoot", `${shortName(type)}.${name}`]);
  }
  return roots;
}

/** All that the collector treats as roots, those that have names included. */
export function vmRoots({ memory, heap: { roots } }: Vm): Root[] {
  const found: Root[] = [];
  const name = (): Phrase => ["vmRoot"];
  const note = (object: number): number => {
    found.push({ object, name });
    return object;
  };
  roots.updateStrong(note);
  updatePendingReferences(memory, note);
  for (const arena of roots.unloadableArenas()) roots.updateArena(arena, note);
  return found;
}

/** In the order in which each loader defined them. */
export function programClasses({ area }: Vm): JavaClass[] {
  const arenas = area.allLoaders().flatMap((loader) => (loader.isPrivileged ? [] : loader.arena));
  const types = arenas.flatMap((arena) => arena.classes.reverse().map((address) => area.classAt(address)));
  return types.filter((type) => !type.isArray && isProgramClass(type));
}
