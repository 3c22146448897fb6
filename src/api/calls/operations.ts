// What JavaScript can ask of Java. Each runs on a Java thread, and takes and gives JavaScript values.
import { call } from "../../classes/calls.js";
import type { Field } from "../../classes/field.js";
import { initialize } from "../../classes/initialization.js";
import { type JavaClass, PRIMITIVE_DESCRIPTORS } from "../../classes/java-class.js";
import { selectMethod } from "../../classes/linking/selection.js";
import { primitiveTypeOf } from "../../classes/loading/array-classes.js";
import { findClass, loadType } from "../../classes/loading/loading.js";
import { type Handle, Thrown } from "../../classes/objects/handle.js";
import { readValue, type Value, writeValue } from "../../classes/objects/values.js";
import { instantiate } from "../../classes/static-calls.js";
import { Access } from "../../classfile/access-flags.js";
import type { Routine } from "../../control/routine.js";
import { applicationLoader } from "../../vm/snapshot/restore.js";
import { DalgonaError, describeValue } from "../errors.js";
import { CallSite, type Plan } from "./call-site.js";
import type { Copies } from "./conversions.js";
import { DeepCopy } from "./deep-copy.js";
import { DirectCall } from "./direct-call.js";
import { CONSTRUCTOR } from "./members.js";
import { chooseOverload, loadOverloads } from "./overloads.js";
import { referenceOf } from "./references.js";
import type { Session } from "./session.js";
import type { ToJsOptions } from "./types.js";
import { Cast } from "./typing.js";

export class Operations {
  constructor(private readonly session: Session) {}

  *type(name: string): Routine<object> {
    return this.session.typeOf(yield* this.classNamed(name));
  }

  *cast(name: string, value: unknown): Routine<Cast> {
    const { conversions } = this.session;
    const type = yield* this.classNamed(name);
    const converted = yield* conversions.checkedToJava(type, value, "jvm.cast");
    const kept = type.isPrimitive
      ? conversions.toJavaScript(type.descriptor, converted)
      : value === null
        ? null
        : this.session.wrap(converted as Handle);
    return new Cast(this.session.wrap(type.mirror), kept);
  }

  *implement(name: string, target: unknown): Routine<object> {
    const type = yield* this.classNamed(name);
    if (!type.isInterface) throw new TypeError(`${type.typeName} is not an interface`);
    if (target === null) throw new TypeError(`Cannot implement ${type.typeName} with null`);
    return this.session.wrap((yield* this.session.conversions.checkedToJava(type, target, "jvm.implement")) as Handle);
  }

  *isInstance(type: object, value: unknown): Routine<boolean> {
    return this.session.typing.objectOf(value)!.isInstanceOf(this.resolve(type).type);
  }

  *mirrorOf(type: object): Routine<object> {
    return this.session.wrap(this.resolve(type).type.mirror);
  }

  *toJs(value: unknown, options: ToJsOptions): Routine<unknown> {
    return yield* new DeepCopy(this.session, options).of(value);
  }

  /** A synchronous `invoke`. One that has been made before with such arguments takes a shorter way. */
  call(target: unknown, name: string, args: readonly unknown[]): unknown {
    const { session } = this;
    const { area, objects, memory } = session.vm;
    const address = session.typing.addressOf(target);
    if (address !== undefined) {
      const { sites } =
        typeof target === "function"
          ? session.staticMembers(area.classAt(memory.word(address + objects.mirrorClassOffset)))
          : session.instanceMembers(area.classOfObject(address));
      const method = sites.get(name)?.branchFor(args)?.plan?.direct;
      if (method) return session.runner.runJob(new DirectCall(session, method, target, args));
    }
    return session.runner.run(() => this.invoke(target, name, args));
  }

