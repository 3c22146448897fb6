import type { Method } from "../../classes/method.js";
import type { Helper } from "../instructions/builder.js";
import { ARRAY_COPY_INTRINSICS, arrayCopy } from "./array-copy.js";
import type { Intrinsic } from "./intrinsic.js";
import { NUMBER_INTRINSICS } from "./numbers.js";
import { identityHash, OBJECT_INTRINSICS } from "./objects.js";
import { REFLECTION_INTRINSICS } from "./reflection.js";
import { UNSAFE_INTRINSICS } from "./unsafe.js";

/** In the order of their entries in the function table. */
export const INTRINSICS: readonly Intrinsic[] = [
  ...OBJECT_INTRINSICS,
  ...REFLECTION_INTRINSICS,
  ...NUMBER_INTRINSICS,
  ...UNSAFE_INTRINSICS,
  ...ARRAY_COPY_INTRINSICS,
];

export const INTRINSIC_HELPERS: readonly Helper[] = [identityHash, arrayCopy];

const INDICES = new Map(INTRINSICS.map(({ name }, index) => [name, index]));
const CLASSES = new Set(INTRINSICS.map(({ name }) => name.slice(0, name.indexOf("."))));

/** The method's place in `INTRINSICS`, or -1. */
export function intrinsicIndexOf(method: Method): number {
  const { holder } = method;
  return (
    (holder.loader.isBootstrap && CLASSES.has(holder.name)
      ? INDICES.get(`${holder.name}.${method.signature}`)
      : undefined) ?? -1
  );
}
