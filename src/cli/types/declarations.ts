// The text of a declaration file. Each class has up to three types: its handles, the class itself, and what may be passed as one.
import { fieldKey, methodKey } from "../../api/calls/member-keys.js";
import { CONSTRUCTOR } from "../../api/calls/members.js";
import { Access } from "../../classfile/access-flags.js";
import type { ClassFile } from "../../classfile/class-file.js";
import { externalName } from "../../classfile/descriptors.js";
import { ownInnerClass } from "../../classfile/reflective-attributes.js";
import { type ClassModel, type MemberModel, type MethodModel } from "./class-model.js";
import { type ClassSource, packageOf } from "./class-source.js";
import { classType, type JavaType, OBJECT } from "./signatures.js";
import { listOf, TypeMapper } from "./type-mapper.js";

/** JavaScript's reserved words that are not Java's too, and those that a class from another language may have. */
const KEYWORDS = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false finally
  for function if implements import in instanceof interface let new null package private protected public return static super
  switch this throw true try typeof var void while with yield`.split(/\s+/),
);
/** TypeScript takes the first overload that fits, so they go in the order in which Java would choose for a number. */
const PRIMITIVE_ORDER = "ZIDJFSB";

const quote = (text: string) => JSON.stringify(text);
const isIdentifier = (name: string) => /^[\p{L}_$][\p{L}\d_$]*$/u.test(name);
const keyText = (key: string) => (isIdentifier(key) && key !== "new" ? key : quote(key));
const declaring = (variables: readonly string[]) => listOf(variables.map((name) => `${name} = any`));
const block = (lines: readonly string[]) => `{\n${lines.map((line) => `${line.replace(/^/gm, "  ")}\n`).join("")}}`;
const isStatic = ({ name, accessFlags }: MemberModel) => (accessFlags & Access.static) !== 0 || name === CONSTRUCTOR;
const noted = ({ isDeprecated }: MemberModel, text: string) => (isDeprecated ? `/** @deprecated */\n${text}` : text);

function byName(methods: readonly MethodModel[]): Map<string, MethodModel[]> {
  const groups = new Map<string, MethodModel[]>();
  for (const method of methods) groups.set(method.name, [...(groups.get(method.name) ?? []), method]);
  return groups;
}

export class Declarations {
  private readonly mapper: TypeMapper;

  constructor(
    private readonly source: ClassSource,
    /** In a browser, whatever reaches Java gives a promise. */
    private readonly isForBrowser: boolean,
  ) {
    this.mapper = new TypeMapper(source);
  }

  write(): string {
    const { source, mapper, isForBrowser } = this;
    const given = source.given
      .filter((name) => this.sourceNameOf(source.find(name)!))
      .map((name) => mapper.modelOf(name)!);
    for (const model of given) mapper.nameOf(model);
    const parts: string[] = [];
    const entries: string[] = [];
    const passed = mapper.passed.values();
    let passedCount = 0;
    for (const [model, name] of mapper.named) {
      const sourceName = this.sourceNameOf(model.file);
      parts.push(this.handleType(model));
      if (sourceName) parts.push(this.classType(model));
      if (sourceName) entries.push(`${quote(sourceName)}: ${name}$Class;`);
      for (; passedCount < mapper.passed.size; passedCount++) parts.push(this.argumentType(passed.next().value!));
    }
    const packages = [...new Set(given.map(({ file }) => externalName(packageOf(file.name))))].filter(Boolean);
    const globals = [
      `interface ${isForBrowser ? "DalgonaBrowserTypes" : "DalgonaTypes"} ${block(entries.sort())}`,
      `interface DalgonaPackages ${block(packages.map((name) => `${quote(name)}: true;`))}`,
    ];
    const head = [
      '// Written by "dalgona types".',
      `import type { Callback, JavaArgument } from ${quote(isForBrowser ? "dalgona/browser" : "dalgona")};`,
      "",
      "/** It exists only for TypeScript, and lists the supertypes of a handle's class. */",
      "declare const supertypes: unique symbol;",
      "/** The handle of a class that is not declared here. */",
      "type Untyped = AsyncDisposable & { readonly [supertypes]?: never };",
    ];
    return `${[head.join("\n"), `declare global ${block(globals)}`, ...parts].join("\n\n")}\n`;
  }

  /** Null unless the class, and each around it, is public and has a name. */
  private sourceNameOf(file: ClassFile, depth = 0): string | null {
    const inner = ownInnerClass(file);
    if (((inner ?? file).accessFlags & (Access.public | Access.synthetic)) !== Access.public) return null;
    if (!inner) return externalName(file.name);
    const outer = inner.outerIndex && inner.nameIndex && this.source.find(file.pool.className(inner.outerIndex));
    // No real class lies deeper than its name is long, but a ring of them would.
    const outerName = outer && depth < file.name.length && this.sourceNameOf(outer, depth + 1);
    return outerName ? `${outerName}.${file.pool.utf8(inner.nameIndex)}` : null;
  }

  private handleType(model: ClassModel): string {
    const { mapper, isForBrowser } = this;
    const isObject = model.file.name === OBJECT.name;
    const [iterated] = ["java/lang/Iterable", "java/util/Iterator"].flatMap((name) => model.supertypes.get(name) ?? []);
    const element = iterated && mapper.result(iterated.args.at(0) ?? OBJECT);
    const lines = [
      `readonly [supertypes]: { ${[...model.supertypes.keys()].map((name) => this.mark(model, name)).join("; ")} };`,
      ...this.members(model, false),
    ];
    if (element)
      lines.push(
        isForBrowser
          ? `[Symbol.asyncIterator](): AsyncIterator<${element}>;`
          : `[Symbol.iterator](): Iterator<${element}>;`,
      );
    if (isObject)
      lines.push("[Symbol.asyncDispose](): Promise<void>;", ...(isForBrowser ? [] : ["[Symbol.dispose](): void;"]));
    const base = isObject ? "" : ` extends ${mapper.handle(OBJECT)}`;
    return `export interface ${mapper.nameOf(model)}${declaring(model.variables)}${base} ${block(lines)}`;
  }

  /** As a method, it lets TypeScript infer the type arguments, and takes narrower and wider ones, as wildcards do. */
  private mark(model: ClassModel, supertype: string): string {
    const args = model.supertypes.get(supertype)!.args.map((arg, index) => `_${index}: ${this.mapper.result(arg)}`);
    return `${quote(externalName(supertype))}(${args.join(", ")}): void`;
  }

  private classType(model: ClassModel): string {
    const { mapper } = this;
    const name = mapper.nameOf(model);
    const constructors =
      model.file.accessFlags & Access.abstract ? [] : model.methods.filter((each) => each.name === CONSTRUCTOR);
    const mirror = mapper.handle(classType("java/lang/Class", [classType(model.file.name)]));
    return `export interface ${name}$Class ${block([
      `readonly class: ${this.promised(mirror)};`,
      ...(this.isForBrowser ? [] : [`[Symbol.hasInstance](value: unknown): value is ${name};`]),
      ...this.overloads(
        constructors,
        (method, parameters) =>
          `new ${declaring([...model.variables, ...method.variables])}(${parameters}): ${this.promised(mapper.handle(model.type))};`,
      ),
      ...this.members(model, true),
    ])}`;
  }

  private argumentType(model: ClassModel): string {
    const { mapper } = this;
    const { name } = model.file;
    const forms = [`{ readonly [supertypes]: { ${this.mark(model, name)} } }`, "Untyped"];
    if (name === "java/lang/Class") forms.push(`{ readonly class: ${this.promised(mapper.handle(model.type))} }`);
    if (model.isInterface) {
      const methods = byName(model.methods.filter((each) => !isStatic(each) && each.holder !== OBJECT.name));
      const isObjects = ({ name, parameters }: MethodModel) =>
        mapper
          .modelOf(OBJECT.name)!
          .methods.some((each) => each.name === name && each.parameters.length === parameters.length);
      const [only, ...others] = [...methods.values()]
        .flat()
        .filter((each) => each.accessFlags & Access.abstract && !isObjects(each));
      const isAlike = (other: MethodModel) =>
        other.name === only.name && other.parameters.length === only.parameters.length;
      if (only && others.every(isAlike)) forms.push(`(${this.callback(only)})`);
      const bodies = [...methods].map(
        ([key, group]) => `${keyText(key)}?: ${group.length > 1 ? "Callback" : this.callback(group[0])};`,
      );
      // TypeScript would infer from any value's methods of these names, such as a function's `apply`.
      forms.push(`NoInfer<${block(["[supertypes]?: never;", "[Symbol.iterator]?: never;", ...bodies])}>`);
    }
    return `type ${mapper.nameOf(model)}$Argument${declaring(model.variables)} = ${forms.join(" | ")};`;
  }

  private callback(method: MethodModel): string {
    const { mapper } = this;
    if (method.variables.length > 0) return "Callback";
    const parameters = namesOf(method).map((name, index) => `${name}: ${mapper.result(method.parameters[index].type)}`);
    const result = mapper.result(method.type) === "void" ? null : mapper.argument(method.type);
    return `(${parameters.join(", ")}) => ${result ? `${result} | Promise<${result}>` : "unknown"}`;
  }

  private members(model: ClassModel, areStatic: boolean): string[] {
    const { mapper } = this;
    const methods = byName(model.methods.filter((each) => isStatic(each) === areStatic && each.name !== CONSTRUCTOR));
    const fields = model.fields
      .filter((field) => isStatic(field) === areStatic)
      .map((field) => {
        const modifier = field.accessFlags & Access.final || this.isForBrowser ? "readonly " : "";
        const key = keyText(fieldKey(field.name, methods.has(field.name)));
        return noted(field, `${modifier}${key}: ${this.promised(mapper.result(field.type))};`);
      });
    const isInherited = (group: MethodModel[]) =>
      model.file.name !== OBJECT.name && group.every(({ holder }) => holder === OBJECT.name);
    const lines = [...methods.values()]
      .filter((group) => !isInherited(group))
      .flatMap((group) =>
        this.overloads(
          group,
          ({ name, variables, type }, parameters) =>
            `${keyText(methodKey(name))}${declaring(variables)}(${parameters}): ${this.promised(mapper.result(type))};`,
        ),
      );
    return [...fields, ...lines];
  }

  /** A variadic method comes twice: with its array, and after all the others with its elements. */
  private overloads(
    methods: readonly MethodModel[],
    format: (method: MethodModel, parameters: string) => string,
  ): string[] {
    const { mapper } = this;
    const rankOf = ({ parameters }: MethodModel) => parameters.reduce((sum, { type }) => sum + this.rankOf(type), 0);
    const [fixed, spread] = [new Set<string>(), new Set<string>()];
    for (const method of methods.toSorted((one, other) => rankOf(one) - rankOf(other))) {
      const names = namesOf(method);
      const parameters = method.parameters.map(({ type }, index) => `${names[index]}: ${mapper.argument(type)}`);
      fixed.add(noted(method, format(method, parameters.join(", "))));
      const last = method.parameters.at(-1)?.type;
      if (!(method.accessFlags & Access.varargs) || last?.kind !== "array") continue;
      const rest = `...${names.at(-1)}: (${mapper.argument(last.component)})[]`;
      spread.add(noted(method, format(method, parameters.with(-1, rest).join(", "))));
    }
    return [...fixed, ...spread];
  }

  /** The more specific a type, the lower. A string is a `char` only if nothing else takes it. */
  private rankOf(type: JavaType): number {
    const [references, last] = [PRIMITIVE_ORDER.length, PRIMITIVE_ORDER.length + 2];
    if (type.kind === "primitive") return type.descriptor === "C" ? last : PRIMITIVE_ORDER.indexOf(type.descriptor);
    if (type.kind === "array") return references;
    return references + 1 / (type.kind === "class" ? (this.mapper.modelOf(type.name)?.supertypes.size ?? 1) : 1);
  }

  private promised(type: string): string {
    return this.isForBrowser ? `Promise<${type}>` : type;
  }
}

function namesOf({ parameters }: MethodModel): string[] {
  const names = parameters.map(({ name }) => (KEYWORDS.has(name) ? `${name}_` : name));
  return names.every(isIdentifier) && new Set(names).size === names.length
    ? names
    : names.map((_, index) => `arg${index}`);
}
