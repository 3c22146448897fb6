// Java's types as TypeScript's. They follow the table of values in docs/api.md, so an argument's differs from a result's.
import { WRAPPED_TYPES } from "../../classes/primitive-types.js";
import { ClassModel, isVariableName } from "./class-model.js";
import type { ClassSource } from "./class-source.js";
import { type ClassType, type JavaType, OBJECT } from "./signatures.js";

const RESULTS: Partial<Record<string, string>> = { Z: "boolean", C: "string", J: "bigint", V: "void" };
const ARRAYS: Partial<Record<string, string>> = {
  B: "Int8Array",
  C: "Uint16Array",
  S: "Int16Array",
  I: "Int32Array",
  J: "BigInt64Array",
  F: "Float32Array",
  D: "Float64Array",
};
/** The names that the declarations use for something else. */
const RESERVED =
  `Date Map Set Object Promise PromiseLike Iterator AsyncIterator Record Readonly ReadonlyMap ReadonlySet Symbol
  Array Function Uint8Array Callback JavaArgument JavaObject Untyped AsyncDisposable NoInfer ${Object.values(ARRAYS).join(" ")}`.split(
    /\s+/,
  );

const STRING = "java/lang/String";

export const listOf = (items: readonly string[]): string => (items.length > 0 ? `<${items.join(", ")}>` : "");

export class TypeMapper {
  /** The classes that have been named, and those of them that are a parameter's type. Both grow while they are declared. */
  readonly named = new Map<ClassModel, string>();
  readonly passed = new Set<ClassModel>();
  private readonly models = new Map<string, ClassModel | null>();
  private readonly taken = new Set(RESERVED);

  constructor(private readonly source: ClassSource) {}

  modelOf(name: string): ClassModel | null {
    if (!this.models.has(name)) {
      const file = this.source.find(name);
      this.models.set(name, file && new ClassModel(file, this.source));
    }
    return this.models.get(name)!;
  }

  /** The simple name if it is free. The types that go with it have a suffix with `$`, which no name has. */
  nameOf(model: ClassModel): string {
    if (!this.named.has(model)) {
      const [full, simple] = [model.file.name, model.file.name.replace(/.*\//, "")].map((name) =>
        name.replace(/[^\p{L}\d]/gu, "_"),
      );
      const isFree = (name: string) => !this.taken.has(name) && !isVariableName(name);
      let name =
        (/^\p{Lu}/u.test(simple) ? [simple, `Java${simple}`].find(isFree) : undefined) ??
        (/^\p{L}.*_/u.test(full) ? full : `Java_${full}`);
      while (!isFree(name)) name += "_";
      this.taken.add(name);
      this.named.set(model, name);
    }
    return this.named.get(model)!;
  }

  result(type: JavaType): string {
    if (type.kind === "variable") return type.name;
    if (type.kind === "primitive") return RESULTS[type.descriptor] ?? "number";
    if (type.kind === "array") return typedArrayOf(type.component) ?? `${this.result(type.component)}[]`;
    const primitive = primitiveOf(type);
    if (primitive) return this.result(primitive);
    if (type.name === STRING) return "string";
    // It may be a string, a number or a handle.
    if (this.takes(type, STRING) || this.takes(type, "java/lang/Integer")) return "any";
    return this.handle(type);
  }

  /** A class that is missing, as for an optional dependency, has no type. */
  handle(type: ClassType, suffix = ""): string {
    const model = this.modelOf(type.name);
    if (!model) return "any";
    return (
      this.nameOf(model) + suffix + listOf(type.args.slice(0, model.variables.length).map((arg) => this.result(arg)))
    );
  }

  argument(type: JavaType): string {
    if (type.kind === "primitive") return type.descriptor === "J" ? "bigint | number" : this.result(type);
    if (type.kind === "class" && type.name === OBJECT.name) return "JavaArgument";
    return [...new Set(this.references(type)), "null"].join(" | ");
  }

  private references(type: Exclude<JavaType, { kind: "primitive" }>): string[] {
    if (type.kind === "variable") return [type.name];
    const arrayOf = (component: JavaType) => `readonly (${this.argument(component)})[]`;
    if (type.kind === "array") {
      const typed = typedArrayOf(type.component);
      return [typed === ARRAYS.B ? [typed!, "Uint8Array"] : (typed ?? []), arrayOf(type.component)].flat();
    }
    const primitive = primitiveOf(type);
    if (primitive) return [this.argument(primitive)];
    if (type.name === STRING) return ["string"];
    const model = this.modelOf(type.name);
    if (!model) return ["any"];
    this.passed.add(model);
    const [first = OBJECT, second = OBJECT] = type.args;
    const part = (of: JavaType) => (this.result(of) === "any" ? "any" : this.argument(of));
    const copies: [string, () => string][] = [
      [STRING, () => "string"],
      ["java/lang/Long", () => "number | bigint"],
      ["java/lang/Boolean", () => "boolean"],
      ["java/util/ArrayList", () => `readonly (${part(first)})[]`],
      ["java/util/LinkedHashSet", () => `ReadonlySet<${part(first)}>`],
      [
        "java/util/LinkedHashMap",
        () => `ReadonlyMap<${part(first)}, ${part(second)}> | Readonly<Record<string, ${part(second)}>>`,
      ],
      ["java/util/Date", () => "Date"],
      ["java/time/Instant", () => "Date"],
      ["java/util/concurrent/CompletableFuture", () => `Promise<${part(first)}>`],
    ];
    return [
      this.handle(type, "$Argument"),
      ...copies.flatMap(([name, form]) => (this.takes(type, name) ? form() : [])),
    ];
  }

  private takes(type: ClassType, className: string): boolean {
    return this.modelOf(className)!.supertypes.has(type.name);
  }
}

function primitiveOf({ name }: ClassType): JavaType | undefined {
  const descriptor = WRAPPED_TYPES.get(name);
  return descriptor === undefined ? undefined : { kind: "primitive", descriptor };
}

const typedArrayOf = (component: JavaType) =>
  component.kind === "primitive" ? ARRAYS[component.descriptor] : undefined;
