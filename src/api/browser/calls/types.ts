/// <reference lib="esnext.disposable" preserve="true" />
// The types of the API for calling a library from a page: those of `calls/types.ts`, with a promise for each result.
import type {
  AsyncView,
  Callback,
  JavaArgument,
  JvmOptions as PortableJvmOptions,
  ToJsOptions,
  UndeclaredName,
} from "../../calls/types.js";
import type { PageOptions } from "../options.js";

type Method = AsyncView[string];
type Result = ReturnType<Method>;

/** A handle to a Java object, with its public methods and fields. */
export interface JavaObject extends AsyncIterable<Awaited<Result>>, AsyncDisposable {
  [member: string]: Method;
  toString: Method;
}

/** A Java class, with its public constructors and static members. */
export interface JavaType {
  new (...args: JavaArgument[]): Promise<JavaObject>;
  [member: string]: Method;
  toString: Method;
  valueOf: Method;
  readonly class: Awaited<Result>;
  [constant: Uppercase<string>]: Awaited<Result>;
}

export type JvmOptions = PortableJvmOptions & PageOptions;

/** `using` disposes of it, and `await using` closes it. */
export interface Jvm extends Disposable, AsyncDisposable {
  /** A class that `dalgona types --browser` has declared. */
  type<Name extends keyof DalgonaBrowserTypes, Type extends DalgonaBrowserTypes[Name]>(name: Name): Promise<Type>;
  /** A class by its name. Give `Type` to describe it to TypeScript. */
  type<Type = JavaType, Name extends string = string>(name: Name & UndeclaredName<Name>): Promise<Type>;
  /** The same as in Node, for code that runs in both. */
  async(target: object): AsyncView;
  /** Sets a field of an object or a class. An assignment could not report a failure. */
  set(target: object, field: string, value: JavaArgument): Promise<void>;
  /** An argument with the static type given, to choose an overload. */
  cast(type: string, value: JavaArgument): Result;
  /** A Java object that implements an interface with a function, or with an object's methods. */
  implement(type: string, implementation: Callback | Record<string, Callback> | object): Promise<JavaObject>;
  /** A deep copy, with JavaScript's own arrays, sets, maps, objects, dates and promises for Java's. */
  toJs(value: unknown, options?: ToJsOptions): Result;
  /** Ends a handle now. Otherwise JavaScript's collector ends it once it is dropped. */
  release(object: object): Promise<void>;
  /** The sandbox's files, as `runJava` gives them. */
  readFiles(): Promise<Record<string, Uint8Array>>;
  writeFile(path: string, data: string | Uint8Array): Promise<void>;
  /** The VM's state, from which `createJvm` starts any number of independent copies. This VM goes on. */
  checkpoint(): Promise<Uint8Array>;
  /** Ends the VM and its worker at once. Shutdown hooks do not run. */
  dispose(): void;
  /** Runs the shutdown hooks, ends the VM and its worker, and waits until its output has been taken. */
  close(): Promise<void>;
}
