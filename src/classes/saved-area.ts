import type { ClassLoader } from "./class-loader.js";
import type { MethodArea } from "./method-area.js";
import type { SavedModules } from "./modules.js";

/** What a snapshot keeps of the method area beside its memory: the indexes into it, as plain data. */
export interface SavedArea {
  /** By class id; null for an id that is free. */
  readonly classes: readonly (readonly [address: number, name: string, source: string | null] | null)[];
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
