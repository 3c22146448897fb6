// Nearly all blending is by the rule SrcOver, so its loops are Wasm. The arithmetic is that of `pixel-math.ts`.
import { loadVector, shuffle, vectorOf } from "../../../../engine/intrinsics/simd.js";
import { int, load } from "../../../../wasm/expression.js";
import type { FunctionBuilder } from "../../../../wasm/function-builder.js";
import { ModuleBuilder } from "../../../../wasm/module-builder.js";
import { ValueType } from "../../../../wasm/operators.js";
import type { Value } from "../../../../wasm/value.js";
import type { NativeEnv } from "../../../env.js";
import { OPAQUE } from "../pixel-math.js";

/**
 * The pixels are ARGB. An opaque surface has an `impliedAlpha`. A mask of 0 is full coverage, and strides count bytes.
 * Each pixel that `blit` changes gets a 1 in `touched`.
 */
interface Loops {
  fill(
    pixels: number,
    width: number,
    mask: number,
    impliedAlpha: number,
    isPremultiplied: number,
    color: number,
    height: number,
    stride: number,
    maskStride: number,
  ): void;
  blit(
    pixels: number,
    width: number,
    mask: number,
    impliedAlpha: number,
    isPremultiplied: number,
    source: number,
    isSourcePremultiplied: number,
    extraAlpha: number,
    touched: number,
  ): void;
  /** Sets the pixels whose coverage is at least `least`, which is not 0. */
  stencil(
    pixels: number,
    width: number,
    mask: number,
    least: number,
    pixel: number,
    height: number,
    stride: number,
    maskStride: number,
  ): void;
}

function multiply(f: FunctionBuilder, a: Value, b: Value): Value {
  const product = f.let(a.mul(b).add(128));
  return f.let(product.add(product.ushr(8)).ushr(8));
}

function scale(f: FunctionBuilder, pixel: Value, factor: Value): Value {
  const [low, high] = [pixel, pixel.ushr(8)].map((half) => {
    const product = f.let(half.and(0xff00ff).mul(factor).add(0x800080));
    return product.add(product.ushr(8).and(0xff00ff)).and(~0xff00ff);
  });
  return f.let(low.ushr(8).or(high));
}

/** Stores a premultiplied, translucent `source` over the pixel at `at`. */
function storeOver(f: FunctionBuilder, at: Value, source: Value): void {
  const [, , , impliedAlpha, isPremultiplied] = f.parameters;
  const target = f.let(load(at).or(impliedAlpha));
  const share = f.let(int(255).sub(source.ushr(24)));
  f.if(
    isPremultiplied.or(target.ushr(24).eq(255)),
    () => f.store(at, 0, source.add(scale(f, target, share)).and(impliedAlpha.xor(-1))),
    () => {
      const sum = f.let(source.add(scale(f, target.or(OPAQUE), multiply(f, share, target.ushr(24)))));
      const alpha = f.let(sum.ushr(24));
      const reciprocal = f.let(alpha.ushr(1).add(OPAQUE).binary("div_u", alpha.or(alpha.isZero())));
      const channels = [0, 8, 16].map((shift) => {
        const value = f.let(sum.ushr(shift).and(255));
        return value.lt(alpha).select(value.mul(reciprocal).add(0x800000).ushr(24), 255).shl(shift);
      });
      f.store(
        at,
        0,
        alpha.select(
          channels.reduce((pixel, channel) => pixel.or(channel), alpha.shl(24)),
          0,
        ),
      );
    },
  );
}

const splat = (word: Value) => word.apply("i32x4.splat");
const zeros = () => vectorOf(new Int32Array(4));
const widen = (bytes: Value) => ["low", "high"].map((half) => bytes.apply(`i16x8.extend_${half}_i8x16_u`));

/** `multiply`, for each byte of two vectors. */
function multiplyBytes(f: FunctionBuilder, a: Value, b: Value): Value {
  const factors = widen(f.let(b));
  const [low, high] = widen(a).map((half, i) => {
    const product = f.let(
      half.apply("i16x8.mul", factors[i]).apply("i16x8.add", vectorOf(new Int16Array(8).fill(128))),
    );
    return product.apply("i16x8.add", product.apply("i16x8.shr_u", int(8))).apply("i16x8.shr_u", int(8));
  });
  return f.let(low.apply("i8x16.narrow_i16x8_u", high));
}

/** Four bytes of coverage, each spread over its pixel. */
const spread = (coverages: Value) => shuffle(splat(coverages), zeros(), (byte) => byte >> 2);
const alphasOf = (pixels: Value) => shuffle(pixels, pixels, (byte) => byte | 3);
const isFull = (bytes: Value) => bytes.apply("v128.not").apply("i32x4.eq", zeros());

