/** JVMS §5.3.5, steps 3 and 4: what a class may inherit from. The order of the checks is HotSpot's. */
import { Access } from "../../classfile/access-flags.js";
import { permittedSubclassIndices } from "../../classfile/attributes.js";
import { externalName } from "../../classfile/descriptors.js";
import { type JavaError, javaLang } from "../../control/java-error.js";
import { ClassRecord, MemberRecord, MethodRecord } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import { classAccessProblem, describeLocations } from "../linking/access-control.js";
import { canOverride } from "../linking/vtable.js";
import { findMember, isVirtualRecord } from "../members.js";
import { notPermittedMessage, type SealingRule } from "../reworded-messages.js";

function incompatible(name: string, problem: string): JavaError {
  return javaLang("IncompatibleClassChangeError", `class ${externalName(name)} ${problem}`);
}

/** Applies to each superinterface as soon as it is loaded. */
export function checkIsInterface(name: string, parent: JavaClass): JavaClass {
  if (parent.isInterface) return parent;
  const reason = `because it is not an interface (${describeLocations(parent)})`;
  throw incompatible(name, `can not implement ${parent.externalName}, ${reason}`);
}

export function checkSupertypes(type: JavaClass): void {
  const superclass = type.superclass!;
  if (superclass.isInterface) throw incompatible(type.name, `has interface ${superclass.externalName} as super class`);
  if (superclass.is(Access.final))
    throw incompatible(type.name, `cannot inherit from final class ${superclass.externalName}`);
  checkIsPermitted(type, superclass);
  if (superclass.packageName === "jdk/internal/reflect") checkIsAccessor(type);
  checkAccess(type, superclass);
  for (const parent of [...type.interfaces].reverse()) {
    checkIsPermitted(type, parent);
    checkAccess(type, parent);
  }
}

function checkIsPermitted(type: JavaClass, parent: JavaClass): void {
  const permitted = permittedSubclassIndices(parent.file);
  if (!permitted) return;
  const refuse = (rule: SealingRule) =>
    javaLang("IncompatibleClassChangeError", notPermittedMessage(type, parent, rule));
  if (type.module !== parent.module) throw refuse("module");
  if (!type.is(Access.public) && !type.isInSamePackageAs(parent)) throw refuse("package");
  if (!permitted.some((index) => parent.file.pool.className(index) === type.name)) throw refuse("listed");
}

/** Reflection's classes pass on the right to touch anything, so only reflection's own loaders may subclass them. */
function checkIsAccessor({ area, loader, externalName: name, superclass }: JavaClass): void {
  const accessorLoader = "jdk/internal/reflect/DelegatingClassLoader";
  if (area.loaderObject(loader).class === area.bootLoader.classes.get(accessorLoader)) return;
  // Java 25 has neither that right nor such loaders.
  if (!area.services.readBootClass(accessorLoader)) return;
  const problem = `cannot access jdk/internal/reflect superclass ${superclass!.externalName}`;
  throw javaLang("IllegalAccessError", `class ${name} loaded by ${loader.description} ${problem}`);
}

function checkAccess(type: JavaClass, parent: JavaClass): void {
  const problem = classAccessProblem(type, parent);
  if (problem === null) return;
  const role = parent.isInterface ? "superinterface" : parent.kindName.replace("class", "superclass");
  throw javaLang(
    "IllegalAccessError",
    problem === ""
      ? `class ${type.externalName} cannot access its ${role} ${parent.externalName} (${describeLocations(type, parent)})`
      : `${parent.isInterface ? "superinterface" : "superclass access"} check failed: ${problem}`,
  );
}

export function checkFinalMethods(type: JavaClass): void {
  const { area } = type;
  const { memory } = area;
  const first = type.word(ClassRecord.methods);
  const end = first + type.word(ClassRecord.methodCount) * MethodRecord.end;
  for (let method = first; method < end; method += MethodRecord.end) {
    for (let parent = isVirtualRecord(memory, method) ? type.superclass : null; parent; parent = parent.superclass) {
      const other = findMember(memory, parent.address, method);
      if (other === 0 || !(memory.int(other + MemberRecord.accessFlags) & Access.final)) continue;
      if (isVirtualRecord(memory, other) && canOverride(type, other))
        throw incompatible(
          type.name,
          `overrides final method ${parent.externalName}.${area.methodAt(other).signature}`,
        );
    }
  }
}
