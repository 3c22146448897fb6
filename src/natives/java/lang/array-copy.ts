import type { JavaClass } from "../../../classes/java-class.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { type JavaError, javaLang } from "../../../control/java-error.js";

/** `System.arraycopy`. Its intrinsic makes every copy that succeeds, unless a debugger is watching the method. */
export function arrayCopy(
  source: Handle,
  sourceStart: number,
  target: Handle,
  targetStart: number,
  count: number,
): void {
  const [from, to] = [source.class, target.class];
  if (!from.component) throw storeError(`source type ${from.externalName} is not an array`);
  if (!to.component) throw storeError(`destination type ${to.externalName} is not an array`);
  if (from !== to && !(from.isReferenceArray && to.isReferenceArray)) {
    throw storeError(`type mismatch: can not copy ${elementName(from)}[] into ${elementName(to)}[]`);
  }

  const describe = (array: Handle): string => `${elementName(array.class)}[${array.length}]`;
  if (sourceStart < 0) throw indexError(`source index ${sourceStart} out of bounds for ${describe(source)}`);
  if (targetStart < 0) throw indexError(`destination index ${targetStart} out of bounds for ${describe(target)}`);
  if (count < 0) throw indexError(`length ${count} is negative`);
  if (sourceStart + count > source.length)
    throw indexError(`last source index ${sourceStart + count} out of bounds for ${describe(source)}`);
  if (targetStart + count > target.length)
    throw indexError(`last destination index ${targetStart + count} out of bounds for ${describe(target)}`);

  if (!from.isReferenceArray) return target.bytes(targetStart, count).set(source.bytes(sourceStart, count));
  // The elements before the one that does not fit are copied.
  const elements = Array.from({ length: count }, (_, index) => source.getElement(sourceStart + index));
  const misfit = elements.findIndex((element) => !element.isNull && !element.isInstanceOf(to.component!));
  elements
    .slice(0, misfit < 0 ? count : misfit)
    .forEach((element, index) => target.setElement(targetStart + index, element));
  if (misfit < 0) return;
  const [fromName, toName] = [from.component.externalName, to.component.externalName];
  if (!to.component.isSubtypeOf(from.component))
    throw storeError(`type mismatch: can not copy ${fromName}[] into ${toName}[]`);
  throw storeError(
    `element type mismatch: can not cast one of the elements of ${fromName}[] to the type of the destination array, ${toName}`,
  );
}

function elementName(arrayClass: JavaClass): string {
  return arrayClass.isReferenceArray ? "object array" : arrayClass.component!.name;
}

function storeError(message: string): JavaError {
  return javaLang("ArrayStoreException", `arraycopy: ${message}`);
}

function indexError(message: string): JavaError {
  return javaLang("ArrayIndexOutOfBoundsException", `arraycopy: ${message}`);
}
