/** Each primitive type's wrapper class. As in the other tables here, a type is named by its descriptor. */
export const WRAPPERS: Readonly<Record<string, string>> = {
  Z: "java/lang/Boolean",
  B: "java/lang/Byte",
  C: "java/lang/Character",
  S: "java/lang/Short",
  I: "java/lang/Integer",
  J: "java/lang/Long",
  F: "java/lang/Float",
  D: "java/lang/Double",
};

export const WRAPPED_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries(WRAPPERS).map(([type, wrapper]) => [wrapper, type]),
);

/** What `ClassRecord.primitive` holds. */
export const PRIMITIVE_NUMBERS: Readonly<Record<string, number>> = { Z: 1, B: 2, C: 3, S: 4, I: 5, J: 6, F: 7, D: 8 };

/** The types that each one widens to (JLS §5.1.2). */
export const WIDER_TYPES: Readonly<Record<string, string>> = {
  Z: "",
  B: "SIJFD",
  S: "IJFD",
  C: "IJFD",
  I: "JFD",
  J: "FD",
  F: "D",
  D: "",
};
