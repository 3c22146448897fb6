import { Access } from "../../classfile/access-flags.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { classOf, fixedWord, lengthOf, nonNull } from "../instructions/builder.js";
import { Kinds } from "../kinds.js";
import { newArray } from "../stubs/allocation.js";
import { deferIf, intrinsicsOf } from "./intrinsic.js";
import { mirrored, mirrorOf } from "./objects.js";

/** The reflection that ordinary code runs in its loops, such as `Arrays.copyOf` and `toArray`. */
export const REFLECTION_INTRINSICS = [
  ...intrinsicsOf("java/lang/Class", {
    "isAssignableFrom(Ljava/lang/Class;)Z": (b, mirror, other) =>
      b.isSubtype(mirrored(b, nonNull(b, other)), mirrored(b, mirror)),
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
  ...intrinsicsOf("java/lang/reflect/Array", {
    "static getLength(Ljava/lang/Object;)I"(b, array) {
      deferIf(b, fixedWord(b, classOf(b, nonNull(b, array)), ClassRecord.component).isZero());
      return lengthOf(b, array);
    },
    "static newArray(Ljava/lang/Class;I)Ljava/lang/Object;"(b, mirror, length) {
      const component = mirrored(b, nonNull(b, mirror));
      // The runtime makes an array class on first use.
      const type = b.load({ kind: Kinds.I, region: "anywhere", base: component, offset: ClassRecord.arrayClass });
      deferIf(b, type.isZero());
      const array = b.call(newArray, type, length, fixedWord(b, type, ClassRecord.elementShift));
      deferIf(b, array.isZero());
      return array;
    },
  }),
];
