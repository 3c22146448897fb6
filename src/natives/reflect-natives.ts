import { methodHandleNativesNatives } from "./java/lang/invoke/method-handle-natives.js";
import { methodHandleNatives } from "./java/lang/invoke/method-handle.js";
import { classMemberNatives } from "./java/lang/class-members.js";
import { classNestingNatives } from "./java/lang/class-nesting.js";
import { classNatives } from "./java/lang/class.js";
import { arrayNatives } from "./java/lang/reflect/array.js";
import { executableNatives } from "./java/lang/reflect/executable.js";
import { fieldNatives } from "./java/lang/reflect/field.js";
import { constantPoolNatives } from "./jdk/internal/reflect/constant-pool.js";
import { constructorAccessorNatives, methodAccessorNatives } from "./jdk/internal/reflect/native-accessors.js";
import { reflectionNatives } from "./jdk/internal/reflect/reflection.js";
import type { NativeClass } from "./native-method.js";

/** Core reflection and `java.lang.invoke`. */
export const reflectNatives: readonly NativeClass[] = [
  classNatives,
  classMemberNatives,
  classNestingNatives,
  arrayNatives,
  executableNatives,
  fieldNatives,
  reflectionNatives,
  methodAccessorNatives,
  constructorAccessorNatives,
  constantPoolNatives,
  methodHandleNatives,
  methodHandleNativesNatives,
];
