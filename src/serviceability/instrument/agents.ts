import type { ClassFileDraft } from "../../classes/class-events.js";
import type { ClassLoader } from "../../classes/class-loader.js";
import { type JavaClass, packageOf } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import type { JavaModule } from "../../classes/modules.js";
import { checkRedefinition, isModifiable, RedefinitionRefused } from "../../classes/redefinition-rules.js";
import { callStatic } from "../../classes/static-calls.js";
import type { ClassFile } from "../../classfile/class-file.js";
import { parseClassFile } from "../../classfile/parser.js";
import { JavaError } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";
import type { Agent, Subject } from "./agent.js";

/** A class and its new class file. Without one, it is to be retransformed. */
export type Change = readonly [type: JavaClass, bytes: Uint8Array | null];

/** The agents of a VM, and the order in which class files pass through them. */
export class Agents {
  readonly all: Agent[] = [];
  /** What retransformation starts from, for the classes whose present file is not that. */
  private readonly bases = new WeakMap<ClassLoader, Map<string, Uint8Array>>();
  private readonly openedModules = new WeakSet<JavaModule>();
  private isSubscribed = false;

  constructor(private readonly env: NativeEnv) {}

  /** Until an agent has a transformer, classes load as fast as without it. */
  watchLoading(): void {
    if (!this.isSubscribed) this.env.subscribe({ classFileRead: (draft) => this.classFileRead(draft) });
    this.isSubscribed = true;
  }

  /** All of the classes change at once, or none does. Throws what `checkRedefinition` throws. */
  *redefine(changes: readonly Change[]): Routine {
    if (!changes.every(([type]) => isModifiable(type))) throw new RedefinitionRefused("unmodifiable");
    const files = new Map<JavaClass, ClassFile>();
    const commits = [];
    for (const [type, given] of changes) {
      const { loader, name, mirror } = type;
      const subject = { loader, name, protectionDomain: mirror.getObject("protectionDomain"), redefined: type };
      const base = given
        ? yield* this.pass(subject, given, false)
        : (this.bases.get(loader)?.get(name) ?? type.file.bytes);
      const bytes = yield* this.pass(subject, base, true);
      files.set(type, yield* checkRedefinition(type, bytes));
      commits.push(() => this.keepBase(subject, base, bytes));
      if (this.all.length > 0) yield* this.letModuleReadAgents(subject);
    }
    this.env.redefine(files);
    for (const commit of commits) commit();
  }

  /** A transformer may wrap a native method, and rename it with a prefix. Gives the wrapper, whose name its code has. */
  wrapperOf(method: Method): Method | undefined {
    let { name } = method;
    for (const prefix of this.all.flatMap(({ nativePrefixes }) => nativePrefixes.flat()).reverse())
      if (name.startsWith(prefix)) name = name.slice(prefix.length);
    const wrapper = name === method.name ? undefined : method.holder.declaredMethod(name, method.descriptor);
    return wrapper?.isNative ? undefined : wrapper;
  }

  private *classFileRead(draft: ClassFileDraft): Routine {
    const { loader, protectionDomain = null, bytes } = draft;
    const name = draft.name ?? declaredName(bytes);
    if (name === null) return;
    const subject = { loader, name, protectionDomain, redefined: null };
    const base = yield* this.pass(subject, bytes, false);
    draft.bytes = yield* this.pass(subject, base, true);
    if (!loader.classes.has(name)) this.keepBase(subject, base, draft.bytes);
    if (draft.bytes !== bytes) yield* this.letModuleReadAgents(subject);
  }

  private *pass(subject: Subject, bytes: Uint8Array, isRetransforming: boolean): Routine<Uint8Array> {
    for (const agent of this.all) bytes = yield* agent.transform(subject, bytes, isRetransforming);
    return bytes;
  }

  private keepBase({ loader, name }: Subject, base: Uint8Array, bytes: Uint8Array): void {
    const bases = this.bases.get(loader) ?? this.bases.set(loader, new Map()).get(loader)!;
    if (bytes === base) bases.delete(name);
    else bases.set(name, base);
  }

  /** Transformed code calls the agent's classes, which are in unnamed modules. */
  private *letModuleReadAgents({ loader, name }: Subject): Routine {
    const { area, objects } = this.env;
    const module = loader.packages.get(packageOf(name))?.module;
    if (!module || this.openedModules.has(module)) return;
    this.openedModules.add(module);
    const modules = area.bootClass("jdk/internal/module/Modules");
    yield* callStatic(modules, "transformedByAgent(Ljava/lang/Module;)V", objects.handleAt(module.slot));
  }
}

/** Null for a file that is damaged, which loading will then report. */
function declaredName(bytes: Uint8Array): string | null {
  try {
    return parseClassFile(bytes).name;
  } catch (error) {
    if (error instanceof JavaError) return null;
    throw error;
  }
}