/** Visits each row's pixels four at a time, with a byte of coverage for each. Those beyond the row have none. */
function forEachQuartet(
  f: FunctionBuilder,
  [height, stride, maskStride]: readonly Value[],
  body: (at: Value, coverages: Value) => void,
): void {
  const [pixels, width, mask] = f.parameters;
  const inLast = f.let(int(-1).ushr(int(0).sub(width).and(3).shl(3)));
  f.for(0, height, 1, () => {
    f.for(0, width, 4, (index) => {
      const coverages = f.let(index.add(4).lt(width).select(-1, inLast));
      f.if(mask, () => f.set(coverages, coverages.and(load(mask.add(index)))));
      f.if(coverages, () => body(f.let(pixels.add(index.shl(2))), coverages));
    });
    f.set(pixels, pixels.add(stride));
    f.set(mask, mask.select(mask.add(maskStride), 0));
  });
}

/** `color` is premultiplied. Only a translucent target that is not premultiplied needs a division, and so a pixel at a time. */
function writeFill(f: FunctionBuilder): void {
  const [, , , impliedAlpha, isPremultiplied, color, ...rows] = f.parameters;
  const [colors, implied] = [color, impliedAlpha].map((word) => f.let(splat(word)));
  forEachQuartet(f, rows, (at, coverages) => {
    const [old, shares] = [f.let(loadVector(at)), f.let(spread(coverages))];
    const targets = f.let(old.apply("v128.or", implied));
    const isUncovered = f.let(shares.apply("i32x4.eq", zeros()));
    f.if(
      isPremultiplied.or(isFull(alphasOf(targets)).apply("v128.or", isUncovered).apply("i8x16.all_true")),
      () => {
        const sources = multiplyBytes(f, colors, shares);
        const alphas = f.let(alphasOf(sources));
        const sums = sources.apply("i8x16.add", multiplyBytes(f, targets, alphas.apply("v128.not")));
        const stored = sums.apply("v128.andnot", implied.apply("v128.andnot", isFull(alphas)));
        f.store(at, 0, old.apply("v128.bitselect", stored, isUncovered));
      },
      () =>
        f.for(0, 4, 1, (index) => {
          const coverage = f.let(coverages.ushr(index.shl(3)).and(255));
          f.if(coverage, () => {
            const [pixel, source] = [f.let(at.add(index.shl(2))), scale(f, color, coverage)];
            f.if(
              source.ushr(24).eq(255),
              () => f.store(pixel, 0, source),
              () => storeOver(f, pixel, source),
            );
          });
        }),
    );
  });
}

function writeStencil(f: FunctionBuilder): void {
  const [, , , least, pixel, ...rows] = f.parameters;
  const [limits, pixels] = [f.let(least.apply("i8x16.splat")), f.let(splat(pixel))];
  forEachQuartet(f, rows, (at, coverages) =>
    f.store(at, 0, pixels.apply("v128.bitselect", loadVector(at), spread(coverages).apply("i8x16.ge_u", limits))),
  );
}

function writeBlit(f: FunctionBuilder): void {
  const [pixels, width, mask, impliedAlpha, , source, isSourcePremultiplied, extraAlpha, touched] = f.parameters;
  // Most images are opaque, and are only copied.
  const copied = f.let(0);
  f.if(mask.isZero().and(extraAlpha.eq(255)), () =>
    f.while(copied.add(3).lt(width), (end) => {
      const quartet = f.let(loadVector(source.add(copied.shl(2))));
      f.branchIf(isFull(alphasOf(quartet)).apply("i8x16.all_true").isZero(), end);
      f.store(pixels.add(copied.shl(2)), 0, quartet.apply("v128.andnot", splat(impliedAlpha)));
      f.store(touched.add(copied), 0, 0x01010101);
      f.set(copied, copied.add(4));
    }),
  );
  f.for(copied, width, 1, (index) => {
    const [at, pathCoverage] = [f.let(pixels.add(index.shl(2))), f.let(255)];
    f.if(mask, () => f.set(pathCoverage, load(mask.add(index), 0, "i32.load8_u")));
    const pixel = f.let(load(source.add(index.shl(2))));
    const coverage = multiply(f, pathCoverage, extraAlpha);
    const alpha = multiply(f, coverage, pixel.ushr(24));
    f.if(alpha, () => {
      f.store(touched.add(index), 0, 1, "i32.store8");
      f.if(
        alpha.eq(255),
        () => f.store(at, 0, pixel.and(impliedAlpha.xor(-1))),
        () => {
          const whole = f.let(isSourcePremultiplied.select(pixel, pixel.or(OPAQUE)));
          storeOver(f, at, scale(f, whole, f.let(isSourcePremultiplied.select(coverage, alpha))));
        },
      );
    });
  });
}

export class SourceOver {
  readonly loops: Loops;

  constructor({ memory }: NativeEnv) {
    const module = new ModuleBuilder();
    const define = (name: keyof Loops, count: number) =>
      module.define({ name, parameters: Array<ValueType>(count).fill(ValueType.i32), result: ValueType.none });
    writeFill(define("fill", 9));
    writeBlit(define("blit", 9));
    writeStencil(define("stencil", 8));
    const instance = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { vm: { memory: memory.wasm } });
    this.loops = instance.exports as unknown as Loops;
  }
}