  *invoke(target: unknown, name: string, args: readonly unknown[]): Routine<unknown> {
    const { typing, conversions } = this.session;
    const { type, receiver, members } = this.resolve(target);
    const methods = members.methods.get(name);
    if (name === CONSTRUCTOR && (!methods || type.is(Access.abstract)))
      throw new TypeError(`The ${type.kindName} ${type.typeName} has no constructor that JavaScript can call`);
    if (!methods) throw new TypeError(`${type.typeName} has no public ${receiver ? "" : "static "}method ${name}`);
    if (!members.sites.has(name)) members.sites.set(name, new CallSite(typing, yield* loadOverloads(methods)));
    const site = members.sites.get(name)!;
    const branch = site.branchFor(args);
    const plan: Plan = branch?.plan ?? chooseOverload(typing, type, site.overloads, args);
    if (branch) branch.plan = plan;
    const { method, parameters, spreads } = plan;
    const values = spreads ? [...args.slice(0, parameters.length - 1), args.slice(parameters.length - 1)] : args;
    const needsNoBox = (arg: unknown, index: number) =>
      parameters[index].isPrimitive ||
      (typeof arg === "string" ? !typing.primitiveOf(parameters[index]) : arg === null || referenceOf(arg));
    const copies: Copies = [];
    const converted: Value[] = [];
    for (let i = 0; i < values.length; i++) converted.push(yield* conversions.toJava(parameters[i], values[i], copies));
    try {
      if (name === CONSTRUCTOR) {
        const object = yield* instantiate(type);
        yield* call(method, object, ...converted);
        return this.session.wrap(object);
      }
      if (!receiver && !method.holder.isInitialized) yield* initialize(method.holder);
      const selected = receiver ? selectMethod(type, method) : method;
      if (branch && !spreads && (receiver || method.holder.isInitialized) && args.every(needsNoBox))
        plan.direct = selected;
      const result = yield* receiver ? call(selected, receiver, ...converted) : call(selected, ...converted);
      return conversions.toJavaScript(method.resultType, result);
    } finally {
      for (const { java, javaScript } of copies) javaScript.set(java.bytes());
    }
  }

  *getField(target: unknown, name: string): Routine<unknown> {
    const { vm, conversions } = this.session;
    const [field, object] = yield* this.fieldOf(target, name);
    return conversions.toJavaScript(field.descriptor, readValue(vm.area, object.slotOf(field), field.descriptor));
  }

  *setField(target: unknown, name: string, value: unknown): Routine {
    const { vm, conversions } = this.session;
    const [field, object] = yield* this.fieldOf(target, name);
    const what = `the field ${field.holder.typeName}.${name}`;
    if (field.is(Access.final)) throw new TypeError(`Cannot set ${what}, which is final`);
    const converted = yield* conversions.checkedToJava(yield* loadType(field.holder, field.descriptor), value, what);
    writeValue(vm.memory, object.slotOf(field), field.descriptor, converted);
  }

  private *fieldOf(target: unknown, name: string): Routine<[Field, Handle]> {
    const { type, receiver, members } = this.resolve(target);
    const field = members.fields.get(name);
    if (!field) throw new TypeError(`${type.typeName} has no public field ${name}`);
    if (!receiver && !field.holder.isInitialized) yield* initialize(field.holder);
    return [field, receiver ?? field.holder.mirror];
  }

  /** A function is a class, and has no receiver. */
  private resolve(target: unknown) {
    const { session } = this;
    const object = session.typing.objectOf(target);
    if (!object) throw new TypeError(`A Java member needs a Java object, not ${describeValue(target)}`);
    if (typeof target === "function")
      return { type: object.mirroredClass, receiver: null, members: session.staticMembers(object.mirroredClass) };
    return { type: object.class, receiver: object, members: session.instanceMembers(object.class) };
  }

  /** A name as source code has it, or a binary name. */
  private *classNamed(name: string): Routine<JavaClass> {
    if (typeof name !== "string") throw new TypeError(`A class name must be a string, not ${describeValue(name)}`);
    const { vm } = this.session;
    const { area } = vm;
    if (name.endsWith("[]") && name !== "void[]") return area.arrayOf(yield* this.classNamed(name.slice(0, -2)));
    if (Object.hasOwn(PRIMITIVE_DESCRIPTORS, name)) return primitiveTypeOf(area, PRIMITIVE_DESCRIPTORS[name])!;
    const notFound = area.bootClass("java/lang/ClassNotFoundException");
    for (let internal = name.replaceAll(".", "/"); ; internal = internal.replace(/\/(?=[^/]*$)/, "$")) {
      try {
        const type = yield* findClass(area, area.loaderOf(applicationLoader(vm)), internal);
        if (type) return type;
      } catch (error) {
        if (!(error instanceof Thrown && error.throwable.isInstanceOf(notFound))) throw error;
      }
      if (!internal.includes("/")) throw new DalgonaError("NOT_FOUND", `Cannot find the class ${name}`);
    }
  }
}
