// Which overload a call means is worked out once for each list of kinds of arguments.
import type { JavaClass } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import type { Choice, Overload } from "./overloads.js";
import type { Typing } from "./typing.js";

export interface Plan extends Choice {
  /** The method that runs, if its class is initialised and the arguments can be passed without running any other Java. */
  direct?: Method;
}

/** Any two values of one kind fit the same types. A handle's kind is its object's class. */
const Kind = {
  null: 0,
  boolean: 1,
  character: 2,
  string: 3,
  byte: 4,
  short: 5,
  int: 6,
  safeInteger: 7,
  fraction: 8,
  /** Those of a bigint follow: one for each width, and for whether a `float` or a `double` holds it exactly. */
  bigint: 9,
} as const;

function widthOf(value: number): number {
  if ((value << 24) >> 24 === value) return Kind.byte;
  if ((value << 16) >> 16 === value) return Kind.short;
  return (value | 0) === value ? Kind.int : Kind.safeInteger;
}

/** Undefined for a value whose contents matter, as an array's do. */
function kindOf(value: unknown): number | undefined {
  switch (typeof value) {
    case "number":
      // Like a large integer, -0 is a `double` that fits `long`. But it fits `byte` too.
      return Number.isSafeInteger(value) ? (Object.is(value, -0) ? undefined : widthOf(value)) : Kind.fraction;
    case "string":
      return value.length === 1 ? Kind.character : Kind.string;
    case "boolean":
      return Kind.boolean;
    case "bigint": {
      const number = Number(value);
      const isSafe = Number.isSafeInteger(number);
      if (!isSafe && BigInt.asIntN(64, value) !== value) return undefined;
      const exactness = isSafe || BigInt(number) === value ? 1 + Number(Math.fround(number) === number) : 0;
      return Kind.bigint + 3 * (widthOf(number) - Kind.byte) + exactness;
    }
    default:
      return value === null ? Kind.null : undefined;
  }
}

/** What is known of the calls whose first arguments have led here. */
class Branch {
  plan: Plan | undefined = undefined;
  readonly byKind: (Branch | undefined)[] = [];
  readonly byClass = new WeakMap<JavaClass, Branch>();
}

/** The methods of one name in one class. */
export class CallSite {
  private readonly root = new Branch();

  constructor(
    private readonly typing: Typing,
    readonly overloads: readonly Overload[],
  ) {}

  /** Where the plan for such arguments is kept. Undefined if they have no kinds. */
  branchFor(args: readonly unknown[]): Branch | undefined {
    let branch = this.root;
    for (let index = 0; index < args.length; index++) {
      const kind = kindOf(args[index]);
      if (kind !== undefined) {
        branch = branch.byKind[kind] ??= new Branch();
        continue;
      }
      const type = this.typing.classOf(args[index]);
      if (!type) return undefined;
      let next = branch.byClass.get(type);
      if (!next) branch.byClass.set(type, (next = new Branch()));
      branch = next;
    }
    return branch;
  }
}
