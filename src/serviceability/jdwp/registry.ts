import type { Field } from "../../classes/field.js";
import { ClassState, type JavaClass } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import type { Handle } from "../../classes/objects/handle.js";
import { isSameCode } from "../../classfile/same-code.js";
import type { ObjectIds } from "../../debugging/object-ids.js";
import type { NativeEnv } from "../../natives/env.js";
import { fail } from "./constants.js";

/** The ids by which one debugger names objects, types and members. A member's is the address of its record. */
export class Registry {
  private readonly typeIds = new Map<JavaClass, number>();
  private readonly types = new Map<number, JavaClass>();
  private readonly members = new Map<number, Method | Field>();
  /** Objects that replies have named stay alive until a thread is resumed, so that new ones can be used at all. */
  private readonly lent = new Set<number>();
  /** Some debuggers take it that no type has an object's id. */
  private lastTypeId = 2 ** 40;

  constructor(
    readonly env: NativeEnv,
    readonly objects: ObjectIds,
  ) {}

  idOfType(type: JavaClass): number {
    if (!this.typeIds.has(type)) {
      this.typeIds.set(type, ++this.lastTypeId);
      this.types.set(this.lastTypeId, type);
    }
    return this.typeIds.get(type)!;
  }

  idOfMember(member: Method | Field): number {
    this.members.set(member.address, member);
    return member.address;
  }

  typeOf(id: number): JavaClass {
    return this.types.get(id) ?? fail("invalidObject");
  }

  memberOf(id: number): Method | Field | undefined {
    return this.members.get(id);
  }

  objectOf(id: number): Handle {
    return this.env.objects.handle(id === 0 ? 0 : this.objects.addressOf(id) || fail("invalidObject"));
  }

  lend(id: number): void {
    if (!this.lent.has(id)) this.objects.pin(id, 1);
    this.lent.add(id);
  }

  endLoans(): void {
    for (const id of this.lent) this.objects.pin(id, -1);
    this.lent.clear();
  }

  forget(unloaded: ReadonlySet<JavaClass>): void {
    for (const type of unloaded) {
      this.types.delete(this.typeIds.get(type) ?? 0);
      this.typeIds.delete(type);
    }
    for (const [id, { holder }] of this.members) if (unloaded.has(holder)) this.members.delete(id);
  }
}

/** The method that a debugger knows a frame by. Null if a redefinition has changed what it does since the frame began. */
export function currentFormOf(method: Method): Method | null {
  if (!method.isObsolete) return method;
  const current = method.holder.declaredMethod(method.name, method.descriptor)!;
  return isSameCode([method.file, method.info.code], [current.file, current.info.code]) ? current : null;
}

export function typeSignatureOf({ descriptor, elementType }: JavaClass): string {
  return elementType.isHidden ? descriptor.replace(/\+(?=0x[0-9a-f]+;$)/, ".") : descriptor;
}

const ClassStatus = { prepared: 3, initialized: 4, error: 8 } as const;

export function classStatusOf({ state, isArray, isPrimitive, isInitialized }: JavaClass): number {
  if (state === ClassState.loaded || isArray || isPrimitive) return 0;
  return (
    ClassStatus.prepared |
    (isInitialized ? ClassStatus.initialized : state === ClassState.erroneous ? ClassStatus.error : 0)
  );
}
