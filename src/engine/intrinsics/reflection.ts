import { Access } from "../../classfile/access-flags.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { fixedWord, nonNull } from "../instructions/builder.js";
import { Kinds } from "../kinds.js";
import { deferIf, intrinsicsOf } from "./intrinsic.js";
import { mirrored, mirrorOf } from "./objects.js";

/** The reflection that ordinary code runs in its loops. */
export const REFLECTION_INTRINSICS = [
  ...intrinsicsOf("java/lang/Class", {
    "isAssignableFrom(Ljava/lang/Class;)Z": (b, mirror, other) =>
      b.isSubtype(mirrored(b, nonNull(b, other)), mirrored(b, mirror)),
    "native getModifiers()I"(b, mirror) {
      const kept = b.load({
        kind: Kinds.I,
        region: "anywhere",
        base: mirrored(b, mirror),
        offset: ClassRecord.modifiers,
      });
      deferIf(b, kept.isZero());
      return kept.xor(-1);
    },
    "getSuperclass()Ljava/lang/Class;"(b, mirror) {
      const type = mirrored(b, mirror);
      const superclass = fixedWord(b, type, ClassRecord.superclass);
      const hasNone = fixedWord(b, type, ClassRecord.accessFlags).and(Access.interface).or(superclass.isZero());
      return b.choose(
        hasNone,
        () => b.null(),
        () => mirrorOf(b, superclass),
      );
    },
  }),
  ...intrinsicsOf("jdk/internal/reflect/Reflection", {
    "static native getClassAccessFlags(Ljava/lang/Class;)I": (b, mirror) =>
      fixedWord(b, mirrored(b, nonNull(b, mirror)), ClassRecord.accessFlags),
  }),
];
