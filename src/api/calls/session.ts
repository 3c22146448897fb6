import type { JavaClass } from "../../classes/java-class.js";
import type { Handle } from "../../classes/objects/handle.js";
import type { Routine } from "../../control/routine.js";
import type { Vm } from "../../vm/vm.js";
import type { Owner } from "../owner.js";
import type { Platform } from "../platform.js";
import type { CallSite } from "./call-site.js";
import { Callbacks } from "./callbacks.js";
import { Callers } from "./callers.js";
import { Conversions } from "./conversions.js";
import { createPrototype, createType, type Link, type Shape } from "./facades.js";
import { futureOf } from "./futures.js";
import { CONSTRUCTOR, fieldsOf, methodsOf, perClass } from "./members.js";
import { Operations } from "./operations.js";
import type { References } from "./references.js";
import { Runner } from "./runner.js";
import type { JavaObject, JvmOptions } from "./types.js";
import { Typing } from "./typing.js";

function membersOf(type: JavaClass, isStatic: boolean) {
  const [methods, fields] = [methodsOf(type, isStatic), fieldsOf(type, isStatic)];
  const methodNames = [...methods.keys()].filter((name) => name !== CONSTRUCTOR);
  const shape: Shape = { className: type.typeName, methods: methodNames, fields: [...fields.keys()] };
  return { methods, fields, shape, sites: new Map<string, CallSite>() };
}

/** The parts of a VM that JavaScript calls, wired together. */
export class Session {
  readonly typing: Typing;
  readonly conversions: Conversions;
  readonly callers: Callers;
  readonly callbacks: Callbacks;
  readonly runner: Runner;
  readonly operations = new Operations(this);
  readonly staticMembers = perClass((type) => membersOf(type, true));
  readonly instanceMembers = perClass((type) => membersOf(type, false));

  /** What stands for a class in JavaScript. It keeps the class from being unloaded. */
  readonly typeOf = perClass((type) =>
    this.references.hold(createType(this.link, this.staticMembers(type).shape), type.mirror.address),
  );

  private readonly prototypeOf = perClass((type) => {
    const is = (name: string) => type.isSubtypeOf(this.vm.area.bootClass(name));
    const iteration = is("java/lang/Iterable") ? "iterable" : is("java/util/Iterator") ? "iterator" : null;
    return createPrototype(this.link, this.instanceMembers(type).shape, iteration, is("java/lang/AutoCloseable"));
  });

  constructor(
    readonly vm: Vm,
    readonly owner: Owner,
    readonly link: Link,
    readonly references: References,
    platform: Platform,
    options: JvmOptions,
  ) {
    this.typing = new Typing(vm.area, link);
    this.conversions = new Conversions(vm.area, this.typing, this);
    this.callers = new Callers(vm);
    this.callbacks = new Callbacks(this, options.natives ?? {});
    this.runner = new Runner(this, options.timeoutMs ?? Infinity, (ms) => platform.sleep(ms));
  }

  wrap(object: Handle): JavaObject {
    return this.references.handleOf(object.address, () => Object.create(this.prototypeOf(object.class)) as JavaObject);
  }

  implement(type: JavaClass, target: object): Routine<Handle> {
    return this.callbacks.implement(type, target);
  }

  futureOf(promise: Promise<unknown>): Routine<Handle> {
    return futureOf(this, promise);
  }

  originOf(throwable: Handle): { readonly error: unknown } | undefined {
    return this.callbacks.originOf(throwable);
  }

  end(reason: unknown): void {
    this.owner.stop(reason);
    this.runner.end(reason);
  }
}
