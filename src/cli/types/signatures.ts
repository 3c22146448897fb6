// JVMS §4.7.9.1: generic signatures. A descriptor is one too.

export type JavaType =
  | { readonly kind: "primitive"; readonly descriptor: string }
  | { readonly kind: "array"; readonly component: JavaType }
  | { readonly kind: "variable"; readonly name: string }
  | ClassType;

export interface ClassType {
  readonly kind: "class";
  /** In internal form. */
  readonly name: string;
  /** A wildcard stands here as its bound. */
  readonly args: readonly JavaType[];
}

export const classType = (name: string, args: readonly JavaType[] = []): ClassType => ({ kind: "class", name, args });
export const OBJECT = classType("java/lang/Object");

export interface Signature {
  readonly variables: readonly string[];
  /** A method's. */
  readonly parameters: readonly JavaType[];
  /** A field's type, a method's result and what it throws, or a class's supertypes. */
  readonly types: readonly JavaType[];
}

/** Null if it is malformed, as an obfuscator may leave one. */
export function parseSignature(text: string): Signature | null {
  let at = 0;
  const skip = (mark: string) => text[at] === mark && ++at > 0;
  const take = (pattern: RegExp) => {
    const [found] = pattern.exec(text.slice(at)) ?? [];
    if (!found) throw new SyntaxError();
    at += found.length;
    return found;
  };
  const until = <Item>(mark: string, read: () => Item) => {
    const items = [];
    while (!skip(mark)) items.push(read());
    return items;
  };
  const argument = () => {
    if (skip("*")) return OBJECT;
    if (!skip("+")) skip("-");
    return type();
  };
  const type = (): JavaType => {
    if (skip("[")) return { kind: "array", component: type() };
    if (skip("T")) return { kind: "variable", name: take(/^[^;]+;/).slice(0, -1) };
    if (!skip("L")) return { kind: "primitive", descriptor: take(/^[BCDFIJSZV]/) };
    const names = [];
    let args;
    do {
      names.push(take(/^[^<;.]+/));
      args = skip("<") ? until(">", argument) : [];
    } while (skip("."));
    take(/^;/);
    return classType(names.join("$"), args);
  };
  const variable = () => {
    const name = take(/^[^:]+/);
    while (skip(":")) if (text[at] !== ":") type();
    return name;
  };
  try {
    const variables = skip("<") ? until(">", variable) : [];
    const parameters = skip("(") ? until(")", type) : [];
    const types = [type()];
    for (; at < text.length; types.push(type())) skip("^");
    return { variables, parameters, types };
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

/** A variable that has no value, as an enclosing class's, could be anything. */
export function substitute(type: JavaType, values: ReadonlyMap<string, JavaType>): JavaType {
  switch (type.kind) {
    case "variable":
      return values.get(type.name) ?? OBJECT;
    case "array":
      return { kind: "array", component: substitute(type.component, values) };
    case "class":
      return classType(
        type.name,
        type.args.map((arg) => substitute(arg, values)),
      );
    default:
      return type;
  }
}
