import { Access } from "../../classfile/access-flags.js";
import { permittedSubclassIndices } from "../../classfile/attributes.js";
import type { ClassFile } from "../../classfile/class-file.js";
import { externalName } from "../../classfile/descriptors.js";
import { checkClassFile } from "../../classfile/format-check.js";
import { parseClassFile } from "../../classfile/parser.js";
import { javaLang } from "../../control/java-error.js";
import { ClassRecord, ClassTrait, MethodRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { ClassLoader } from "../class-loader.js";
import { type JavaClass, packageOf } from "../java-class.js";
import { classAccessProblem, describeLocations, isTrustedAccessor } from "../linking/access-control.js";
import { layOutFields } from "../linking/preparation.js";
import type { MethodArea } from "../method-area.js";
import { createMirror } from "../objects/mirrors.js";
import { createClassRecord } from "./class-records.js";

/** Deeper hierarchies than this end in `StackOverflowError`, as they do on HotSpot. */
const MAX_HIERARCHY_DEPTH = 1500;

export interface HiddenClassOptions {
  /** Whether it lives as long as its loader. Otherwise it has an arena of its own. */
  readonly isStrong: boolean;
}

/** JVMS §5.3.5, step 2. The bootstrap loader's classes are trusted to be well formed. */
export function parseFor(area: MethodArea, loader: ClassLoader, name: string | null, bytes: Uint8Array): ClassFile {
  const { maxMajorVersion, previewEnabled, verify } = area.services;
  const file =
    loader.isBootstrap && verify !== "all"
      ? parseClassFile(bytes, { name: name ?? undefined })
      : checkClassFile(bytes, { name, maxMajorVersion, previewEnabled });
  return file;
}

/** JVMS §5.3.5, step 3: marks a name as in derivation by this thread, until the result is called. */
export function whileDeriving(area: MethodArea, loader: ClassLoader, name: string): () => void {
  const thread = area.services.currentThreadId();
  const threads = loader.deriving.get(name) ?? [];
  if (threads.includes(thread)) throw javaLang("ClassCircularityError", name);
  loader.deriving.set(name, threads);
  threads.push(thread);
  return () => {
    threads.splice(threads.indexOf(thread), 1);
    if (threads.length === 0) loader.deriving.delete(name);
  };
}

/** JVMS §5.3.5, steps 3 to 5: checks the supertypes, which are already loaded, and makes the class. */
export function createClass(
  area: MethodArea,
  loader: ClassLoader,
  file: ClassFile,
  superclass: JavaClass | null,
  interfaces: readonly JavaClass[],
  hidden: HiddenClassOptions | null,
): JavaClass {
  const name = hidden
    ? `${file.name}+0x${(0x800000000 + ++area.counts.hidden * 0x400).toString(16).padStart(16, "0")}`
    : file.name;
  if (superclass && superclass.depth >= MAX_HIERARCHY_DEPTH) throw javaLang("StackOverflowError");
  for (const type of interfaces) checkSupertype(area, loader, file, type, true);
  if (superclass) checkSupertype(area, loader, file, superclass, false);

  const hasOwnArena = hidden !== null && !hidden.isStrong;
  const arena = hasOwnArena ? area.createArena(false, loader.arena) : loader.arena;
  // Until the mirror holds the arena, the loader does: making the mirror may collect.
  if (hasOwnArena) arena.holder = loader.arena.holder || area.bootClass("java/lang/Object").mirror.address;
  const accessFlags = file.accessFlags;
  const traits = hidden ? ClassTrait.hidden : 0;
  const type = createClassRecord(area, { name, loader, arena, accessFlags, traits, file, superclass, interfaces });
  if (!loader.isBootstrap) checkSupertypeAccess(type);

  const bytes = arena.allocate(file.bytes.length);
  area.memory.u8.set(file.bytes, bytes);
  type.setWord(ClassRecord.classFile, bytes);
  type.setWord(ClassRecord.classFileLength, file.bytes.length);
  type.setWord(ClassRecord.constantPool, arena.allocate(file.pool.count * WORD));
  type.setWord(ClassRecord.methods, arena.allocate(file.methods.length * MethodRecord.end));
  for (const method of type.methods) method.initializeRecord();
  if (!loader.isBootstrap) checkFinalMethods(type);
  layOutFields(type);
  inheritTraits(type);
  createMirror(type);
  if (hasOwnArena) arena.holder = type.mirror.address;
  return type;
}

/** Records the class under its name in its defining loader, unless it is hidden. */
export function publish(type: JavaClass, source: string | null): JavaClass {
  const { area, loader } = type;
  if (!type.isHidden) {
    area.constraints.checkLoad(loader, type);
    loader.classes.set(type.name, type);
  }
  type.source = source;
  area.counts.loaded++;
  area.services.classLoaded(type);
  return type;
}

function checkSupertype(
  area: MethodArea,
  loader: ClassLoader,
  file: ClassFile,
  parent: JavaClass,
  asInterface: boolean,
): void {
  const refuse = (problem: string): never => {
    throw javaLang("IncompatibleClassChangeError", `class ${externalName(file.name)} ${problem}`);
  };
  if (asInterface && !parent.isInterface) {
    refuse(`can not implement ${parent.externalName}, because it is not an interface (${describeLocations(parent)})`);
  }
  if (!asInterface && parent.isInterface) refuse(`has interface ${parent.externalName} as super class`);
  if (parent.is(Access.final)) refuse(`cannot inherit from final class ${parent.externalName}`);
  if (loader.isBootstrap) return;

  const permitted = permittedSubclassIndices(parent.file);
  if (!permitted) return;
  const packageName = packageOf(file.name);
  const isPermitted =
    area.modules.moduleOf(loader, packageName) === parent.module &&
    ((file.accessFlags & Access.public) !== 0 || packageName === parent.packageName) &&
    permitted.some((index) => parent.file.pool.className(index) === file.name);
  if (isPermitted) return;
  const verb = (file.accessFlags & Access.interface) !== 0 ? "extend" : "implement";
  refuse(
    asInterface
      ? `cannot ${verb} sealed interface ${parent.externalName}`
      : `cannot inherit from sealed class ${parent.externalName}`,
  );
}

function checkSupertypeAccess(type: JavaClass): void {
  if (isTrustedAccessor(type)) {
    if (type.area.loaderObject(type.loader).class.name === "jdk/internal/reflect/DelegatingClassLoader") return;
    const problem = `loaded by ${type.loader.description} cannot access jdk/internal/reflect superclass`;
    throw javaLang("IllegalAccessError", `class ${type.externalName} ${problem} ${type.superclass!.externalName}`);
  }
  for (const parent of [type.superclass!, ...type.interfaces]) {
    const problem = classAccessProblem(type, parent);
    if (problem === null) continue;
    const role = parent.isInterface ? "superinterface" : "superclass";
    if (problem !== "") throw javaLang("IllegalAccessError", `${role} access check failed: ${problem}`);
    const what = `${!parent.isInterface && parent.is(Access.abstract) ? "abstract " : ""}${role} ${parent.externalName}`;
    throw javaLang(
      "IllegalAccessError",
      `class ${type.externalName} cannot access its ${what} (${describeLocations(type, parent)})`,
    );
  }
}

function checkFinalMethods(type: JavaClass): void {
  for (const method of type.methods) {
    if (method.is(Access.private | Access.static) || method.name === "<init>") continue;
    for (let parent = type.superclass; parent; parent = parent.superclass) {
      const other = parent.declaredMethod(method.signature);
      if (!other?.is(Access.final) || other.is(Access.private | Access.static)) continue;
      if (!other.is(Access.public | Access.protected) && !type.isInSamePackageAs(parent)) continue;
      const message = `class ${type.externalName} overrides final method ${parent.externalName}.${other.signature}`;
      throw javaLang("IncompatibleClassChangeError", message);
    }
  }
}

function inheritTraits(type: JavaClass): void {
  const isCloneable = (parent: JavaClass | null): boolean => parent?.has(ClassTrait.cloneable) ?? false;
  if (type.name === "java/lang/Cloneable" || isCloneable(type.superclass) || type.interfaces.some(isCloneable)) {
    type.addTrait(ClassTrait.cloneable);
  }
  // A finalizer that only returns is as good as none.
  const finalizer = type.methods.find(
    (method) => method.name === "finalize" && method.descriptor === "()V" && !method.isStatic,
  );
  const hasWork = finalizer && finalizer.info.code?.bytecode.length !== 1;
  if (finalizer ? hasWork : type.superclass?.has(ClassTrait.finalizable)) type.addTrait(ClassTrait.finalizable);
}
