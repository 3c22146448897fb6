// JLS §15.12.2: which of the methods with one name a call means.
import type { JavaClass } from "../../classes/java-class.js";
import { loadType } from "../../classes/loading/loading.js";
import type { Method } from "../../classes/method.js";
import { isJavaException } from "../../classes/objects/exceptions.js";
import { Access } from "../../classfile/access-flags.js";
import { typeName } from "../../classfile/descriptors.js";
import type { Routine } from "../../control/routine.js";
import { CONSTRUCTOR } from "./members.js";
import { Context, isAssignable, type Typing } from "./typing.js";

export interface Overload {
  readonly method: Method;
  readonly parameters: readonly JavaClass[];
}

/** Java's three phases, then the last two again with JavaScript's own conversions. */
const PHASES = [
  { context: Context.strict, spreads: false },
  { context: Context.loose, spreads: false },
  { context: Context.loose, spreads: true },
  { context: Context.lenient, spreads: false },
  { context: Context.lenient, spreads: true },
];

/** A method that names a missing class, as for an optional dependency, is left out unless all are. */
export function* loadOverloads(methods: readonly Method[]): Routine<Overload[]> {
  const overloads = [];
  for (const method of methods) {
    try {
      const parameters = [];
      for (const descriptor of method.parameterTypes) parameters.push(yield* loadType(method.holder, descriptor));
      overloads.push({ method, parameters });
    } catch (error) {
      if (!isJavaException(error) || (overloads.length === 0 && method === methods.at(-1))) throw error;
    }
  }
  return overloads;
}

export interface Choice extends Overload {
  /** Whether the last arguments make up an array. */
  readonly spreads: boolean;
}

/** Throws a `TypeError` that lists the candidates. */
export function chooseOverload(
  typing: Typing,
  type: JavaClass,
  overloads: readonly Overload[],
  args: readonly unknown[],
): Choice {
  for (const { context, spreads } of PHASES) {
    const typeAt = ({ parameters }: Overload, index: number) =>
      spreads && index >= parameters.length - 1 ? parameters.at(-1)!.component! : parameters[index];
    const hasArity = ({ method, parameters }: Overload) =>
      spreads
        ? isVariadic(method, parameters) && args.length >= parameters.length - 1
        : args.length === parameters.length;
    const applicable = overloads.filter(
      (each) => hasArity(each) && args.every((arg, index) => typing.accepts(typeAt(each, index), arg, context)),
    );
    if (applicable.length === 0) continue;
    const beats = (one: Overload, other: Overload) =>
      Array.from({ length: Math.max(args.length, other.parameters.length) }).every((_, index) =>
        isAsSpecific(typing, typeAt(one, index), typeAt(other, index), args[index]),
      );
    const best = applicable.filter((one) => applicable.every((other) => one === other || beats(one, other)));
    if (best.length !== 1) {
      const unbeaten = applicable.filter((one) => !applicable.some((other) => beats(other, one) && !beats(one, other)));
      throw refusal(typing, type, args, "is ambiguous. Choose with jvm.cast between", unbeaten);
    }
    return { ...best[0], spreads };
  }
  throw refusal(typing, type, args, "fits none of", overloads);
}

const isVariadic = (method: Method, parameters: readonly JavaClass[]) =>
  method.is(Access.varargs) && parameters.at(-1)?.isArray === true;

/** JLS §15.12.2.5. A function goes to the interface with as many parameters as it has, and then to one with a result. */
function isAsSpecific(typing: Typing, one: JavaClass, other: JavaClass, arg: unknown): boolean {
  if (isAssignable(one, other)) return true;
  if (Array.isArray(arg) && one.component && other.component)
    return isAsSpecific(typing, one.component, other.component, arg[0]);
  if (arg instanceof Date && other.name === "java/util/Date") return one.name === "java/time/Instant";
  if (typeof arg !== "function" || isAssignable(other, one)) return false;
  const [mine, theirs] = [one, other].map((type) => {
    const method = typing.functionOf(type);
    return method ? 2 * Number(method.parameterTypes.length === arg.length) + Number(method.resultType !== "V") : NaN;
  });
  return mine > theirs;
}

function refusal(
  typing: Typing,
  type: JavaClass,
  args: readonly unknown[],
  problem: string,
  candidates: readonly Overload[],
): TypeError {
  const { name } = candidates[0].method;
  const callee = name === CONSTRUCTOR ? `new ${type.typeName}` : `${type.typeName}.${name}`;
  const lines = candidates.map(({ method }) => {
    const parameters = method.parameterTypes.map(typeName).join(", ");
    return `\n  ${callee}(${method.is(Access.varargs) ? parameters.replace(/\[\]$/, "...") : parameters})`;
  });
  return new TypeError(`${callee}(${args.map((arg) => typing.describe(arg)).join(", ")}) ${problem}:${lines.join("")}`);
}
