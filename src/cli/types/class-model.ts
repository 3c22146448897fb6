// A class as JavaScript sees it: its public members, inherited ones too, in terms of its own type variables.
import { CONSTRUCTOR } from "../../api/calls/members.js";
import { Access } from "../../classfile/access-flags.js";
import { findAttribute, localVariables } from "../../classfile/attributes.js";
import type { ClassFile, MemberInfo, MethodInfo } from "../../classfile/class-file.js";
import { parseMethodDescriptor, slotsOf } from "../../classfile/descriptors.js";
import { genericSignature, methodParameters } from "../../classfile/reflective-attributes.js";
import type { ClassSource } from "./class-source.js";
import {
  type ClassType,
  classType,
  type JavaType,
  OBJECT,
  parseSignature,
  type Signature,
  substitute,
} from "./signatures.js";

export interface MemberModel {
  readonly name: string;
  readonly holder: string;
  readonly accessFlags: number;
  readonly isDeprecated: boolean;
  /** A field's type, or a method's result. */
  readonly type: JavaType;
}

export interface MethodModel extends MemberModel {
  readonly variables: readonly string[];
  readonly parameters: readonly { readonly name: string; readonly type: JavaType }[];
}

/** Type variables are the only names that begin so, and a method's differ from its class's. */
const variableName = (name: string, taken: readonly string[]): string => {
  const plain = /^[A-Z]\d*$/.test(name) ? name : `T_${name.replace(/\W/g, "_")}`;
  return taken.includes(plain) ? variableName(`${name}_`, taken) : plain;
};
export const isVariableName = (name: string): boolean => /^([A-Z]\d*$|T_)/.test(name);

function signatureOf(file: ClassFile): Signature {
  const erased = [file.superName ?? [], file.interfaceNames].flat().map((name) => classType(name));
  return parseSignature(genericSignature(file, file) ?? "") ?? { variables: [], parameters: [], types: erased };
}

/** Names each of `variables` anew in `values`. */
function declare(variables: readonly string[], values: Map<string, JavaType>, taken: readonly string[]): string[] {
  const names: string[] = [];
  for (const variable of variables) {
    names.push(variableName(variable, [...taken, ...names]));
    values.set(variable, { kind: "variable", name: names.at(-1)! });
  }
  return names;
}

export class ClassModel {
  readonly variables: readonly string[];
  /** By name, the class itself too. Superclasses come before interfaces. */
  readonly supertypes = new Map<string, ClassType>();
  readonly methods: MethodModel[] = [];
  readonly fields: MemberModel[] = [];
  private readonly seen = new Set<string>();

  constructor(
    readonly file: ClassFile,
    source: ClassSource,
  ) {
    this.variables = declare(signatureOf(file).variables, new Map(), []);
    const own = this.variables.map((name): JavaType => ({ kind: "variable", name }));
    const [classes, interfaces] = [[classType(file.name, own)], [] as ClassType[]];
    for (let type; (type = classes.shift() ?? interfaces.shift());) {
      const holder = this.supertypes.has(type.name) ? null : source.find(type.name);
      if (!holder) continue;
      this.supertypes.set(type.name, type);
      const { variables, types } = signatureOf(holder);
      const { args } = type;
      const values = new Map(variables.map((name, index) => [name, args.at(index) ?? OBJECT]));
      this.addMembers(holder, values);
      const [superclass, ...others] = types
        .map((each) => substitute(each, values))
        .filter((each) => each.kind === "class");
      if (superclass) classes.push(superclass);
      interfaces.push(...others);
    }
  }

  get type(): ClassType {
    return this.supertypes.get(this.file.name)!;
  }

  get isInterface(): boolean {
    return (this.file.accessFlags & Access.interface) !== 0;
  }

  private addMembers(holder: ClassFile, values: ReadonlyMap<string, JavaType>): void {
    const isNew = ({ name, descriptor, accessFlags }: MemberInfo) => {
      const key = `${accessFlags & Access.static} ${name}${descriptor.slice(0, descriptor.indexOf(")") + 1)}`;
      const isVisible = (accessFlags & (Access.public | Access.synthetic)) === Access.public;
      return isVisible && this.seen.size < this.seen.add(key).size;
    };
    const isInherited = ({ name, accessFlags }: MemberInfo) =>
      name !== CONSTRUCTOR && !(accessFlags & Access.static && holder.accessFlags & Access.interface);
    for (const field of holder.fields.filter(isNew)) {
      const { types } = parseSignature(genericSignature(holder, field) ?? "") ?? parseSignature(field.descriptor)!;
      this.fields.push(memberOf(holder, field, substitute(types[0], values)));
    }
    for (const method of holder.methods.filter((each) => (holder === this.file || isInherited(each)) && isNew(each))) {
      const erased = parseSignature(method.descriptor)!;
      const generic = parseSignature(genericSignature(holder, method) ?? "");
      // That of an inner class's constructor leaves the outer object out.
      const { variables, parameters, types } =
        generic?.parameters.length === erased.parameters.length ? generic : erased;
      const isStatic = (method.accessFlags & Access.static) !== 0;
      const all = new Map(isStatic ? [] : values);
      const own = declare(variables, all, isStatic ? [] : this.variables);
      const names = parameterNames(holder, method);
      this.methods.push({
        ...memberOf(holder, method, substitute(types[0], all)),
        variables: own,
        parameters: parameters.map((type, index) => ({ name: names[index], type: substitute(type, all) })),
      });
    }
  }
}

function memberOf(holder: ClassFile, member: MemberInfo, type: JavaType): MemberModel {
  const { name, accessFlags } = member;
  return {
    name,
    holder: holder.name,
    accessFlags,
    isDeprecated: findAttribute(member, "Deprecated") !== undefined,
    type,
  };
}

/** As the source had them, if the class file says. */
function parameterNames(file: ClassFile, method: MethodInfo): string[] {
  const declared = methodParameters(file, method);
  const locals = method.code ? localVariables(file, method.code) : [];
  let next = method.accessFlags & Access.static ? 0 : 1;
  return parseMethodDescriptor(method.descriptor).parameters.map((descriptor, index) => {
    const slot = (next += slotsOf(descriptor)) - slotsOf(descriptor);
    const nameIndex = declared?.at(index)?.nameIndex;
    const local = locals.find((each) => each.slot === slot && each.start === 0);
    return nameIndex ? file.pool.utf8(nameIndex) : (local?.name ?? `arg${index}`);
  });
}
