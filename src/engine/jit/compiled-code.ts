import type { JavaClass } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import type { Site } from "../../threads/sites.js";
import type { Kind } from "../kinds.js";
import type { Assumption, InlinedCall } from "./frontend/java-builder.js";
import type { Cause } from "./ir/node.js";

/** An object that compiled code did without. A field has a source for each word. */
interface ObjectRecipe {
  readonly type: JavaClass;
  readonly fields: readonly { readonly offset: number; readonly storage: Kind; readonly sources: readonly number[] }[];
}

/** A call or an exit, with all that it takes to go on from there in the interpreter. */
export interface DeoptimizationSite extends Site {
  readonly code: CompiledCode;
  readonly objects: readonly ObjectRecipe[];
  /** For a call, why it would leave: an exception that it has no code for. */
  readonly cause: Cause;
  readonly returnsReference: boolean;
}

/** One compilation of a method, or of one of its loops. */
export class CompiledCode {
  /** Its index in the function table, while it may be entered. */
  entry = 0;
  readonly siteIds: number[] = [];
  assumptions: ReadonlySet<Assumption> = new Set();
  inlined: readonly InlinedCall[] = [];
  nodeCount = 0;
  /** The most stack that it, or the frames that it turns into, can take. */
  stackBytes = 0;
  /** How often it has been left for something that a new compilation would cover. */
  surprises = 0;

  constructor(
    readonly id: number,
    readonly method: Method,
    /** Where on-stack replacement enters; null for code that is called. */
    readonly loopBci: number | null,
  ) {}
}
