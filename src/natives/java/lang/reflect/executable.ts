import { attributeArray, reflectedMethod } from "../../../../classes/reflected-members.js";
import { methodParameters } from "../../../../classfile/reflective-attributes.js";
import { Tag } from "../../../../classfile/constant-pool.js";
import { construct } from "../../../../classes/static-calls.js";
import { checkEntry } from "../../../jdk/internal/reflect/constant-pool.js";
import { nativesOf } from "../../../native-method.js";

export const executableNatives = nativesOf("java/lang/reflect/Executable", {
  *"getParameters0()[Ljava/lang/reflect/Parameter;"({ area, objects }, self) {
    const { holder, info } = reflectedMethod(self);
    const entries = methodParameters(holder.file, info);
    if (!entries) return null;
    const type = area.bootClass("java/lang/reflect/Parameter");
    const descriptor = "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V";
    const parameters = [];
    for (const [index, { nameIndex, accessFlags }] of entries.entries()) {
      const name = nameIndex === 0 ? null : checkEntry(holder, nameIndex, Tag.Utf8).utf8(nameIndex);
      parameters.push(yield* construct(type, descriptor, name, accessFlags, self, index));
    }
    return objects.arrayOf(type, parameters);
  },

  "getTypeAnnotationBytes0()[B"(_, self) {
    const { holder, info } = reflectedMethod(self);
    return attributeArray(holder, info, "RuntimeVisibleTypeAnnotations");
  },
});
