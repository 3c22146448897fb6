// Bilinear and bicubic interpolation, as Wasm that has a pixel's four channels in the lanes of a vector.
import { loadVector, shuffle, vectorOf } from "../../../../engine/intrinsics/simd.js";
import { VECTOR } from "../../../../memory/address-map.js";
import { int, load } from "../../../../wasm/expression.js";
import type { FunctionBuilder } from "../../../../wasm/function-builder.js";
import { ModuleBuilder } from "../../../../wasm/module-builder.js";
import { ValueType } from "../../../../wasm/operators.js";
import type { Value } from "../../../../wasm/value.js";

/** What the code reads besides its arguments. */
export const Settings = {
  /** Two swizzles, for the first two of four pixels and for the others. They widen the channels to 16 bits, and pair them up. */
  swizzles: 0,
  /** ORed into the result of each: the alpha that the pixels lack. */
  impliedAlpha: 32,
  /** For each 256th of a pixel, the 16-bit weights of four taps. */
  cubicWeights: 48,
  end: 48 + 256 * 8,
} as const;

/** Writes `count` premultiplied samples along a line. A position counts from the centre of the first pixel. */
type Interpolate = (
  output: number,
  count: number,
  firstPixel: number,
  pixelBytes: number,
  stride: number,
  lastColumn: number,
  lastRow: number,
  settings: number,
  needsPremultiplying: number,
  /** 255, or 0 for the nearest neighbour. */
  fractionMask: number,
  x: number,
  y: number,
  dx: number,
  dy: number,
) => void;

const splat = (word: Value) => word.apply("i32x4.splat");
const shorts = (...lanes: number[]) => vectorOf(Int16Array.from({ length: 8 }, (_, i) => lanes[i % lanes.length]));

/** Of two pixels whose channels are paired. */
function premultiplied(f: FunctionBuilder, pairs: Value): Value {
  const alphas = shuffle(pairs, pairs, (byte) => 12 + (byte & 3));
  const opaque = pairs.apply("v128.or", shorts(0, 0, 0, 0, 0, 0, 255, 255));
  const product = f.let(opaque.apply("i16x8.mul", alphas).apply("i16x8.add", shorts(128)));
  return product.apply("i16x8.add", product.apply("i16x8.shr_u", int(8))).apply("i16x8.shr_u", int(8));
}

function define(module: ModuleBuilder, name: string, taps: 2 | 4): void {
  const { i32, f64, none } = ValueType;
  const f = module.define({ name, parameters: [...Array<ValueType>(10).fill(i32), f64, f64, f64, f64], result: none });
  const [
    output,
    count,
    firstPixel,
    pixelBytes,
    stride,
    lastColumn,
    lastRow,
    settings,
    needsPremultiplying,
    fractionMask,
    x,
    y,
    dx,
    dy,
  ] = f.parameters;

  /** The offsets of the taps along an axis, where the edge repeats, and their weights in pairs. */
  const axis = (position: Value, last: Value, step: Value) => {
    const floor = f.let(position.unary("floor"));
    const whole = f.let(floor.apply("i32.trunc_sat_f64_s"));
    const fraction = f.let(position.sub(floor).mul(256).apply("i32.trunc_sat_f64_s").and(fractionMask));
    const offsets = Array.from({ length: taps }, (_, tap) => {
      const index = f.let(whole.add(tap + 1 - taps / 2));
      return f.let(index.lt(0).select(0, index.gt(last).select(last, index)).mul(step));
    });
    const weights =
      taps === 2
        ? [f.let(int(256).sub(fraction).or(fraction.shl(16)))]
        : [0, 4].map((at) => f.let(load(settings.add(fraction.shl(3)), Settings.cubicWeights + at)));
    return { offsets, weights };
  };

  const swizzles = [0, VECTOR].map((at) => f.let(loadVector(settings, Settings.swizzles + at)));
  const impliedAlpha = f.let(loadVector(settings, Settings.impliedAlpha));
  const pairsAt = (offsets: Value[]) => {
    const [first, ...others] = offsets.map((offset) => load(firstPixel.add(offset)));
    const pixels = f.let(
      others.reduce((all, pixel, i) => all.apply(`i32x4.replace_lane ${i + 1}`, pixel), splat(first)),
    );
    const pairs = swizzles.map((swizzle) =>
      f.let(pixels.apply("i8x16.swizzle", swizzle).apply("v128.or", impliedAlpha)),
    );
    f.if(needsPremultiplying, () => pairs.forEach((each) => f.set(each, premultiplied(f, each))));
    return pairs;
  };

  f.for(output, f.let(output.add(count.shl(2))), 4, (at) => {
    const [across, down] = [axis(x, lastColumn, pixelBytes), axis(y, lastRow, stride)];
    const offsets = down.offsets.flatMap((row) => across.offsets.map((column) => row.add(column)));
    const sum = f.let(splat(int(0x8000)));
    for (let first = 0; first < offsets.length; first += 4) {
      pairsAt(offsets.slice(first, first + 4)).forEach((pairs, half) => {
        const row = Math.floor((first + 2 * half) / taps);
        const rowWeight = row & 1 ? down.weights[row >> 1].shr(16) : down.weights[row >> 1].unary("extend16_s");
        const weighed = pairs.apply("i32x4.dot_i16x8_s", splat(across.weights[half % across.weights.length]));
        f.set(sum, sum.apply("i32x4.add", weighed.apply("i32x4.mul", splat(rowWeight))));
      });
    }
    // A cubic overshoots, and no channel may pass the alpha.
    const channels = f.let(
      sum
        .apply("i32x4.shr_s", int(16))
        .apply("i32x4.max_s", splat(int(0)))
        .apply("i32x4.min_s", splat(int(255))),
    );
    const pixel = f.let(
      channels.apply(
        "i32x4.min_s",
        shuffle(channels, channels, (byte) => 12 + (byte & 3)),
      ),
    );
    f.store(at, 0, shuffle(pixel, pixel, (byte) => 4 * (byte & 3)).apply("i32x4.extract_lane 0"));
    f.set(x, x.add(dx));
    f.set(y, y.add(dy));
  });
}

export function instantiateInterpolation(memory: WebAssembly.Memory): Record<"linear" | "cubic", Interpolate> {
  const module = new ModuleBuilder();
  define(module, "linear", 2);
  define(module, "cubic", 4);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { vm: { memory } });
  return exports as Record<string, Interpolate>;
}
