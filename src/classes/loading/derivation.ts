import type { ClassFile } from "../../classfile/class-file.js";
import { checkClassFile } from "../../classfile/format-check.js";
import { parseClassFile } from "../../classfile/parser.js";
import { PREVIEW_MINOR_VERSION } from "../../classfile/version.js";
import { javaLang } from "../../control/java-error.js";
import { ClassRecord, ClassTrait } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { ClassLoader } from "../class-loader.js";
import { heightBelow, type JavaClass } from "../java-class.js";
import { layOutFields } from "../linking/preparation.js";
import { createMemberTable } from "../members.js";
import type { MethodArea } from "../method-area.js";
import { createMirror } from "../objects/mirrors.js";
import { createClassRecord } from "./class-records.js";
import type { ClassDefinition } from "./loading.js";
import { createMethodRecords } from "./method-records.js";
import { checkFinalMethods, checkSupertypes } from "./supertype-checks.js";

/** Deeper hierarchies than this end in `StackOverflowError`, as they do on HotSpot. */
const MAX_HIERARCHY_HEIGHT = 1500;

/** Hidden classes' suffixes look like HotSpot's, which are addresses. */
const HIDDEN_BASE = 0x800000000;
const HIDDEN_STEP = 0x400;

const MAGIC_ACCESSOR = "jdk/internal/reflect/MagicAccessorImpl";

export interface HiddenClassOptions {
  /** Whether it lives as long as its loader. Otherwise it has an arena of its own. */
  readonly isStrong: boolean;
}

/** JVMS §5.3.5, step 2. The library's classes, and all of the bootstrap loader's, are trusted to be well formed. */
export function parseFor(
  area: MethodArea,
  { loader, bytes, digest, isFromImage }: Pick<ClassDefinition, "loader" | "bytes" | "digest" | "isFromImage">,
  name: string | null,
): ClassFile {
  if (!(loader.isBootstrap || isFromImage) || area.services.verify === "all")
    return checkUnlessKnown(area, name, bytes, digest);
  const file = parseClassFile(bytes, { name: name ?? undefined });
  if (name !== null && file.name !== name) throw javaLang("NoClassDefFoundError", `${name} (wrong name: ${file.name})`);
  return file;
}

/** Of all that the format check asks, only the name and the version depend on more than the bytes. */
function checkUnlessKnown(
  { services, passedChecks }: MethodArea,
  name: string | null,
  bytes: Uint8Array,
  digest?: string,
): ClassFile {
  const { maxMajorVersion, previewEnabled, cache } = services;
  const options = { name, maxMajorVersion, previewEnabled };
  passedChecks?.expect(bytes);
  if (!cache || !passedChecks?.isOpen) return checkClassFile(bytes, options);
  digest ??= cache.digest(bytes);
  const known = passedChecks.find(digest) && parseClassFile(bytes);
  const file =
    known && known.minorVersion !== PREVIEW_MINOR_VERSION && known.name === (name ?? known.name)
      ? known
      : checkClassFile(bytes, options);
  if (!known) passedChecks.add(digest, file, []);
  file.digest = digest;
  return file;
}

/** A hidden class gets a name that no class file can spell.  */
export function withHiddenName(area: MethodArea, file: ClassFile, prefix: string | null): ClassFile {
  const name = `${prefix ?? file.name}+0x${(HIDDEN_BASE + ++area.counts.hidden * HIDDEN_STEP).toString(16).padStart(16, "0")}`;
  file.rename(name);
  return file;
}

/** JVMS §5.3.5, step 3: marks a name as under way in this thread, until the result is called. Meeting it again is a cycle. */
export function markUnderWay(area: MethodArea, underWay: Map<string, number[]>, name: string): () => void {
  const thread = area.services.currentThreadId();
  const threads = underWay.get(name) ?? [];
  if (threads.includes(thread)) throw javaLang("ClassCircularityError", name);
  underWay.set(name, threads);
  threads.push(thread);
  return () => {
    threads.splice(threads.indexOf(thread), 1);
    if (threads.length === 0) underWay.delete(name);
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
  if (heightBelow(superclass, interfaces) > MAX_HIERARCHY_HEIGHT) throw javaLang("StackOverflowError");
  const hasOwnArena = hidden !== null && !hidden.isStrong;
  if (hasOwnArena || !loader.arena.isPermanent) area.collectIfGrown();
  // Loading the library's classes must not collect, as the VM does it at any time.
  const limit = loader.isBootstrap ? null : area.metaspaceLimit;
  limit?.makeRoom(file.bytes.length);
  const arena = hasOwnArena ? area.createArena(false, loader.arena) : loader.arena;
  // Until the mirror holds the arena, the loader does: making the mirror may collect.
  if (hasOwnArena) arena.holder = loader.arena.holder || area.bootClass("java/lang/Object").mirror.address;
  const { name, accessFlags } = file;
  const isAccessor = superclass?.has(ClassTrait.trustedAccessor) || (loader.isBootstrap && name === MAGIC_ACCESSOR);
  const traits = (hidden ? ClassTrait.hidden : 0) | (isAccessor ? ClassTrait.trustedAccessor : 0);
  const type = createClassRecord(area, { name, loader, arena, accessFlags, traits, file, superclass, interfaces });
  if (!loader.isBootstrap) checkSupertypes(type);

  const bytes = arena.allocate(file.bytes.length);
  area.memory.u8.set(file.bytes, bytes);
  // The copy of a class that is never unloaded can be the only one.
  if (arena.isPermanent) file.pool.bytes = area.memory.bytes(bytes, file.bytes.length);
  type.setWord(ClassRecord.classFile, bytes);
  type.setWord(ClassRecord.classFileLength, file.bytes.length);
  type.setWord(ClassRecord.constantPool, arena.allocate(file.pool.count * WORD));
  createMemberTable(type);
  createMethodRecords(type);
  if (!loader.isBootstrap) checkFinalMethods(type);
  layOutFields(type);
  inheritTraits(type);
  area.register(type);
  limit?.charge(type);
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
  area.events.classReached?.(type, "loaded");
  area.services.classLoaded(type);
  return type;
}

function inheritTraits(type: JavaClass): void {
  const inherited = ClassTrait.cloneable | ClassTrait.defaultMethods;
  for (const parent of [type.superclass, ...type.interfaces])
    if (parent) type.addTrait(parent.word(ClassRecord.traits) & inherited);
  if (type.name === "java/lang/Cloneable") type.addTrait(ClassTrait.cloneable);
  if (type.declaresDefaultMethods) type.addTrait(ClassTrait.defaultMethods);
  // A finalizer that only returns is as good as none.
  const declared = type.declaredMethod("finalize", "()V");
  const finalizer = declared?.isStatic ? undefined : declared;
  const hasWork = finalizer && finalizer.info.code?.bytecode.length !== 1;
  if (finalizer ? hasWork : type.superclass?.has(ClassTrait.finalizable)) type.addTrait(ClassTrait.finalizable);
}
