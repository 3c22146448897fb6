// Java calls JavaScript: through a `native` method, or an interface whose methods are made native for the purpose.
import type { JavaClass } from "../../classes/java-class.js";
import { loadType } from "../../classes/loading/loading.js";
import type { Method } from "../../classes/method.js";
import { isJavaException } from "../../classes/objects/exceptions.js";
import { type Handle, Thrown } from "../../classes/objects/handle.js";
import type { Value } from "../../classes/objects/values.js";
import { construct } from "../../classes/static-calls.js";
import { Access } from "../../classfile/access-flags.js";
import { isReferenceType } from "../../classfile/descriptors.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import type { NativeFunction } from "../../engine/runtime/native-calls.js";
import { applicationLoader } from "../../vm/snapshot/restore.js";
import { describeValue } from "../errors.js";
import type { Copies } from "./conversions.js";
import { JavaException } from "./java-exception.js";
import { abstractMethodsOf, overridableMethodsOf, perClass } from "./members.js";
import { defineNativeClass } from "../../classes/loading/native-class.js";
import { type Attachment, referenceOf } from "./references.js";
import type { Session } from "./session.js";
import type { Callback, JvmOptions } from "./types.js";
import { hasMethod } from "./typing.js";

/** What JavaScript threw. It is attached to the exception that stands for it in Java. */
class Origin {
  constructor(readonly error: unknown) {}
}

export class Callbacks {
  /** For each interface: the classes that implement it, by the names of their methods, and each target's instance. */
  private readonly implementations = perClass((type) => ({
    methods: overridableMethodsOf(type),
    abstractMethods: abstractMethodsOf(type),
    classes: new Map<string, JavaClass>(),
    instances: new WeakMap<object, Attachment>(),
  }));
  private readonly madeClasses = new WeakSet<JavaClass>();

  constructor(
    private readonly session: Session,
    private readonly natives: NonNullable<JvmOptions["natives"]>,
  ) {}

  findNative(method: Method): NativeFunction | undefined {
    if (this.madeClasses.has(method.holder)) return (self, ...args) => this.callTarget(method, self as Handle, args);
    const name = `${method.holder.externalName}.${method.name}`;
    const key = [name + method.descriptor, name].find((each) => Object.hasOwn(this.natives, each));
    if (key === undefined) return undefined;
    const code = this.natives[key];
    if (method.isStatic) return (...args) => this.call(method, code, this.session.typeOf(method.holder), args);
    return (self, ...args) => this.call(method, code, this.session.wrap(self as Handle), args);
  }

  /** One target is one Java object, so that a listener that was added can be removed. */
  *implement(type: JavaClass, target: object): Routine<Handle> {
    const { objects } = this.session.vm;
    const { methods, abstractMethods, classes, instances } = this.implementations(type);
    const known = instances.get(target)?.address;
    if (known) return objects.handle(known);
    const given =
      typeof target === "function" ? abstractMethods : methods.filter(({ name }) => hasMethod(target, name));
    const key = given.map(({ signature }) => signature).join();
    if (!classes.has(key)) classes.set(key, yield* this.defineImplementation(type, given));
    const instance = objects.newInstance(classes.get(key)!);
    instances.set(target, this.session.references.attach(instance.address, target));
    return instance;
  }

  originOf(throwable: Handle): Origin | undefined {
    const attached = this.session.references.attachmentOf(throwable.address)?.value;
    return attached instanceof Origin ? attached : undefined;
  }

  /** It lies beside the interface, which may not be public, unless that is the library's. */
  private *defineImplementation(type: JavaClass, methods: readonly Method[]): Routine<JavaClass> {
    const { vm } = this.session;
    const { isPrivileged } = type.loader;
    const stem = isPrivileged ? type.name.replace(/.*\//, "dalgona/") : type.name;
    const made = yield* defineNativeClass(
      vm.area,
      isPrivileged ? vm.area.loaderOf(applicationLoader(vm)) : type.loader,
      {
        name: `${stem}$JavaScript${vm.area.counts.loaded}`,
        interfaces: [type.name],
        methods: [...new Map(methods.map((method) => [method.signature, method])).values()],
        methodFlags: Access.public,
      },
    );
    this.madeClasses.add(made);
    return made;
  }

  private callTarget(method: Method, self: Handle, args: Value[]): Routine<unknown> {
    const target = this.session.references.attachmentOf(self.address)?.value as Callback | Record<string, Callback>;
    if (!target) throw javaLang("IllegalStateException", "JavaScript did not make this object");
    if (typeof target === "function") return this.call(method, target, undefined, args);
    return this.call(method, (...values) => target[method.name](...values), undefined, args);
  }

  private *call(method: Method, code: Callback, self: unknown, args: Value[]): Routine<unknown> {
    const { conversions, callers, vm } = this.session;
    const { resultType } = method;
    const copies: Copies = [];
    const values = args.map((arg, index) => conversions.toJavaScript(method.parameterTypes[index], arg, copies));
    try {
      const outcome = yield* callers.callOut(() => code.apply(self, values));
      if ("error" in outcome) throw outcome.error;
      const value: unknown = outcome.value instanceof Promise ? yield* vm.waitFor(outcome.value) : outcome.value;
      for (const { java, javaScript } of copies) java.bytes().set(javaScript);
      if (resultType === "V") return undefined;
      const result = value === undefined && isReferenceType(resultType) ? null : value;
      const type = yield* loadType(method.holder, resultType);
      return yield* conversions.checkedToJava(type, result, `the result of ${method.name}`);
    } catch (error) {
      throw isJavaException(error) ? error : new Thrown(yield* this.throwableFor(error));
    }
  }

  /** JavaScript may throw a Java exception, or throw one on. Anything else crosses as a `RuntimeException`. */
  *throwableFor(error: unknown): Routine<Handle> {
    const { vm, references, link } = this.session;
    const reference = referenceOf(error instanceof JavaException ? error.throwable : error);
    const object = vm.objects.handle(reference?.owner === link ? reference.address : 0);
    if (object.isInstanceOf(vm.area.bootClass("java/lang/Throwable"))) return object;
    const text = error instanceof Error ? `${error.name}: ${error.message}` : describeValue(error);
    const throwable = yield* construct(vm.area.bootClass("java/lang/RuntimeException"), "(Ljava/lang/String;)V", text);
    references.attach(throwable.address, new Origin(error));
    return throwable;
  }
}
