import type { ClassLoader } from "../../../classes/class-loader.js";
import type { ClassEvents, ClassPhase } from "../../../classes/class-events.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { isProgramClass } from "../program-code.js";
import type { Announce } from "./occurrences.js";

export interface ClassHistory {
  readonly phases: { readonly phase: ClassPhase; readonly step: number }[];
  /** The loaders that were asked, the first time that the VM or the program asked for it. */
  delegation: readonly ClassLoader[];
}

/** Requests that have failed are never answered. */
const MAX_OPEN_REQUESTS = 1000;

/** How each class came to be loaded, and when it reached each phase. */
export class ClassLog implements Partial<ClassEvents> {
  private readonly histories = new WeakMap<JavaClass, ClassHistory>();
  private readonly requests = new Map<string, Set<ClassLoader>>();

  constructor(
    private readonly programTime: () => number,
    private readonly announce: Announce,
  ) {}

  historyOf(type: JavaClass): ClassHistory {
    if (!this.histories.has(type)) this.histories.set(type, { phases: [], delegation: [] });
    return this.histories.get(type)!;
  }

  classReached(type: JavaClass, phase: ClassPhase): void {
    this.historyOf(type).phases.push({ phase, step: this.programTime() });
    if (phase !== "loaded") return;
    if (!type.loader.isBootstrap) this.closeRequest(type);
    const what = ["classLoaded", type.externalName] as const;
    this.announce({ event: "class load", what, isProgram: isProgramClass(type), subject: type.address });
  }

  loaderAsked(loader: ClassLoader, name: string): void {
    if (this.requests.size > MAX_OPEN_REQUESTS) this.requests.clear();
    this.requests.set(name, (this.requests.get(name) ?? new Set<ClassLoader>()).add(loader));
  }

  loaderAnswered(_loader: ClassLoader, type: JavaClass): void {
    this.closeRequest(type);
  }

  private closeRequest(type: JavaClass): void {
    const history = this.historyOf(type);
    if (history.delegation.length === 0) history.delegation = [...(this.requests.get(type.name) ?? [])];
    this.requests.delete(type.name);
  }
}
