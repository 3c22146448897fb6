// The page's end of its calls into a library.
import { JavaException, ThrowableReport } from "../../calls/java-exception.js";
import type { AsyncView, Callback, JavaObject as Handle } from "../../calls/types.js";
import { setDeadline } from "../../deadline.js";
import { ASYNC_DISPOSE, DISPOSE } from "../../disposal.js";
import { DalgonaError, describeValue, disposed, type ErrorCode, timedOut, unlessEnded } from "../../errors.js";
import type { JavaWorker } from "../java-worker.js";
import { Peer, type PeerMessage, type Shape, type Side } from "./peer.js";
import type { JavaObject, Jvm } from "./types.js";

/** After these there is no VM left in the worker. */
const FATAL: readonly ErrorCode[] = ["TIMEOUT", "OUTPUT_LIMIT", "EXITED", "CRASHED"];

/** Marks the stand-ins of every VM. */
const STAND_IN = Symbol("Java stand-in");

/** It stays in the page, where the value itself might be copied. */
class Thrown {
  constructor(readonly error: unknown) {}
}

export class PageSide implements Side {
  readonly peer = new Peer(this);
  private readonly prototypes = new Map<string, object>();

  constructor(
    private readonly worker: JavaWorker,
    private readonly timeoutMs: number,
  ) {}

  createJvm(): Jvm {
    const ask =
      <Result>(operation: string) =>
      (...args: unknown[]) =>
        this.ask(operation, ...args) as Promise<Result>;
    const asyncView = (target: object): AsyncView =>
      new Proxy({}, { get: (_, key) => (typeof key === "string" && key !== "then" ? method(target, key) : undefined) });
    const method =
      (target: object, name: string) =>
      (...args: unknown[]) =>
        this.ask("invoke", target, name, args);
    const { owner } = this.worker;
    const dispose = () => owner.stop(disposed());
    const close = async () => {
      if (!owner.stopped.aborted) await this.ask("close").catch(unlessEnded).finally(dispose);
      await owner.streams.end({});
    };
    return {
      type: ask<never>("type"),
      async: asyncView,
      set: ask("set"),
      cast: ask("cast"),
      implement: ask("implement"),
      toJs: ask("toJs"),
      release: ask("release"),
      readFiles: async () => Object.fromEntries(await ask<[string, Uint8Array][]>("readFiles")()),
      writeFile: ask("writeFile"),
      checkpoint: ask("checkpoint"),
      dispose,
      close,
      [DISPOSE]: dispose,
      [ASYNC_DISPOSE]: close,
    };
  }

  post(message: PeerMessage): void {
    this.worker.post({ kind: "peer", message });
  }

  perform(operation: string, [target, second, args]: unknown[]): unknown {
    if (operation === "call") return (target as Callback).apply(second, args as unknown[]);
    return (target as Record<string, Callback>)[second as string](...(args as unknown[]));
  }

  shapeOf(object: object): Shape {
    if (STAND_IN in object) throw new TypeError("A Java object cannot be passed to another VM than its own");
    const name = Object.prototype.toString.call(object).slice("[object ".length, -1);
    const methods = new Set<string>();
    for (let holder = object; holder && holder !== Object.prototype; holder = Object.getPrototypeOf(holder) as object) {
      for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder)))
        if (typeof value === "function" && key !== "constructor" && key !== "then") methods.add(key);
    }
    return { name, isFunction: typeof object === "function", methods: [...methods], fields: [] };
  }

  createStandIn(shape: Shape): object {
    if (shape.isFunction) {
      const construct = (args: unknown[]) => this.ask("invoke", type, "new", args);
      const type: object = function (...args: unknown[]) {
        return construct(args);
      };
      return this.withMembers(Object.defineProperty(type, "name", { value: shape.name }), shape, type);
    }
    // Two loaders may each have a class of one name.
    const key = JSON.stringify(shape);
    const dispose = (object: object) => this.ask("disposeOf", object).catch(unlessEnded);
    if (!this.prototypes.has(key)) this.prototypes.set(key, this.withMembers(prototypeOf(shape, dispose), shape));
    return Object.create(this.prototypes.get(key)!) as object;
  }

  packError(error: unknown): unknown {
    if (error instanceof JavaException) return [error.throwable];
    if (STAND_IN in Object(error)) return [error];
    const thrown = new Thrown(error);
    return error instanceof Error ? [thrown, error.name, error.message] : [thrown, "Error", describeValue(error)];
  }

  unpackError(value: unknown): unknown {
    const [kind, ...parts] = value as [string, ...unknown[]];
    if (kind === "page") return (parts[0] as Thrown).error;
    if (kind === "dalgona") return new DalgonaError(...(parts as [ErrorCode, string]));
    if (kind !== "java") return new (kind === "type" ? TypeError : Error)(parts[0] as string);
    const [className, headline, trace, throwable, packed] = parts as [string, string, string, Handle, unknown];
    const cause = packed === null ? undefined : this.unpackError(packed);
    return new JavaException(new ThrowableReport(className, headline, trace, throwable, cause));
  }

  /** The time limit is kept here, so that it holds whatever the guest has done to its VM. */
  private async ask(operation: string, ...args: unknown[]): Promise<unknown> {
    const cancelDeadline = setDeadline(this.timeoutMs, () => this.worker.owner.stop(timedOut(this.timeoutMs)));
    try {
      return await this.peer.request(operation, ...args);
    } catch (error) {
      if (error instanceof DalgonaError && FATAL.includes(error.code)) this.worker.owner.stop(error);
      throw error;
    } finally {
      cancelDeadline();
    }
  }

  /** `owner` is the class for static members, which so work when taken off it. */
  private withMembers(target: object, { methods, fields }: Shape, owner?: object): object {
    const ask = this.ask.bind(this);
    for (const name of methods) {
      const value = function (this: unknown, ...args: unknown[]) {
        return ask("invoke", owner ?? this, name, args);
      };
      Object.defineProperty(target, name, { value });
    }
    for (const name of fields) {
      Object.defineProperty(target, name, {
        get(this: unknown) {
          return ask("get", owner ?? this, name);
        },
        set() {
          throw new TypeError(`In a browser, the field ${name} is set with jvm.set`);
        },
      });
    }
    return Object.defineProperty(target, STAND_IN, { value: true });
  }
}

function prototypeOf({ name, methods }: Shape, dispose: (object: object) => Promise<unknown>): object {
  const isIterable = methods.includes("iterator");
  async function* iterate(this: JavaObject): AsyncGenerator<unknown> {
    const iterator = isIterable ? ((await this.iterator()) as JavaObject) : this;
    while (await iterator.hasNext()) yield await iterator.next();
  }
  return {
    [Symbol.toStringTag]: name,
    [ASYNC_DISPOSE](this: object) {
      return dispose(this);
    },
    // Java's `toString` gives a promise here.
    [Symbol.toPrimitive]: () => `[object ${name}]`,
    ...((isIterable || methods.includes("hasNext")) && { [Symbol.asyncIterator]: iterate }),
  };
}
