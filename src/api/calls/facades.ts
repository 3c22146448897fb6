// The JavaScript objects that stand for Java's. They reach the VM only through a `Link`, so that they do not keep it.
import { ASYNC_DISPOSE, DISPOSE } from "../disposal.js";
import { DalgonaError, type ErrorCode } from "../errors.js";
import { fieldKey, methodKey } from "./member-keys.js";
import { CONSTRUCTOR } from "./members.js";
import { referenceOf } from "./references.js";
import type { Session } from "./session.js";
import type { AsyncView, JavaObject } from "./types.js";

/** The way to a VM, until it ends. */
export class Link {
  private session: Session | null = null;
  private ending: readonly [ErrorCode, string] | null = null;

  get live(): Session {
    if (this.session) return this.session;
    throw new DalgonaError(...this.ending!);
  }

  get isLive(): boolean {
    return this.session !== null;
  }

  connect(session: Session): void {
    this.session = session;
  }

  /** Does nothing if the VM has ended already. */
  end(reason: unknown): void {
    const { session } = this;
    if (!session) return;
    this.session = null;
    this.ending = reason instanceof DalgonaError ? [reason.code, reason.message] : ["ABORTED", "Java was aborted"];
    session.end(reason);
  }

  release(object: unknown): void {
    const reference = referenceOf(object);
    if (reference?.owner !== this || typeof object === "function")
      throw new TypeError("Only an object of this VM can be released");
    this.session?.references.release(reference);
  }
}

/** The names that a class, or each of its instances, answers to. */
export interface Shape {
  readonly className: string;
  readonly methods: readonly string[];
  readonly fields: readonly string[];
}

/** `owner` is the class for static members, which so work when taken off it. */
function defineMembers(link: Link, target: object, { methods, fields }: Shape, owner?: object): void {
  for (const name of methods) {
    const value = function (this: unknown, ...args: unknown[]) {
      return link.live.operations.call(owner ?? this, name, args);
    };
    Object.defineProperty(target, methodKey(name), { value, configurable: true });
  }
  for (const name of fields) {
    Object.defineProperty(target, fieldKey(name, methods.includes(name)), {
      get(this: unknown) {
        const { runner, operations } = link.live;
        return runner.run(() => operations.getField(owner ?? this, name));
      },
      set(this: unknown, value: unknown) {
        const { runner, operations } = link.live;
        runner.run(() => operations.setField(owner ?? this, name, value));
      },
      configurable: true,
    });
  }
}

function* iterate(iterator: JavaObject): Generator<unknown> {
  while (iterator.hasNext()) yield iterator.next();
}

export function createPrototype(
  link: Link,
  shape: Shape,
  iteration: "iterable" | "iterator" | null,
  isCloseable: boolean,
): object {
  const mustClose = (object: object) => isCloseable && link.isLive && referenceOf(object)!.address !== 0;
  const prototype: Record<symbol, unknown> = {
    [Symbol.toStringTag]: shape.className,
    [DISPOSE](this: JavaObject) {
      try {
        if (mustClose(this)) this.close();
      } finally {
        link.release(this);
      }
    },
    async [ASYNC_DISPOSE](this: JavaObject) {
      try {
        if (mustClose(this)) await createAsyncView(link, this).close();
      } finally {
        link.release(this);
      }
    },
  };
  defineMembers(link, prototype, shape);
  if (iteration) {
    prototype[Symbol.iterator] = function (this: JavaObject) {
      return iterate(iteration === "iterable" ? this.iterator() : this);
    };
  }
  return prototype;
}

export function createType(link: Link, shape: Shape): object {
  function type(...args: unknown[]): unknown {
    const { runner, operations } = link.live;
    return runner.run(() => operations.invoke(type, CONSTRUCTOR, args));
  }
  const isInstance = (value: unknown) => {
    const { runner, operations } = link.live;
    return referenceOf(value)?.owner === link && runner.run(() => operations.isInstance(type, value));
  };
  const getMirror = () => {
    const { runner, operations } = link.live;
    return runner.run(() => operations.mirrorOf(type));
  };
  Object.defineProperties(type, {
    name: { value: shape.className },
    class: { get: getMirror },
    [Symbol.hasInstance]: { value: isInstance },
  });
  defineMembers(link, type, shape, type);
  return type;
}

export function createAsyncView(link: Link, target: object): AsyncView {
  const method =
    (name: string) =>
    async (...args: unknown[]) => {
      const { runner, operations } = link.live;
      return runner.runAsync(() => operations.invoke(target, name, args));
    };
  return new Proxy(
    {},
    {
      get: (_, key) =>
        typeof key !== "string" || key === "then"
          ? undefined
          : method(key === "new" ? CONSTRUCTOR : key.replace(/^(then|prototype)\$$/, "$1")),
    },
  );
}
