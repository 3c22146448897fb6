/** Turns a seed into class files: a hierarchy whose types probe it, and a `Main` that hands them an object of each class. */
import { Access } from "../../src/classfile/access-flags.js";
import { Tag } from "../../src/classfile/constant-pool.js";
import { parseMethodDescriptor } from "../../src/classfile/descriptors.js";
import { Version } from "../../src/classfile/version.js";
import { ClassAssembler, table, u2, u4 } from "../../test/support/assembler.js";
import { Random } from "../random-programs/random.js";
import { Code } from "./code.js";
import { Constants } from "./constants.js";
import { generateFlow } from "./flow.js";
import { type Hierarchy, isConcrete, OBJECT, planHierarchy, TOKEN, type Type } from "./hierarchy.js";
import { newInstance, SiteWriter } from "./sites.js";
import { prefixOf, pushValue, showText, showValue, slotsOf } from "./values.js";

const PROBE = `(L${OBJECT};)V`;
/** In place of a loader's number: each defines the class for itself. */
const EVERY_LOADER = 2;

interface GeneratedClass {
  readonly name: string;
  readonly loader: number;
  readonly bytes: Uint8Array;
}

export interface Program {
  readonly seed: number;
  /** Whether to repeat its probes until the JIT compiles them by default. */
  readonly isHot: boolean;
  readonly classes: readonly GeneratedClass[];
}

export function generateProgram(seed: number): Program {
  const random = new Random(seed);
  return { seed, isHot: random.oneIn(50), classes: new ProgramWriter(random).write() };
}

class ProgramWriter {
  private readonly hierarchy: Hierarchy;
  private readonly hosts: ReadonlySet<Type>;
  private readonly isIndirect: boolean;
  private sites = 0;

  constructor(private readonly random: Random) {
    this.hierarchy = planHierarchy(random);
    const able = this.hierarchy.types.filter((type) => !type.isInterface || type.version >= Version.java8);
    this.hosts = new Set(random.list(1, 3, () => random.pick(able)));
    this.isIndirect = random.oneIn(12);
  }

  write(): GeneratedClass[] {
    const token = new ClassAssembler(TOKEN)
      .method("<init>", "()V", `aload_0, invokespecial ${OBJECT} <init> ()V, return`, { flags: 0 })
      .method("make", `()L${TOKEN};`, `new ${TOKEN}, dup, invokespecial ${TOKEN} <init> ()V, areturn`);
    return [
      ...this.hierarchy.types.map((type) => ({ name: type.name, loader: type.loader, bytes: this.typeFile(type) })),
      { name: TOKEN, loader: this.random.oneIn(2) ? EVERY_LOADER : 0, bytes: token.toBytes() },
      { name: "a/Main", loader: 0, bytes: this.mainFile() },
    ];
  }

  private mainFile(): Uint8Array {
    const file = new ClassAssembler("a/Main", { superName: "Subject" })
      .method("<clinit>", "()V", "new a/Main, invokespecial a/Main <init> ()V, return", { flags: Access.static })
      .method("<init>", "()V", "aload_0, invokespecial Subject <init> ()V, return", { flags: 0 });
    const [run, probe] = [new Code(), new Code()];
    for (const type of this.hierarchy.types.filter((each) => isConcrete(each) || this.random.oneIn(20)))
      this.attempt(run, "a/Main", () => `aload_0, ${newInstance(type)}, invokevirtual Subject test ${PROBE}`);
    for (const { name, isInterface } of this.hosts) {
      const method = file.memberRef(isInterface ? Tag.InterfaceMethodref : Tag.Methodref, name, "probe", PROBE);
      this.attempt(probe, `a/Main ${OBJECT}`, () => `aload_1, invokestatic #${method}`);
    }
    run.add("return").define(file, "run", "()V", Version.java8, Access.public);
    probe.add("return").define(file, "probe", PROBE, Version.java8, Access.public);
    return file.toBytes();
  }

  private typeFile(type: Type): Uint8Array {
    const { random, hierarchy } = this;
    const { name, version, flags } = type;
    const superName = type.superclass?.name ?? OBJECT;
    const interfaces = type.interfaces.map((each) => each.name);
    const file = new ClassAssembler(name, { version, flags, superName, interfaces });
    const constants = new Constants(random, file);
    const sites = new SiteWriter(random, hierarchy, type, file, constants);

    this.addFieldAndInitializers(type, file, superName);
    if (type.method !== null) this.addMethod(type, type.method, file, sites);
    if (this.hosts.has(type)) this.addProbe(type, file, sites);
    const [nestHost, ...members] = hierarchy.nest;
    if (type === nestHost) file.attribute("NestMembers", table(members.map((each) => u2(file.classRef(each.name)))));
    else if (members.includes(type)) file.attribute("NestHost", u2(file.classRef(nestHost.name)));
    constants.finish();
    return file.toBytes();
  }

