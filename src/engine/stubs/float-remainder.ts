import { constant } from "../../wasm/expression.js";
import { ValueType } from "../../wasm/operators.js";
import { Imports } from "../linkage.js";
import { helper } from "./helper.js";

/** Below this, a quotient's product with either half of the divisor is exact, and so are both subtractions. */
const MAX_QUOTIENT = 2 ** 25;
const HIGH_HALF = -1n << 27n;

/** JVMS §6.5 drem, which Wasm lacks. JavaScript's `%` is the same, but slow. */
export const floatRemainder = helper("floatRemainder", "DD>D", "pure", (f, dividend, divisor) => {
  const [x, y] = [f.let(dividend.unary("abs")), f.let(divisor.unary("abs"))];
  f.returnIf(x.lt(y), dividend);
  const quotient = f.let(x.binary("div_s", y).unary("floor"));
  f.returnIf(quotient.lt(MAX_QUOTIENT).isZero(), f.call(Imports.remainder, dividend, divisor));
  const high = f.let(
    y.apply("i64.reinterpret_f64").and(constant(ValueType.i64, HIGH_HALF)).apply("f64.reinterpret_i64"),
  );
  const rest = f.let(x.sub(quotient.mul(high)).sub(quotient.mul(y.sub(high))));
  // The division may have rounded up to a whole number.
  f.return(rest.lt(0).select(rest.add(y), rest).binary("copysign", dividend));
});
