import { Access } from "../../classfile/access-flags.js";
import { Version } from "../../classfile/version.js";
import { ClassRecord, Dispatch, MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { JavaClass } from "../java-class.js";
import type { Method } from "../method.js";

export function isVirtual(method: Method): boolean {
  return !method.is(Access.private | Access.static) && !method.name.startsWith("<");
}

/** JVMS §5.4.5, less its transitive case, which the vtable gives: an overrider takes over every slot of what it overrides. */
export function canOverride(method: Method, other: Method): boolean {
  return other.is(Access.public | Access.protected) || method.holder.isInSamePackageAs(other.holder);
}

/**
 * Makes the table that `invokevirtual` selects from (JVMS §5.4.6). It holds only methods that classes declare:
 * an interface's methods are selected on demand and kept in the lookup table.
 */
export function buildVtable(type: JavaClass): void {
  const { area, superclass } = type;
  if (type.word(ClassRecord.vtable) !== 0) return;
  if (superclass) buildVtable(superclass);
  const inherited = (superclass?.word(ClassRecord.vtable) ?? 0) >>> 2;
  const table = Array.from(
    area.memory.i32.subarray(inherited, inherited + (superclass?.word(ClassRecord.vtableLength) ?? 0)),
  );

  for (const method of type.methods) {
    if (!isVirtual(method)) continue;
    let offset: number = type.isInterface ? Dispatch.lookup : Dispatch.direct;
    for (let parent = type.isInterface ? null : superclass; parent; parent = parent.superclass) {
      const other = parent.declaredMethod(method.name, method.descriptor);
      const slot = (other?.word(MethodRecord.vtableOffset) ?? Dispatch.direct) / WORD;
      if (!other || slot < 0) continue;
      const occupant = area.methodAt(table[slot]);
      // In class files from before Java 7, only the slot's latest method counts.
      const overridesOther = type.file.majorVersion >= Version.java7 && canOverride(method, other);
      if (!overridesOther && !canOverride(method, occupant)) continue;
      table[slot] = method.address;
      markOverridden(other);
      if (occupant !== method) markOverridden(occupant);
      // Subclasses may override a package-private method and its overrider separately, so those cannot share a slot.
      if (other.is(Access.public | Access.protected) && method.is(Access.public | Access.protected))
        offset = slot * WORD;
    }
    if (method.is(Access.final) || type.is(Access.final)) offset = Dispatch.direct;
    else if (offset === Dispatch.direct) offset = (table.push(method.address) - 1) * WORD;
    method.setWord(MethodRecord.vtableOffset, offset);
  }

  const vtable = type.arena.allocate(table.length * WORD);
  area.memory.i32.set(table, vtable >>> 2);
  type.setWord(ClassRecord.vtable, vtable);
  type.setWord(ClassRecord.vtableLength, table.length);
}

function markOverridden(method: Method): void {
  if (method.has(MethodTrait.overridden)) return;
  method.addTrait(MethodTrait.overridden);
  method.holder.area.services.methodOverridden(method);
}
