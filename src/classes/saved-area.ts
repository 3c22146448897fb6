import type { MethodInfo } from "../classfile/class-file.js";
import type { ClassLoader } from "./class-loader.js";
import type { Failure, JavaClass } from "./java-class.js";
import type { MethodArea } from "./method-area.js";
import type { SavedModules } from "./modules.js";

/** What a class's view knows that its record does not. */
export interface SavedOddities {
  readonly failures: readonly (readonly [number | string, Failure])[];
  readonly nestProblem: string | null;
  /** In the order of their indexes. */
  readonly overpasses: readonly (readonly [address: number, info: MethodInfo])[];
}

export function odditiesOf({ failures, nestProblem, overpasses }: JavaClass): SavedOddities | null {
  if (failures === null && nestProblem === null && overpasses === null) return null;
  return {
    failures: [...(failures ?? [])],
    nestProblem,
    overpasses: Array.from(overpasses?.values() ?? [], ({ address, info }) => [address, info]),
  };
}

export function restoreOddities(type: JavaClass, { failures, nestProblem, overpasses }: SavedOddities): void {
  type.failures = new Map(failures);
  type.nestProblem = nestProblem;
  for (const [address, info] of overpasses)
    (type.overpasses ??= new Map()).set(info.name + info.descriptor, type.addMethod(info, address));
}

/** What a snapshot keeps of the method area beside its memory: the indexes into it, as plain data. */
export interface SavedArea {
  /** By class id; null for an id that is free. */
  readonly classes: readonly (readonly [address: number, name: string, source: string | null] | null)[];
  /** By class id, for the few that have any. */
  readonly oddities: Readonly<Record<number, SavedOddities>>;
  /** A class's name, and the arenas of loaders that must agree on it. */
  readonly constraints: readonly (readonly [name: string, loaders: readonly number[]])[];
  readonly arenas: readonly (readonly [address: number, isPermanent: boolean])[];
  /** The bootstrap loader first. */
  readonly loaders: readonly {
    readonly arena: number;
    readonly kind: ClassLoader["kind"];
    readonly description: string;
    readonly classes: readonly (readonly [name: string, address: number])[];
  }[];
  readonly primitives: readonly number[];
  readonly polymorphicMethods: readonly (readonly [
    address: number,
    name: string,
    descriptor: string,
    accessFlags: number,
  ])[];
  readonly counts: MethodArea["counts"];
  readonly modules: SavedModules;
  readonly strings: { readonly texts: string[]; readonly interned: number[] };
}
