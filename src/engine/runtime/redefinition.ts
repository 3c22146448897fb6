import { type ClassVersion, ClassVersions } from "../../classes/class-version.js";
import type { JavaClass } from "../../classes/java-class.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { signatureOf } from "../../classes/redefinition-rules.js";
import { Access } from "../../classfile/access-flags.js";
import type { ClassFile, MethodInfo } from "../../classfile/class-file.js";
import { FrameHeader } from "../../memory/frame-layout.js";
import { ClassRecord, MethodRecord } from "../../memory/metadata-layout.js";
import { FrameWalker } from "../../threads/frames.js";
import type { Scheduler } from "../../threads/scheduler.js";
import type { InstalledCode } from "../jit/code-cache/installed-code.js";
import type { Jit } from "../jit/jit.js";
import { Entry } from "../linkage.js";
import type { MethodPreparation } from "./method-preparation.js";

/**
 * Gives classes new code. A method keeps its record, so whatever has resolved it reaches the new code at its next call.
 * A method that has frames leaves them an obsolete copy of itself, which only the interpreter runs.
 */
export class Redefinition {
  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly jit: Jit,
    private readonly preparation: MethodPreparation,
  ) {}

  /** The files have passed `checkRedefinition`. `frozenStacks` are those of the continuations that are not running. */
  install(files: ReadonlyMap<JavaClass, ClassFile>, frozenStacks: readonly FrameWalker[]): void {
    const versions = new Map<JavaClass, ClassVersion>();
    const infos = new Map<Method, MethodInfo>();
    for (const [type, file] of files) {
      versions.set(type, (type.versions ??= new ClassVersions(type)).prepare(file));
      const bySignature = new Map(file.methods.map((info) => [signatureOf(info), info]));
      for (const method of type.methods) infos.set(method, bySignature.get(method.signature)!);
    }
    const changes = (method: Method): boolean =>
      infos.has(method) && !(method.is(Access.native) && infos.get(method)!.accessFlags & Access.native);

    this.area.redefinitions++;
    for (const type of files.keys()) this.jit.classRedefined(type);
    const obsolete = this.divertFrames(frozenStacks, changes);
    for (const [method, info] of infos) {
      if (changes(method)) {
        if (!obsolete.has(method)) this.preparation.releaseMethod(method);
        method.setWord(MethodRecord.entry, Entry.firstCall);
        method.setWord(MethodRecord.bytecode, 0);
        method.setWord(MethodRecord.heat, 0);
      }
      method.adopt(versions.get(method.holder)!, info);
    }
    for (const [type, version] of versions) {
      type.versions!.adopt(version);
      for (const field of type.fields) field.reread();
    }
    this.dropReflectionData([...files.keys()]);
  }

  /** Gives each method that has a frame its obsolete copy. */
  private divertFrames(
    frozenStacks: readonly FrameWalker[],
    changes: (method: Method) => boolean,
  ): Map<Method, Method> {
    const { area, scheduler } = this;
    const stacks = Array.from(
      scheduler.threads.values(),
      ({ stack }) => new FrameWalker(area, scheduler.stackMaps, stack.top),
    );
    const obsolete = new Map<Method, Method>();
    const codes = new Set<InstalledCode>();
    for (const frames of [...stacks, ...frozenStacks]) {
      while (frames.next()) {
        const { method, stackMap, fp } = frames;
        if (!changes(method)) continue;
        if (!obsolete.has(method)) obsolete.set(method, obsoleteCopyOf(method));
        if (stackMap) codes.add(stackMap.code as InstalledCode);
        else area.memory.setWord(fp + FrameHeader.method, obsolete.get(method)!.address);
      }
    }
    for (const code of codes) code.replaceMethods(obsolete);
    return obsolete;
  }

  /** The library makes a class's `Method` and `Field` objects again when this count has changed. */
  private dropReflectionData(types: readonly JavaClass[]): void {
    const { area } = this;
    const { offset } = area.bootClass("java/lang/Class").field("classRedefinedCount");
    for (const each of area.allClasses()) {
      if (!types.some((type) => each.isSubtypeOf(type))) continue;
      const count = area.memory.word(each.word(ClassRecord.mirrorSlot)) + offset;
      area.memory.setWord(count, area.memory.int(count) + 1);
    }
  }
}

function obsoleteCopyOf(method: Method): Method {
  const copy = method.copy();
  copy.version = method.holder.versions!.latest;
  return copy;
}
