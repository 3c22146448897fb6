// The references that keep objects alive, with the names that a reader knows them by.
import type { JavaClass } from "../../../classes/java-class.js";
import { localVariableAt } from "../../../classfile/attributes.js";
import { SlotKind } from "../../../classfile/slot-kinds.js";
import { slotKindsOf } from "../../../debugging/frames.js";
import type { Memory } from "../../../memory/memory.js";
import { ClassRecord, ObjectKind } from "../../../memory/metadata-layout.js";
import { ArrayHeader, ObjectHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import { FrameWalker } from "../../../threads/frames.js";
import type { Vm } from "../../../vm/vm.js";
import { isProgramClass } from "../program-code.js";
import { methodName, shortName } from "../views/names.js";

export interface Root {
  readonly object: number;
  /** Made only for the few roots that are shown. */
  readonly name: () => string;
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
  const add = (slot: number, name: () => string) =>
    memory.word(slot) !== 0 && roots.push({ object: memory.word(slot), name });
  for (const thread of scheduler.threads.values()) {
    for (const frames = new FrameWalker(area, scheduler.stackMaps, thread.stack.top); frames.nextFrame();) {
      const { method, bci, fp, stackMap } = frames;
      if (method.isNative || isProgramClass(method.holder) !== isProgram) continue;
      for (const offset of stackMap?.references ?? [])
        add(fp + offset, () => `a value in the compiled frame of ${methodName(method)}`);
      if (stackMap) continue;
      slotKindsOf(memory, frames).forEach((kind, slot) => {
        if (kind !== SlotKind.reference) return;
        add(fp + slot * WORD, () => {
          if (slot >= method.code.maxLocals) return `the operand stack of ${methodName(method)}`;
          return `local ${localVariableAt(method.holder.file, method.code, slot, bci)?.name ?? slot} of ${methodName(method)}`;
        });
      });
    }
  }
  for (const type of isProgram ? programClasses(vm) : area.allClasses().filter((each) => !isProgramClass(each))) {
    for (const field of type.fields)
      if (field.isStatic && field.isReference) add(field.offset, () => `static field ${shortName(type)}.${field.name}`);
  }
  return roots;
}

/** All that the collector treats as roots, those that have names included. */
export function vmRoots({ heap: { roots } }: Vm): Root[] {
  const found: Root[] = [];
  const name = () => "the VM: a thread, a class or a constant";
  const note = (object: number): number => {
    found.push({ object, name });
    return object;
  };
  roots.updateStrong(note);
  for (const arena of roots.unloadableArenas()) roots.updateArena(arena, note);
  return found;
}

/** In the order in which each loader defined them. */
export function programClasses({ area }: Vm): JavaClass[] {
  const arenas = area.allLoaders().flatMap((loader) => (loader.isPrivileged ? [] : loader.arena));
  const types = arenas.flatMap((arena) => arena.classes.reverse().map((address) => area.classAt(address)));
  return types.filter((type) => !type.isArray && isProgramClass(type));
}