  private addFieldAndInitializers(type: Type, file: ClassAssembler, superName: string): void {
    const { random } = this;
    const { name, descriptor } = this.hierarchy.field;
    const isStatic = ((type.field ?? 0) & Access.static) !== 0;
    const hasConstantValue = prefixOf(descriptor) === "i" && random.oneIn(3);
    const value = u2(file.constant(Tag.Integer, u4(random.below(200_000))));
    if (type.field !== null)
      file.field(name, descriptor, type.field, hasConstantValue ? [["ConstantValue", value]] : []);
    const assign = (instruction: string): string =>
      type.field === null || hasConstantValue ? "" : `${instruction} ${type.name} ${name} ${descriptor}`;

    if (isStatic || random.oneIn(2)) {
      const store = isStatic ? assign(`${pushValue(random, descriptor)}, putstatic`) : "";
      const end = random.oneIn(60) ? "aconst_null, athrow" : "return";
      file.method("<clinit>", "()V", `${showText(`${type.name}.<clinit>`)}, ${store}, ${end}`, {
        flags: Access.static,
      });
    }
    if (type.isInterface) return;
    const store = isStatic ? "" : assign(`aload_0, ${pushValue(random, descriptor)}, putfield`);
    const steps = [`aload_0, invokespecial ${superName} <init> ()V`, store];
    const flags = random.oneIn(40) ? random.pick([0, Access.private]) : Access.public;
    file.method("<init>", "()V", `${(random.oneIn(4) ? steps.reverse() : steps).join()}, return`, { flags });
  }

  /** It shows which method ran and with what arguments, and may call a supertype's. */
  private addMethod(type: Type, flags: number, file: ClassAssembler, sites: SiteWriter): void {
    const { name, descriptor } = this.hierarchy.method;
    if (flags & (Access.abstract | Access.native)) return void file.method(name, descriptor, null, { flags });
    const { parameters, result } = parseMethodDescriptor(descriptor);
    const first = flags & Access.static ? 0 : 1;
    const code = new Code().add(showText(type.name));
    parameters.forEach((each, index) =>
      code.add(`${prefixOf(each)}load ${first + slotsOf(parameters.slice(0, index))}`, showValue(each)),
    );
    if (first === 1 && this.random.oneIn(5)) code.add("aload_0", sites.call("invokeSpecial", sites.directSupertype()));
    code.add(pushValue(this.random, result), `${prefixOf(result)}return`);
    code.define(file, name, descriptor, type.version, flags);
  }

  private addProbe({ name, version, isInterface }: Type, file: ClassAssembler, sites: SiteWriter): void {
    const { random } = this;
    const code = new Code();
    if (random.oneIn(version < Version.java7 ? 3 : 10)) {
      generateFlow(random, version).define(file, "flow", "(I)I", version);
      const tag = isInterface ? Tag.InterfaceMethodref : Tag.Methodref;
      const call = `invokestatic #${file.memberRef(tag, name, "flow", "(I)I")}`;
      this.attempt(code, OBJECT, () => `invokestatic Subject next ()I, ${call}, ${showValue("I")}`);
    }
    random.list(2, 6, () => this.attempt(code, OBJECT, (skip) => sites.site(skip, this.isIndirect && random.oneIn(2))));
    code.add("return").define(file, "probe", PROBE, version);
  }

  /** Numbers a piece of code, and shows what it throws. */
  private attempt(code: Code, locals: string, body: (skip: string) => string): void {
    const [start, handler, next] = [code.newLabel(), code.newLabel(), code.newLabel()];
    const site = this.sites++;
    code.add(`bipush ${site}, invokestatic Subject begin (I)Z, ifeq ${next}`);
    code.place(start);
    code.add(body(next), `goto ${next}`);
    code.place(handler, `${locals} | java/lang/Throwable`);
    code.add(`bipush ${site}, invokestatic Subject failed (Ljava/lang/Throwable;I)V`);
    code.place(next, locals);
    code.addHandler(start, handler, handler);
  }
}
