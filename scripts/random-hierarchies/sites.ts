/**
 * A site is one use of the hierarchy's method or field, on the object in local 0. It always passes verification,
 * but often fails to link: which error it then throws is a result like any other.
 */
import { Access } from "../../src/classfile/access-flags.js";
import { ReferenceKind, Tag } from "../../src/classfile/constant-pool.js";
import { parseMethodDescriptor } from "../../src/classfile/descriptors.js";
import { Version } from "../../src/classfile/version.js";
import type { ClassAssembler } from "../../test/support/assembler.js";
import type { Random } from "../random-programs/random.js";
import type { Constants } from "./constants.js";
import { type Hierarchy, isConcrete, OBJECT, superclassesOf, supertypesOf, type Type } from "./hierarchy.js";
import { pushValue, showValue, slotsOf } from "./values.js";

type Use = Exclude<keyof typeof ReferenceKind, "newInvokeSpecial">;

export class SiteWriter {
  constructor(
    private readonly random: Random,
    private readonly hierarchy: Hierarchy,
    private readonly host: Type,
    private readonly file: ClassAssembler,
    private readonly constants: Constants,
  ) {}

  /** `skip` is where to go if the object does not suit the site. The library's indirect ways are slow, so few hierarchies use them. */
  site(skip: string, isIndirect: boolean): string {
    const { random, host } = this;
    const { types } = this.hierarchy;
    const owner = random.pick(random.oneIn(2) ? types : supertypesOf(host));
    const byHandle = isIndirect && host.version >= Version.java7;
    return random.choose(
      [10, () => this.invocation(owner, skip, byHandle)],
      [4, () => this.specialInvocation(skip, byHandle)],
      [5, () => this.fieldAccess(owner, skip, byHandle)],
      [1, () => `aload_0, instanceof ${owner.name}, ${showValue("Z")}`],
      [
        isIndirect ? 3 : 0,
        () => `aload_0, ldc_w ${owner.name}, invokestatic Subject reflect (L${OBJECT};Ljava/lang/String;)V`,
      ],
      [isIndirect && host.version >= Version.java11 ? 8 : 0, () => this.dynamicConstant()],
    );
  }

  /** The superclass, or a direct superinterface where the class file may name one. Null stands for `Object`. */
  directSupertype(): Type | null {
    const { superclass, interfaces, version } = this.host;
    return this.random.pick([superclass, ...(version >= Version.java8 ? interfaces : [])]);
  }

  /** The arguments, the call and the result, once any receiver is on the stack. */
  call(use: Use, owner: Type | null, byHandle = false): string {
    const { name, descriptor } = this.hierarchy.method;
    const { parameters, result } = parseMethodDescriptor(descriptor);
    const mayBeEither = this.host.version >= Version.java8 && (use === "invokeStatic" || use === "invokeSpecial");
    const isMistagged = this.random.oneIn(30) && (use === "invokeStatic" || owner === this.host);
    const isInterface = mayBeEither ? (owner?.isInterface ?? false) !== isMistagged : use === "invokeInterface";
    const tag = isInterface ? Tag.InterfaceMethodref : Tag.Methodref;
    return this.use(
      use,
      this.file.memberRef(tag, owner?.name ?? OBJECT, name, descriptor),
      parameters,
      result,
      byHandle,
    );
  }

  private invocation(owner: Type, skip: string, byHandle: boolean): string {
    if (this.seemsStatic(owner, "method")) return this.call("invokeStatic", owner, byHandle);
    const use = owner.isInterface !== this.random.oneIn(30) ? "invokeInterface" : "invokeVirtual";
    return `${this.receiver(this.receiverType(owner, "method"), skip)}, ${this.call(use, owner, byHandle)}`;
  }

  private specialInvocation(skip: string, byHandle: boolean): string {
    const { random, host } = this;
    const owner = random.oneIn(2) ? this.directSupertype() : random.pick(superclassesOf(host));
    return `${this.receiver(host, skip)}, ${this.call("invokeSpecial", owner, byHandle)}`;
  }

