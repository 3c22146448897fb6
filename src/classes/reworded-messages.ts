/** The messages that HotSpot has reworded. Each is given as by the HotSpot that comes with the running library. */
import { externalName, typeName } from "../classfile/descriptors.js";
import { Version } from "../classfile/version.js";
import type { JavaClass } from "./java-class.js";

function isSince({ area }: JavaClass, version: number): boolean {
  return area.services.maxMajorVersion >= version;
}

export function noSuchFieldMessage(type: JavaClass, name: string, descriptor: string): string {
  if (!isSince(type, Version.java21)) return name;
  return `Class ${type.externalName} does not have member field '${typeName(descriptor)} ${name}'`;
}

/** The rule of JVMS §5.3.5 by which a sealed class refuses a subclass. */
export type SealingRule = "module" | "package" | "listed";

export function notPermittedMessage(type: JavaClass, sealed: JavaClass, rule: SealingRule): string {
  const [name, sealedName] = [type.externalName, sealed.externalName];
  if (!isSince(type, Version.java25)) {
    const verb = !sealed.isInterface ? "inherit from" : type.isInterface ? "extend" : "implement";
    return `class ${name} cannot ${verb} sealed ${sealed.isInterface ? "interface" : "class"} ${sealedName}`;
  }
  if (rule === "listed")
    return `Failed listed permitted subclass check: class ${name} is not a permitted subclass of ${sealedName}`;
  const placeOf = ({ module, packageName, loader }: JavaClass): string =>
    rule === "module"
      ? `module '${module.name ?? "unnamed module"}' with loader ${loader.description}`
      : `package '${externalName(packageName) || "unnamed"}' with classloader ${loader.description}`;
  const subclass = `${rule === "package" ? "non-public " : ""}subclass ${name}`;
  return `Failed same ${rule} check: ${subclass} is in ${placeOf(type)}, and sealed class ${sealedName} is in ${placeOf(sealed)}`;
}

/** Before Java 25, a call through an interface reports a conflict between default methods as if there were none. */
export function explainsInterfaceCalls(receiver: JavaClass): boolean {
  return isSince(receiver, Version.java25);
}
