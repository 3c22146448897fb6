import { Access } from "../../classfile/access-flags.js";
import { Version } from "../../classfile/version.js";
import { ClassRecord, Dispatch, MemberRecord, MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { JavaClass } from "../java-class.js";
import { findMember, isVirtualRecord } from "../members.js";
import type { MethodArea } from "../method-area.js";
import type { Method } from "../method.js";

const OPEN = Access.public | Access.protected;

export function isVirtual(method: Method): boolean {
  return isVirtualRecord(method.holder.area.memory, method.address);
}

/**
 * Whether a method of `type` can override the method with the record `other`. JVMS §5.4.5, less its transitive case, which
 * the vtable gives: an overrider takes over every slot of what it overrides.
 */
export function canOverride(type: JavaClass, other: number): boolean {
  const { area } = type;
  if (area.memory.int(other + MemberRecord.accessFlags) & OPEN) return true;
  return type.isInSamePackageAs(area.classAt(area.memory.word(other + MethodRecord.holder)));
}

/** In class files from before Java 7, only a slot's latest method counts, and not those that it overrode. */
export function overridesTransitively(type: JavaClass): boolean {
  return type.file.majorVersion >= Version.java7;
}

/**
 * Makes the table that `invokevirtual` selects from (JVMS §5.4.6). It holds only methods that classes declare:
 * an interface's methods are selected on demand and kept in the lookup table.
 */
export function buildVtable(type: JavaClass): void {
  const { superclass } = type;
  const { memory } = type.area;
  if (type.word(ClassRecord.vtable) !== 0) return;
  if (superclass) buildVtable(superclass);
  const count = type.word(ClassRecord.methodCount);
  const inherited = superclass?.word(ClassRecord.vtable) ?? 0;
  let size = (superclass?.word(ClassRecord.vtableLength) ?? 0) * WORD;
  const vtable = type.arena.allocate(size + (type.is(Access.interface | Access.final) ? 0 : count * WORD));
  memory.u8.copyWithin(vtable, inherited, inherited + size);

  const first = type.word(ClassRecord.methods);
  for (let method = first; method < first + count * MethodRecord.end; method += MethodRecord.end) {
    if (!isVirtualRecord(memory, method)) continue;
    let offset = type.isInterface ? Dispatch.lookup : takeOverSlots(type, method, vtable);
    if ((memory.int(method + MemberRecord.accessFlags) | type.accessFlags) & Access.final) offset = Dispatch.direct;
    else if (offset === Dispatch.direct) {
      offset = size;
      size += WORD;
      memory.setWord(vtable + offset, method);
    }
    memory.setWord(method + MethodRecord.vtableOffset, offset);
  }
  type.setWord(ClassRecord.vtable, vtable);
  type.setWord(ClassRecord.vtableLength, size / WORD);
}

/** Puts a method in the slots of all that it overrides. Gives the offset of one that it can share, or else `Dispatch.direct`. */
function takeOverSlots(type: JavaClass, method: number, vtable: number): number {
  const { area } = type;
  const { memory } = area;
  let shared: number = Dispatch.direct;
  for (let parent = type.superclass; parent; parent = parent.superclass) {
    const other = findMember(memory, parent.address, method);
    const offset = other === 0 ? Dispatch.direct : memory.int(other + MethodRecord.vtableOffset);
    if (offset < 0) continue;
    const occupant = memory.int(vtable + offset);
    const overridesOther = overridesTransitively(type) && canOverride(type, other);
    if (!overridesOther && !canOverride(type, occupant)) continue;
    memory.setWord(vtable + offset, method);
    markOverridden(area, other);
    if (occupant !== method) markOverridden(area, occupant);
    // Subclasses may override a package-private method and its overrider separately, so those cannot share a slot.
    if (memory.int(other + MemberRecord.accessFlags) & OPEN && memory.int(method + MemberRecord.accessFlags) & OPEN)
      shared = offset;
  }
  return shared;
}

function markOverridden(area: MethodArea, method: number): void {
  const traits = area.memory.int(method + MethodRecord.traits);
  if (traits & MethodTrait.overridden) return;
  area.memory.setWord(method + MethodRecord.traits, traits | MethodTrait.overridden);
  area.services.methodOverridden(area.methodAt(method));
}
