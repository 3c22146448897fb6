// The worker's end of a page's calls into a library.
import type { MemoryStreams } from "../../../host/memory-streams.js";
import { JavaException } from "../../calls/java-exception.js";
import { referenceOf } from "../../calls/references.js";
import type { JavaArgument, Jvm, JvmOptions } from "../../calls/types.js";
import { startJvm } from "../../create-jvm.js";
import { ASYNC_DISPOSE } from "../../disposal.js";
import { DalgonaError } from "../../errors.js";
import type { Platform } from "../../platform.js";
import { Peer, type PeerMessage, type Shape, type Side } from "./peer.js";

type Members = Record<string, unknown>;

/** What a page may ask. The VM's methods that are not here are passed on as they are. */
const OPERATIONS: Record<string, (jvm: Jvm, ...args: never[]) => unknown> = {
  invoke: (jvm, target: object, name: string, args: JavaArgument[]) => jvm.async(target)[name](...args),
  get: (_jvm, target: Members, name: string) => target[name],
  set(_jvm, target: Members, name: string, value: unknown) {
    if (!referenceOf(target) || !shapeOf(target).fields.includes(name))
      throw new TypeError(`jvm.set needs a Java object or class with a public field ${name}`);
    target[name] = value;
  },
  disposeOf: (_jvm, target: AsyncDisposable) => target[ASYNC_DISPOSE](),
  readFiles: (jvm) => Object.entries(jvm.readFiles()).map(([path, bytes]) => [path, bytes.slice()]),
};

export class WorkerSide implements Side {
  readonly peer = new Peer(this);
  private jvm: Jvm | undefined;
  private readonly shapes = new WeakMap<object, Shape>();

  constructor(
    private readonly platform: Platform,
    private readonly options: JvmOptions,
    private readonly streams: MemoryStreams,
    readonly post: (message: PeerMessage) => void,
  ) {}

  async perform(operation: string, args: unknown[]): Promise<unknown> {
    if (!this.jvm) {
      // The first request starts the VM, and has the native methods, which cannot be copied with the other options.
      const natives = Object.fromEntries(args as [string, () => unknown][]);
      this.jvm = await startJvm(this.platform, { ...this.options, natives }, this.streams);
      return undefined;
    }
    if (operation in OPERATIONS) return OPERATIONS[operation](this.jvm, ...(args as never[]));
    return Reflect.apply(this.jvm[operation as keyof Jvm & string], this.jvm, args);
  }

  shapeOf(object: object): Shape {
    const holder = holderOfMembers(object);
    if (!this.shapes.has(holder)) this.shapes.set(holder, shapeOf(object));
    return this.shapes.get(holder)!;
  }

  /** Java waits for the promise that each of its calls gives. */
  createStandIn({ name, isFunction, methods }: Shape): object {
    const { peer } = this;
    function standIn(this: unknown, ...args: unknown[]): Promise<unknown> {
      return peer.request("call", standIn, this, args);
    }
    if (isFunction) return standIn;
    const object: Members = Object.create({ [Symbol.toStringTag]: name }) as Members;
    for (const method of methods) object[method] = (...args: unknown[]) => peer.request("invoke", object, method, args);
    return object;
  }

  packError(error: unknown): unknown[] {
    if (error instanceof PageError) return ["page", error.thrown];
    if (error instanceof DalgonaError) return ["dalgona", error.code, error.message];
    if (!(error instanceof JavaException))
      return [error instanceof TypeError ? "type" : "other", (error as Error).message];
    const { className, message, javaStack, throwable, cause } = error;
    return ["java", className, message, javaStack, throwable, cause === undefined ? null : this.packError(cause)];
  }

  unpackError(value: unknown): unknown {
    const [thrown, name, message] = value as [unknown, string, string];
    return referenceOf(thrown) ? thrown : Object.assign(new PageError(thrown), { name, message });
  }
}

/** What a callback threw in the page. If it comes out of Java again, the page gets that very value. */
class PageError extends Error {
  constructor(readonly thrown: unknown) {
    super();
  }
}

const holderOfMembers = (object: object) =>
  typeof object === "function" ? object : (Object.getPrototypeOf(object) as object);

function shapeOf(object: object): Shape {
  const isFunction = typeof object === "function";
  const members = Object.entries(Object.getOwnPropertyDescriptors(referenceOf(object) ? holderOfMembers(object) : {}));
  return {
    name: isFunction ? object.name : String(Reflect.get(object, Symbol.toStringTag) ?? "Object"),
    isFunction,
    methods: members.flatMap(([name, { value }]) => (typeof value === "function" ? name : [])),
    fields: members.flatMap(([name, member]) => ("get" in member ? name : [])),
  };
}
