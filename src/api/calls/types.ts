/// <reference lib="esnext.disposable" preserve="true" />
// The types of the API for calling a library.
import type { CommonOptions } from "../options.js";

/** What comes from Java has a type that is known only at run time. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Dynamic = any;

/** A lambda's body, a method of an interface, or a `native` method. It may return a promise, which Java waits for. */
export type Callback = (this: Dynamic, ...args: Dynamic[]) => unknown;

export type JavaArgument = Callback | Record<string, Callback> | object | string | number | bigint | boolean | null;

type Member = (...args: JavaArgument[]) => Dynamic;

/** A handle to a Java object, with its public methods and fields. `using` closes it if it can be closed, and releases it. */
export interface JavaObject extends Iterable<Dynamic>, Disposable, AsyncDisposable {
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

export interface ToJsOptions {
  /** A map whose keys are all strings becomes a plain object. */
  objects?: boolean;
}

/* eslint-disable @typescript-eslint/no-empty-object-type -- The file that `dalgona types` writes fills them. */
declare global {
  /** The classes, by name. */
  interface DalgonaTypes {}
  interface DalgonaBrowserTypes {}
  /** The packages whose classes are all there. */
  interface DalgonaPackages {}
}
/* eslint-enable @typescript-eslint/no-empty-object-type */

/** Any name but that of a class which its package is known to lack. */
export type UndeclaredName<Name extends string> = Name extends `${keyof DalgonaPackages}.${Capitalize<string>}`
  ? Name extends `${string}${"$" | "[]"}${string}`
    ? Name
    : never
  : Name;

export interface JvmOptions extends CommonOptions {
  /** By class and name, such as `com.example.Native.add`. A descriptor after the name picks one overload. */
  natives?: Readonly<Record<string, Callback>>;
  /** What `jvm.checkpoint()` gave. The VM starts as a copy of that one. */
  checkpoint?: Uint8Array;
}

/** `using` disposes of it, and `await using` closes it. */
export interface Jvm extends Disposable, AsyncDisposable {
  /** A class that `dalgona types` has declared. */
  type<Name extends keyof DalgonaTypes, Type extends DalgonaTypes[Name]>(name: Name): Type;
  /** A class by its name. Give `Type` to describe it to TypeScript. */
  type<Type = JavaType, Name extends string = string>(name: Name & UndeclaredName<Name>): Type;
  /** The asynchronous form of an object's or a class's methods. */
  async(target: object): AsyncView;
  /** An argument with the static type given, to choose an overload. */
  cast(type: string, value: JavaArgument): Dynamic;
  /** A Java object that implements an interface with a function, or with an object's methods. */
  implement(type: string, implementation: Callback | Record<string, Callback> | object): JavaObject;
  /** A deep copy, with JavaScript's own arrays, sets, maps, objects, dates and promises for Java's. */
  toJs(value: unknown, options?: ToJsOptions): Dynamic;
  /** Ends a handle now. Otherwise JavaScript's collector ends it once it is dropped. */
  release(object: object): void;
  /** The sandbox's files, as `runJava` gives them. */
  readFiles(): Record<string, Uint8Array>;
  writeFile(path: string, data: string | Uint8Array): void;
  /** The sandboxed VM's state, from which `createJvm` starts any number of independent copies. This VM goes on. */
  checkpoint(): Uint8Array;
  /** Ends the VM at once, with all its threads. Shutdown hooks do not run. */
  dispose(): void;
  /** Runs the shutdown hooks, ends the VM, and waits until its files are closed and its output has been taken. */
  close(): Promise<void>;
}
