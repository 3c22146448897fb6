// Nearly all blending is by the rule SrcOver, so its two loops are Wasm. The arithmetic is that of `pixel-math.ts`.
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

function forEachCovered(f: FunctionBuilder, body: (at: Value, coverage: Value, index: Value) => void): void {
  const [pixels, width, mask] = f.parameters;
  f.for(0, width, 1, (index) => {
    const coverage = f.let(255);
    f.if(mask, () => f.set(coverage, load(mask.add(index), 0, "i32.load8_u")));
    f.if(coverage, () => body(f.let(pixels.add(index.shl(2))), coverage, index));
  });
}

/** `color` is premultiplied. */
function writeFill(f: FunctionBuilder): void {
  const [pixels, , mask, , , color, height, stride, maskStride] = f.parameters;
  f.for(0, height, 1, () => {
    forEachCovered(f, (at, coverage) => {
      const source = f.let(color);
      f.if(coverage.ne(255), () => f.set(source, scale(f, color, coverage)));
      f.if(
        source.ushr(24).eq(255),
        () => f.store(at, 0, source),
        () => storeOver(f, at, source),
      );
    });
    f.set(pixels, pixels.add(stride));
    f.set(mask, mask.select(mask.add(maskStride), 0));
  });
}

function writeBlit(f: FunctionBuilder): void {
  const [, , , impliedAlpha, , source, isSourcePremultiplied, extraAlpha, touched] = f.parameters;
  forEachCovered(f, (at, pathCoverage, index) => {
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
    const signature = { parameters: Array<ValueType>(9).fill(ValueType.i32), result: ValueType.none };
    writeFill(module.define({ name: "fill", ...signature }));
    writeBlit(module.define({ name: "blit", ...signature }));
    const instance = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { vm: { memory: memory.wasm } });
    this.loops = instance.exports as unknown as Loops;
  }
}
