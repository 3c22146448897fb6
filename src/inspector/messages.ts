// What the page and its worker say to each other.
import type { Manifest } from "../api/browser/manifest.js";
import type { Settings } from "./project.js";
import type { ObjectId, Timeline, View, VmEvent } from "./view.js";
import type { Binaries } from "./work.js";

/** A compiled program, ready to start. */
export interface Program {
  /** Class files and resources, by path within the class path's one folder. */
  readonly classes: Binaries;
  readonly jars: Binaries;
  /** By path within the module path's one folder. */
  readonly modules: Binaries;
  /** The name of a class, of one of `jars`, or `module/class`. */
  readonly main: string;
  readonly settings: Settings;
}

export interface Breakpoint {
  /** As `sourcePathOf` gives it. */
  readonly file: string;
  readonly line: number;
}

export type Panel = "areas" | "classes" | "heap" | "jit";

/** The lists that are read a page at a time. */
export type ListName = "threads" | "frames" | "classes" | "rows" | "compilations";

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
  /** Whether collections are shown as the objects that they are made of, in place of their contents. */
  readonly showsStructure?: boolean;
  /** How many objects the graph may have. Without it, there is no graph. */
  readonly graphSize?: number;
  /** Where the page of each list begins. */
  readonly firsts?: Readonly<Partial<Record<ListName, number>>>;
}

/** Moves the program, forwards or back. */
export type Move =
  | { readonly kind: "into" | "over"; readonly unit: "instruction" | "line" }
  | { readonly kind: "out" | "switch thread" | "back" }
  | { readonly kind: "run" }
  | { readonly kind: "go to"; readonly step: number }
  | { readonly kind: "run to"; readonly event: VmEvent };

export type Command =
  | Move
  /** It pauses at `main`, or at `step` if that is later. */
  | { readonly kind: "load"; readonly program: Program; readonly step?: number }
  /** A program with these settings is being compiled, and the library can boot meanwhile. */
  | { readonly kind: "prepare"; readonly settings: Settings }
  | { readonly kind: "pause" }
  | { readonly kind: "breakpoints"; readonly breakpoints: readonly Breakpoint[] }
  | { readonly kind: "focus"; readonly focus: Focus }
  /** Null ends the input. */
  | { readonly kind: "input"; readonly text: string | null };

/** The worker's first message. Every later one is a `Command`, or for a follower an `Order`. */
export interface Start {
  readonly isFollower?: boolean;
  readonly manifest: Manifest;
  /** The folder of the class library's pieces. */
  readonly pieces: string;
}

export type Report =
  /** `moves` counts the loads and moves that have ended, and `looks` the changes of focus that the view has taken in. */
  | {
      readonly kind: "view";
      readonly view: View;
      readonly timeline: Timeline;
      readonly moves: number;
      readonly looks: number;
    }
  | { readonly kind: "failed"; readonly message: string };
