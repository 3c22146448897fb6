import { nativesOf } from "../../native-method.js";
import { cosh, expm1, sinh, tanh } from "./math/exponentials.js";
import { acos, asin, atan, atan2 } from "./math/inverse-trigonometry.js";
import { log, log10, log1p } from "./math/logarithms.js";
import { cos, sin, tan } from "./math/trigonometry.js";

export const strictMathNatives = nativesOf("java/lang/StrictMath", {
  "static sin(D)D": (_, x) => sin(x),
  "static cos(D)D": (_, x) => cos(x),
  "static tan(D)D": (_, x) => tan(x),
  "static asin(D)D": (_, x) => asin(x),
  "static acos(D)D": (_, x) => acos(x),
  "static atan(D)D": (_, x) => atan(x),
  "static atan2(DD)D": (_, y, x) => atan2(y, x),
  "static log(D)D": (_, x) => log(x),
  "static log10(D)D": (_, x) => log10(x),
  "static log1p(D)D": (_, x) => log1p(x),
  "static expm1(D)D": (_, x) => expm1(x),
  "static sinh(D)D": (_, x) => sinh(x),
  "static cosh(D)D": (_, x) => cosh(x),
  "static tanh(D)D": (_, x) => tanh(x),
  "static IEEEremainder(DD)D": (_, x, divisor) => remainder(x, Math.abs(divisor)),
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
