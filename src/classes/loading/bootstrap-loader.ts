import { javaLang } from "../../control/java-error.js";
import { ClassTrait } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import { parseArrayName, withDimensions } from "./array-classes.js";
import { createClass, parseFor, publish, markUnderWay } from "./derivation.js";
import { checkIsInterface } from "./supertype-checks.js";

/** JVMS §5.3.1. The bootstrap loader runs no Java code, so it needs no routine. */
export function findBootClass(area: MethodArea, name: string): JavaClass | null {
  const loader = area.bootLoader;
  const known = loader.classes.get(name);
  if (known) return known;
  if (name.startsWith("[")) return findBootArrayClass(area, name);

  const found = area.services.readBootClass(name);
  if (!found) return null;
  const file = parseFor(area, { loader, bytes: found.bytes }, name);
  const done = markUnderWay(area, loader.deriving, name);
  try {
    const interfaces = file.interfaceNames.map((each) => checkIsInterface(name, requireBootClass(area, each)));
    const superclass = file.superName === null ? null : requireBootClass(area, file.superName);
    const type = createClass(area, loader, file, superclass, interfaces, null);
    if (found.isFromImage) type.addTrait(ClassTrait.fromImage);
    return publish(type, found.source);
  } finally {
    done();
  }
}

function requireBootClass(area: MethodArea, name: string): JavaClass {
  const type = findBootClass(area, name);
  if (!type) throw javaLang("NoClassDefFoundError", name);
  return type;
}

function findBootArrayClass(area: MethodArea, name: string): JavaClass | null {
  const parts = parseArrayName(area, name);
  const element = typeof parts?.element === "string" ? findBootClass(area, parts.element) : parts?.element;
  if (!parts || !element) return null;
  const type = withDimensions(element, parts.dimensions);
  area.bootLoader.classes.set(name, type);
  return type;
}
