import { importedHelper } from "../stubs/helper.js";
import { intrinsicsOf } from "./intrinsic.js";
import { cosh, expm1, sinh, tanh } from "./math/exponentials.js";
import { acos, asin, atan, atan2 } from "./math/inverse-trigonometry.js";
import { log, log10, log1p } from "./math/logarithms.js";
import { cos, sin, tan } from "./math/trigonometry.js";

/** Wasm imports these and calls them with no frame, as none can throw. */
export const STRICT_FUNCTIONS: Readonly<Record<string, (x: number, y: number) => number>> = {
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  atan2,
  log,
  log10,
  log1p,
  expm1,
  sinh,
  cosh,
  tanh,
  IEEEremainder: (x, divisor) => remainder(x, Math.abs(divisor)),
};

export const STRICT_MATH_INTRINSICS = Object.entries(STRICT_FUNCTIONS).flatMap(([name, { length }]) => {
  const parameters = "D".repeat(length);
  const imported = importedHelper(name, `${parameters}>D`, "pure");
  return intrinsicsOf("java/lang/StrictMath", {
    [`static ${name}(${parameters})D`]: (b, ...args) => b.call(imported, ...args),
  });
});

/** IEEE 754's remainder rounds the quotient to the nearest, ties to even. Every step here is exact. */
function remainder(x: number, divisor: number): number {
  if (x < 0) return -remainder(-x, divisor);
  let rest = x % (2 * divisor);
  if (2 * rest > divisor) {
    rest -= divisor;
    if (2 * rest >= divisor) rest -= divisor;
  }
  return rest;
}
