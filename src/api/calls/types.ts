// The types of the API for calling a library.
import type { CommonOptions } from "../options.js";

/** What comes from Java has a type that is known only at run time. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Dynamic = any;

/** A lambda's body, a method of an interface, or a `native` method. It may return a promise, which Java waits for. */
export type Callback = (this: Dynamic, ...args: Dynamic[]) => unknown;

export type JavaArgument = Callback | Record<string, Callback> | object | string | number | bigint | boolean | null;

type Member = (...args: JavaArgument[]) => Dynamic;

/** A handle to a Java object, with its public methods and fields. */
export interface JavaObject extends Iterable<Dynamic> {
  [member: string]: Member;
  toString: Member;
}

/** A Java class, with its public constructors and static members. */
export interface JavaType {
  new (...args: JavaArgument[]): JavaObject;
  [member: string]: Member;
  toString: Member;
  valueOf: Member;
  readonly class: Dynamic;
  [constant: Uppercase<string>]: Dynamic;
}

/** The methods of an object or a class, as promises. A class's constructors are `new`. */
export type AsyncView = Record<string, (...args: JavaArgument[]) => Promise<Dynamic>>;

export interface JvmOptions extends CommonOptions {
  /** By class and name, such as `com.example.Native.add`. A descriptor after the name picks one overload. */
  natives?: Readonly<Record<string, Callback>>;
  /** What `jvm.checkpoint()` gave. The VM starts as a copy of that one. */
  checkpoint?: Uint8Array;
}

export interface Jvm {
  /** A class by its name. Give `Type` to describe it to TypeScript. */
  type<Type = JavaType>(name: string): Type;
  /** The asynchronous form of an object's or a class's methods. */
  async(target: object): AsyncView;
  /** An argument with the static type given, to choose an overload. */
  cast(type: string, value: JavaArgument): object;
  /** A Java object that implements an interface with a function, or with an object's methods. */
  implement(type: string, implementation: Callback | Record<string, Callback> | object): JavaObject;
  /** Ends a handle now. Otherwise JavaScript's collector ends it once it is dropped. */
  release(object: object): void;
  /** The sandbox's files, as `runJava` gives them. */
  readFiles(): Record<string, Uint8Array>;
  writeFile(path: string, data: string | Uint8Array): void;
  /** The sandboxed VM's state, from which `createJvm` starts any number of independent copies. This VM goes on. */
  checkpoint(): Uint8Array;
  /** Ends the VM at once, with all its threads. Shutdown hooks do not run. */
  dispose(): void;
}
