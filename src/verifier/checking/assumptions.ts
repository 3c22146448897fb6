/**
 * Type checking asks about other classes only to accept or reject: no answer changes a type. So the checker runs to its
 * end without waiting, and notes what it assumed. The classes are then loaded in the order in which it asked.
 */
import type { NameAndType } from "../../classfile/constant-pool.js";
import type { Routine } from "../../control/routine.js";
import { isArrayInterface, isSubclass, type Subject } from "../subject.js";
import { isArray, OBJECT } from "../types.js";
import { rejection, mismatch, type Location } from "./rejections.js";

interface Assumption {
  /** The class or array type of a value. */
  readonly from: string;
  /** The class or interface that it should be. With a `member`, the superclass through which that is used. */
  readonly to: string;
  readonly member: NameAndType | null;
  readonly location: Location;
  /** The complaint if it turns out false. */
  readonly problem: string;
}

export class Assumptions {
  private readonly list: Assumption[] = [];
  private readonly subtypes = new Map<string, Set<string>>();

  constructor(private readonly subject: Subject) {}

  /** Whether that `from` is assignable to `to` has been assumed before. If not, the caller must now `add` it. */
  repeats(from: string, to: string): boolean {
    let known = this.subtypes.get(to);
    if (!known) this.subtypes.set(to, (known = new Set()));
    return known.size === known.add(from).size;
  }

  add(assumption: Assumption): void {
    this.list.push(assumption);
  }

  *prove(): Routine {
    for (const { from, to, member, location, problem } of this.list) {
      const holds = member ? yield* this.allowsAccess(from, to, member) : yield* this.isAssignable(from, to, false);
      if (!holds) throw rejection(location, problem, mismatch(from, member ? location.className : to));
    }
  }

  /** JVMS §4.10.1.2, isJavaAssignable. */
  private *isAssignable(from: string, to: string, forProtectedAccess: boolean): Routine<boolean> {
    const target = yield* this.subject.load(to);
    if (target.isInterface && !(forProtectedAccess && from === OBJECT)) return !isArray(from) || isArrayInterface(to);
    return !isArray(from) && isSubclass(yield* this.subject.load(from), target);
  }

  /** JVMS §4.10.1.8. An array's `clone` is public, though compilers used to name the protected one in `Object`. */
  private *allowsAccess(receiver: string, holder: string, member: NameAndType): Routine<boolean> {
    const { subject } = this;
    if (!subject.isProtectedAccess(yield* subject.load(holder), member)) return true;
    if (holder === OBJECT && member.name === "clone" && isArray(receiver)) return true;
    return yield* this.isAssignable(receiver, subject.file.name, true);
  }
}
