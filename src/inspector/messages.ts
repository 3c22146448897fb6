// What the page and its worker say to each other.
import type { Manifest } from "../api/browser/manifest.js";
import type { Settings } from "./project.js";
import type { ObjectId, View } from "./view.js";

/** A compiled program, ready to start. */
export interface Program {
  /** By path within the class path's one folder. */
  readonly classes: Readonly<Record<string, Uint8Array>>;
  readonly jars: Readonly<Record<string, Uint8Array>>;
  /** The name of a class, or of one of `jars`. */
  readonly main: string;
  readonly settings: Settings;
}

export interface Breakpoint {
  readonly file: string;
  readonly line: number;
}

export type Panel = "areas" | "classes" | "heap" | "jit";

/** What the user is looking at. None of it changes what the program does. */
export interface Focus {
  readonly panel: Panel;
  /** Whether the JDK's code is stepped into and shown. */
  readonly showsJdk: boolean;
  readonly thread?: number;
  readonly frame?: number;
  readonly classKey?: number;
  readonly object?: ObjectId;
  readonly asksWhy?: boolean;
  readonly compilation?: number;
}

export type VmEvent = "class load" | "collection" | "compilation";

/** Moves the program, forwards or back. */
export type Move =
  | { readonly kind: "into" | "over"; readonly unit: "instruction" | "line" }
  | { readonly kind: "out" | "switch thread" | "back" }
  | { readonly kind: "run" }
  | { readonly kind: "run to"; readonly event: VmEvent };

export type Command =
  | Move
  | { readonly kind: "load"; readonly program: Program }
  /** A program with these settings is being compiled, and the library can boot meanwhile. */
  | { readonly kind: "prepare"; readonly settings: Settings }
  | { readonly kind: "pause" }
  | { readonly kind: "breakpoints"; readonly breakpoints: readonly Breakpoint[] }
  | { readonly kind: "focus"; readonly focus: Focus }
  /** Null ends the input. */
  | { readonly kind: "input"; readonly text: string | null };

/** The worker's first message. Every later one is a `Command`. */
export interface Start {
  readonly manifest: Manifest;
  /** The folder of the class library's pieces. */
  readonly pieces: string;
  readonly steppingCore: string;
}

export type Report =
  /** `moves` counts the loads and moves that have ended. */
  | { readonly kind: "view"; readonly view: View; readonly moves: number }
  | { readonly kind: "failed"; readonly message: string };
