import { attributeArray, reflectedField } from "../../../../classes/reflected-members.js";
import { nativesOf } from "../../../native-method.js";

export const fieldNatives = nativesOf("java/lang/reflect/Field", {
  "getTypeAnnotationBytes0()[B"(_, self) {
    const { holder, info } = reflectedField(self);
    return attributeArray(holder, info, "RuntimeVisibleTypeAnnotations");
  },
});