  private fieldAccess(owner: Type, skip: string, byHandle: boolean): string {
    const { name, descriptor } = this.hierarchy.field;
    const reference = this.file.memberRef(Tag.Fieldref, owner.name, name, descriptor);
    const isStatic = this.seemsStatic(owner, "field");
    const receiver = () => (isStatic ? "" : this.receiver(this.receiverType(owner, "field"), skip));
    const get = `${receiver()}, ${this.use(isStatic ? "getStatic" : "getField", reference, [], descriptor, byHandle)}`;
    if (this.random.oneIn(2)) return get;
    return `${receiver()}, ${this.use(isStatic ? "putStatic" : "putField", reference, [descriptor], "V", byHandle)}, ${get}`;
  }

  private use(use: Use, reference: number, parameters: readonly string[], result: string, byHandle: boolean): string {
    const { random, constants } = this;
    if (!byHandle) {
      const count = use === "invokeInterface" ? `- - ${slotsOf(parameters) + 1}` : "";
      const args = parameters.map((type) => pushValue(random, type));
      return [...args, `${use.toLowerCase()} #${reference} ${count}`, showValue(result)].join();
    }
    // What a handle does with a value out of its type's range is unspecified.
    const args = parameters.map((type) => ("ZBCS".includes(type) ? "iconst_1" : pushValue(random, type))).join();
    const hasReceiver = !use.endsWith("Static");
    const descriptor = `(${hasReceiver ? `L${OBJECT};` : ""}${parameters.join("")})${result}`;
    const handle = constants.methodHandle(ReferenceKind[use], reference);
    const call = random.oneIn(2)
      ? `${args}, invokedynamic #${constants.callSite(descriptor, handle)}`
      : `ldc_w #${handle}, ${hasReceiver ? "swap" : ""}, ${args}, invokevirtual java/lang/invoke/MethodHandle invoke ${descriptor}`;
    return `${call}, ${showValue(result)}`;
  }

  private dynamicConstant(): string {
    const { types, field } = this.hierarchy;
    const names = types.map(({ name }) => name);
    const index = this.constants.dynamicConstant(field.descriptor, names);
    return `${slotsOf([field.descriptor]) === 2 ? "ldc2_w" : "ldc_w"} #${index}, ${showValue(field.descriptor)}`;
  }

  /** Mostly, whether the member that the reference will find is static. */
  private seemsStatic(owner: Type, member: "method" | "field"): boolean {
    const flags = supertypesOf(owner).find((type) => type[member] !== null)?.[member] ?? 0;
    return ((flags & Access.static) !== 0) !== this.random.oneIn(10);
  }

  /** A superclass's protected member may be used only on an instance of the current class (JVMS §4.10.1.8). */
  private receiverType(owner: Type, member: "method" | "field"): Type {
    const mayBeProtected =
      this.hierarchy[member].name === "clone" ||
      superclassesOf(owner).some((type) => (type[member] ?? 0) & Access.protected);
    return mayBeProtected && superclassesOf(this.host).includes(owner) ? this.host : owner;
  }

  private receiver(type: Type, skip: string): string {
    const { random } = this;
    const exact = this.hierarchy.types.filter((each) => isConcrete(each) && supertypesOf(each).includes(type));
    return random.choose(
      [20, () => `aload_0, instanceof ${type.name}, ifeq ${skip}, aload_0, checkcast ${type.name}`],
      // The verifier lets any object pass for an interface.
      [type.isInterface ? 6 : 0, () => "aload_0"],
      [exact.length > 0 ? 4 : 0, () => newInstance(random.pick(exact))],
      [1, () => "aconst_null"],
    );
  }
}

export function newInstance({ name }: Type): string {
  return `new ${name}, dup, invokespecial ${name} <init> ()V`;
}
