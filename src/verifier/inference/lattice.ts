import { classNameOf, dimensionsOf, isReferenceType } from "../../classfile/descriptors.js";
import type { Routine } from "../../control/routine.js";
import type { VerifiedType } from "../hierarchy.js";
import { isArrayInterface, isSubclass, type Subject } from "../subject.js";
import { isArray, isInitializedReference, Null, OBJECT, Top, type Type } from "../types.js";

/** Thrown to leave a step that cannot go on until a class has been loaded. */
class ClassNeeded {
  constructor(readonly name: string) {}
}

/** A reference type as so many dimensions of a class. An array of primitives counts as an `Object`. */
function decompose(type: string): { dimensions: number; element: string } {
  const dimensions = dimensionsOf(type);
  if (dimensions === 0) return { dimensions, element: type };
  const element = type.slice(dimensions);
  if (!isReferenceType(element)) return { dimensions: dimensions - 1, element: OBJECT };
  return { dimensions, element: classNameOf(element) };
}

function compose(dimensions: number, element: string): string {
  return dimensions === 0 ? element : `${"[".repeat(dimensions)}L${element};`;
}

/**
 * JVMS §4.10.2.2: how types merge. Unlike type checking, inference cannot go on without the answers, so use this only
 * inside `whileLoading`.
 */
export class Lattice {
  private readonly aliases = new Map<VerifiedType, string>();

  constructor(private readonly subject: Subject) {}

  /** Runs `work` again each time it has had to stop for a class, so doing part of it twice must be harmless. */
  *whileLoading(work: () => void): Routine {
    for (;;) {
      try {
        return work();
      } catch (error) {
        if (!(error instanceof ClassNeeded)) throw error;
        yield* this.subject.load(error.name);
      }
    }
  }

  classNamed(name: string): VerifiedType {
    const type = this.subject.loaded.get(name);
    if (!type) throw new ClassNeeded(name);
    return type;
  }

  isAssignable(value: Type, target: Type): boolean {
    return value === target || this.join(value, target, true) === target;
  }

  merge(value: Type, target: Type): Type {
    return this.join(value, target, false);
  }

  /** The nearest common supertype. For an assignment, every object counts as implementing the interface it meets. */
  private join(value: Type, target: Type, isAssignment: boolean): Type {
    if (value === target) return target;
    if (!isInitializedReference(value) || !isInitializedReference(target)) return Top;
    if (typeof value !== "string" || typeof target !== "string") return value === Null ? target : value;
    if (value === OBJECT || !(isArray(value) || isArray(target))) {
      return isArray(target) ? OBJECT : this.joinClasses(value, target, isAssignment);
    }
    if (target === OBJECT || isArrayInterface(target)) return target;
    if (isArrayInterface(value)) return value;
    const from = decompose(value);
    const to = decompose(target);
    if (from.dimensions === to.dimensions) {
      return compose(to.dimensions, this.joinClasses(from.element, to.element, isAssignment));
    }
    const { dimensions, element } = from.dimensions < to.dimensions ? from : to;
    return compose(dimensions, isArrayInterface(element) ? element : OBJECT);
  }

  private joinClasses(value: string, target: string, isAssignment: boolean): string {
    if (value === target || target === OBJECT) return target;
    if (value === OBJECT && !isAssignment) return OBJECT;
    const targetClass = this.classNamed(target);
    if (targetClass.isInterface) return isAssignment ? target : OBJECT;
    if (value === OBJECT) return OBJECT;
    const valueClass = this.classNamed(value);
    if (isSubclass(valueClass, targetClass)) return target;
    if (isAssignment || valueClass.isInterface) return OBJECT;
    const targetAncestors = new Set<VerifiedType>();
    for (let type: VerifiedType | null = targetClass; type; type = type.superclass) targetAncestors.add(type);
    this.subject.spend(targetAncestors.size);
    let common = valueClass;
    while (!targetAncestors.has(common)) common = common.superclass!;
    return this.nameOf(common);
  }

  /** A superclass's name may mean another class to the current loader, so it gets a name that no class file can use. */
  private nameOf(type: VerifiedType): string {
    const { loaded } = this.subject;
    if (type.superclass === null || loaded.get(type.name) === type) return type.name;
    const alias = this.aliases.get(type) ?? `${type.name}.${this.aliases.size}`;
    this.aliases.set(type, alias);
    loaded.set(alias, type);
    return alias;
  }
}
