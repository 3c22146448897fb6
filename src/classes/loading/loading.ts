import type { ClassFile } from "../../classfile/class-file.js";
import { classNameOf, externalName, isReferenceType } from "../../classfile/descriptors.js";
import { checkClassFile } from "../../classfile/format-check.js";
import { JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { ClassRecord, ClassTrait } from "../../memory/metadata-layout.js";
import { callVirtual } from "../calls.js";
import type { ClassLoader } from "../class-loader.js";
import { JavaClass, packageOf } from "../java-class.js";
import { describeDelegation } from "../linking/access-control.js";
import type { MethodArea } from "../method-area.js";
import { classOfException, isJavaException } from "../objects/exceptions.js";
import { type Handle, Thrown } from "../objects/handle.js";
import { parseArrayName, primitiveTypeOf, withDimensions } from "./array-classes.js";
import { findBootClass } from "./bootstrap-loader.js";
import { createClass, type HiddenClassOptions, markUnderWay, parseFor, publish, withHiddenName } from "./derivation.js";
import { foresee, isTaken } from "./direct-loading.js";
import { checkIsInterface } from "./supertype-checks.js";

/** JVMS §5.3. Returns null if there is no such class; a user's loader says so with its own `ClassNotFoundException` instead. */
export function* findClass(area: MethodArea, loader: ClassLoader, name: string): Routine<JavaClass | null> {
  const known = loader.classes.get(name);
  if (known) return known;
  if (loader.isBootstrap && !area.events.classFileRead) return findBootClass(area, name);
  if (name.startsWith("[")) {
    const parts = parseArrayName(area, name);
    const element = typeof parts?.element === "string" ? yield* findClass(area, loader, parts.element) : parts?.element;
    return parts && element ? withDimensions(element, parts.dimensions) : null;
  }
  if (loader.isBootstrap) return yield* findTransformedBootClass(area, name);
  const direct = loader.isPermanent ? yield* loadDirectly(area, loader, name) : null;
  if (direct) return direct.loader === loader ? direct : recordInitiation(loader, direct);
  const object = area.loaderObject(loader);
  if (!object.getObject("parallelLockMap").isNull) return yield* askLoader(loader, object, name);
  const done = markUnderWay(area, loader.asked, name);
  try {
    return yield* area.services.synchronizedOn(object, askLoader(loader, object, name));
  } finally {
    done();
  }
}

/** Transformers are Java code, so while there are any, the bootstrap loader too needs a routine. */
function* findTransformedBootClass(area: MethodArea, name: string): Routine<JavaClass | null> {
  const loader = area.bootLoader;
  const found = area.services.readBootClass(name);
  if (!found) return null;
  const definition = yield* transformed(area, { ...found, loader, name });
  const { maxMajorVersion, previewEnabled } = area.services;
  if (definition.bytes !== found.bytes) checkClassFile(definition.bytes, { name, maxMajorVersion, previewEnabled });
  // A transformer or another thread may have loaded it meanwhile.
  if (loader.classes.has(name)) return loader.classes.get(name)!;
  const file = parseFor(area, definition, name);
  const supertypes = yield* loadSupertypes(area, definition, file);
  return loader.classes.get(name) ?? (yield* derive(area, definition, file, supertypes));
}

function* transformed(area: MethodArea, definition: ClassDefinition): Routine<ClassDefinition> {
  const draft = { ...definition };
  yield* area.events.classFileRead!(draft);
  return draft.bytes === definition.bytes ? definition : { ...draft, isFromImage: false };
}

/** Does a built-in loader's work for it. Null if it must be asked after all. */
function* loadDirectly(area: MethodArea, asked: ClassLoader, name: string): Routine<JavaClass | null> {
  try {
    const found = foresee(area, asked, name);
    if (!found || found instanceof JavaClass) return found;
    const file = parseFor(area, found, name);
    const supertypes = yield* loadSupertypes(area, found, file);
    return isTaken(found.loader, name) ? null : yield* derive(area, found, file, supertypes);
  } catch (error) {
    const linkageError = area.bootClass("java/lang/LinkageError");
    if (isJavaException(error) && classOfException(area, error).isSubclassOf(linkageError)) return null;
    throw error;
  }
}

/** JVMS §5.3.2. */
function* askLoader(loader: ClassLoader, object: Handle, name: string): Routine<JavaClass | null> {
  const known = loader.classes.get(name);
  if (known) return known;
  const { area } = object;
  const wasDefined = area.builtInLoaders.some((each) => each.classes.has(name));
  area.events.loaderAsked?.(loader, name);
  const mirror = yield* callVirtual(object, "loadClass(Ljava/lang/String;)Ljava/lang/Class;", externalName(name));
  if (mirror.isNull || mirror.mirroredClass.name !== name || mirror.mirroredClass.isPrimitive) return null;
  const type = mirror.mirroredClass;
  if (loader.isPermanent && !wasDefined && !type.loader.isBootstrap) type.loader.precedents.set(type.packageName, type);
  return recordInitiation(loader, type);
}

function recordInitiation(loader: ClassLoader, type: JavaClass): JavaClass {
  const { name } = type;
  const recorded = loader.classes.get(name);
  if (recorded && recorded !== type) throw duplicateDefinition(loader, recorded);
  type.area.constraints.checkLoad(loader, type);
  loader.classes.set(name, type);
  type.area.events.loaderAnswered?.(loader, type);
  if (!type.loader.isPermanent && type.loader !== loader && !loader.dependencies.has(type.loader)) {
    loader.dependencies.add(type.loader);
    loader.arena.allocateRoot(type.loader.arena.holder);
  }
  return type;
}

/** Loads a class that the VM itself needs, so that its absence is a `NoClassDefFoundError`. */
export function* loadClass(area: MethodArea, loader: ClassLoader, name: string): Routine<JavaClass> {
  let cause = null;
  try {
    const type = yield* findClass(area, loader, name);
    if (type) return type;
  } catch (error) {
    if (!(error instanceof Thrown && error.throwable.isInstanceOf(area.bootClass("java/lang/ClassNotFoundException"))))
      throw error;
    cause = error.throwable;
  }
  throw new JavaError("java/lang/NoClassDefFoundError", name, cause);
}

/** Loads the type that a field descriptor, or `V`, names in the class `from`. */
export function* loadType(from: JavaClass, descriptor: string): Routine<JavaClass> {
  if (!isReferenceType(descriptor)) return primitiveTypeOf(from.area, descriptor)!;
  return yield* loadClass(from.area, from.loader, classNameOf(descriptor));
}

export interface ClassDefinition {
  readonly loader: ClassLoader;
  /** The name that the class must have, if the caller knows it. A hidden class gets this name whatever its bytes say. */
  readonly name: string | null;
  /** Not a view of the heap. */
  readonly bytes: Uint8Array;
  /** The cache's digest of the bytes, if it is known. */
  readonly digest?: string;
  readonly source: string | null;
  readonly protectionDomain?: Handle;
  /** The VM has read the bytes from the library's image, and so trusts them. */
  readonly isFromImage?: boolean;
  /** `nestHost` is the host whose nest it joins. */
  readonly hidden?: HiddenClassOptions & { readonly nestHost: JavaClass | null };
}

/** JVMS §5.3.5: what `ClassLoader.defineClass` and `Lookup.defineHiddenClass` ask for. */
export function* defineClass(area: MethodArea, definition: ClassDefinition): Routine<JavaClass> {
  const { name, hidden } = definition;
  if (area.events.classFileRead && !hidden) definition = yield* transformed(area, definition);
  const file = hidden ? withHiddenName(area, parseFor(area, definition, null), name) : parseFor(area, definition, name);
  return yield* derive(area, definition, file, yield* loadSupertypes(area, definition, file));
}

/** The direct superinterfaces, then the superclass. */
function* loadSupertypes(
  area: MethodArea,
  { loader, hidden, protectionDomain }: ClassDefinition,
  file: ClassFile,
): Routine<JavaClass[]> {
  if (!loader.isPrivileged && file.name.startsWith("java/")) {
    const problem = `tried to load prohibited package name: ${externalName(packageOf(file.name))}`;
    throw javaLang("SecurityException", `Class loader (instance of): ${loader.description} ${problem}`);
  }
  if (file.superName === null) throw duplicateDefinition(loader, area.bootClass("java/lang/Object"));

  const supertypes = [];
  const done = hidden ? null : markUnderWay(area, loader.deriving, file.name);
  try {
    for (const each of file.interfaceNames)
      supertypes.push(checkIsInterface(file.name, loader.classes.get(each) ?? (yield* loadClass(area, loader, each))));
    supertypes.push(loader.classes.get(file.superName) ?? (yield* loadClass(area, loader, file.superName)));
  } finally {
    done?.();
  }
  if (area.packageAccess.isCheckedFor(loader))
    for (const each of supertypes) yield* area.packageAccess.check(loader, each, protectionDomain);
  return supertypes;
}

/** No other thread runs until the class is recorded. */
function* derive(
  area: MethodArea,
  definition: ClassDefinition,
  file: ClassFile,
  supertypes: JavaClass[],
): Routine<JavaClass> {
  const { loader, hidden } = definition;
  const previous = hidden ? undefined : loader.classes.get(file.name);
  if (previous) throw duplicateDefinition(loader, previous);
  const type = createClass(area, loader, file, supertypes.at(-1)!, supertypes.slice(0, -1), hidden ?? null);
  if (definition.isFromImage) type.addTrait(ClassTrait.fromImage);
  const { mirror } = type;
  mirror.setObject("protectionDomain", definition.protectionDomain ?? null);
  if (hidden) type.setWord(ClassRecord.nestHost, (hidden.nestHost ?? type).address);
  if (hidden?.nestHost) type.arena.allocateRoot(hidden.nestHost.mirror.address);
  publish(type, definition.source);
  if (!hidden && !loader.isBootstrap && !addToBuiltIn(type)) {
    const addClass = area.bootClass("java/lang/ClassLoader").method("addClass(Ljava/lang/Class;)V");
    yield { kind: "call", method: addClass.address, args: [area.loaderObject(loader), mirror] };
  }
  return type;
}

/**
 * What `ClassLoader.addClass` does while its list has room. The list only keeps classes alive, as a built-in loader's are
 * anyway, so it needs no lock.
 */
function addToBuiltIn({ area, loader, mirror }: JavaClass): boolean {
  if (!loader.isPermanent) return false;
  const list = area.loaderObject(loader).getObject("classes");
  const elements = list.getObject("elementData");
  const size = list.getInt("size");
  if (size === elements.length) return false;
  elements.setElement(size, mirror);
  list.setInt("size", size + 1);
  return true;
}

function duplicateDefinition(loader: ClassLoader, previous: JavaClass): JavaError {
  const problem = `attempted duplicate ${previous.kindName} definition for ${previous.externalName}.`;
  return javaLang("LinkageError", `loader ${loader.description} ${problem} (${describeDelegation(previous)})`);
}
