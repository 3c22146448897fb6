import { Access } from "../../classfile/access-flags.js";
import { externalName } from "../../classfile/descriptors.js";
import { ClassTrait } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import { isExportedTo, type JavaModule } from "../modules.js";
import { identityHash } from "../objects/identity-hash.js";

/** Reflection's generated accessors may touch anything, and are not verified. */
export function isTrustedAccessor(type: JavaClass): boolean {
  return type.has(ClassTrait.trustedAccessor);
}

/** JVMS §5.4.4 for a class. Null if it is accessible, empty if it is not public, otherwise what the modules forbid. */
export function classAccessProblem(from: JavaClass, target: JavaClass): string | null {
  const type = target.elementType;
  if (type.isPrimitive || from.isInSamePackageAs(type) || isTrustedAccessor(from)) return null;
  if (!type.is(Access.public)) return "";
  const reader = from.module;
  const owner = type.module;
  if (reader === owner) return null;

  const reads =
    reader.name === null ||
    owner === from.area.modules.javaBase ||
    reader.reads.includes(owner.id) ||
    (owner.name === null && reader.readsAllUnnamed);
  const named = type.loader.packages.get(type.packageName);
  if (reads && (!named || isExportedTo(named, reader))) return null;
  const [readerName, ownerName] = [describeModule(from, reader), describeModule(type, owner)];
  const reason = reads
    ? `${ownerName} does not export ${externalName(type.packageName)} to ${readerName}`
    : `${readerName} does not read ${ownerName}`;
  return `class ${from.externalName} (in ${readerName}) cannot access class ${type.externalName} (in ${ownerName}) because ${reason}`;
}

function describeModule({ area }: JavaClass, module: JavaModule): string {
  if (module.name !== null) return `module ${module.name}`;
  return `unnamed module @0x${identityHash(area.memory, area.memory.word(module.slot)).toString(16)}`;
}

/** JVMS §5.4.4 for a member that `referenced` inherits or declares. Access between nestmates is left to the caller. */
export function isMemberAccessible(from: JavaClass, referenced: JavaClass, holder: JavaClass, flags: number): boolean {
  if ((flags & Access.public) !== 0 || from === holder || isTrustedAccessor(from)) return true;
  if ((flags & Access.private) !== 0) return false;
  if (from.isInSamePackageAs(holder)) return true;
  if ((flags & Access.protected) === 0 || from.isInterface || !from.isSubclassOf(holder)) return false;
  return (flags & Access.static) !== 0 || referenced.isSubclassOf(from) || from.isSubclassOf(referenced);
}

/** As HotSpot's messages place classes: `A and B are in unnamed module of loader 'app'`. */
export function describeLocations(type: JavaClass, other?: JavaClass): string {
  if (!other) return `${type.externalName} is in ${placeOf(type)}`;
  if (type.module === other.module) return `${type.externalName} and ${other.externalName} are in ${placeOf(type)}`;
  return `${describeLocations(type)}; ${describeLocations(other)}`;
}

/** For errors that come of how loaders delegate: places each class, and names the parents of users' loaders. */
export function describeDelegation(...types: readonly JavaClass[]): string {
  const parentOf = ({ area, loader }: JavaClass): string =>
    loader.isPermanent
      ? ""
      : `, parent loader ${area.loaderOf(area.loaderObject(loader).getObject("parent")).description}`;
  return types.map((type) => describeLocations(type) + parentOf(type)).join("; ");
}

function placeOf({ module, loader }: JavaClass): string {
  const isJdks = loader.isPermanent && /^jrt:\/(java|jdk)\./.test(module.location ?? "");
  const version = module.version === null || isJdks ? "" : `@${module.version}`;
  return `${module.name === null ? "unnamed module" : `module ${module.name}${version}`} of loader ${loader.description}`;
}
