import type { NativeEnv } from "../../../env.js";
import type { Box } from "../region.js";
import { permanentBlock, type Surface } from "../surface.js";
import { instantiateInterpolation, Settings } from "./interpolation.js";

/** The numbers of `AffineTransformOp`. */
const NEAREST_NEIGHBOR = 1;
const BICUBIC = 3;
/** A swizzle gives zero for this index. */
const NO_BYTE = 0x80;

/** Keys's cubic, with a = -1/2, in 256ths: the weights of the four taps around each fraction. They add up to one. */
function cubicWeights(): Int16Array {
  const weights = new Int16Array(513);
  for (let i = 0; i < 384; i++) {
    const x = i / 256;
    weights[i] = 256 * (i < 256 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2);
  }
  weights[384] = (256 - 2 * weights[128]) / 2;
  for (let i = 385; i <= 512; i++) weights[i] = 256 - weights[512 - i] - weights[i - 256] - weights[768 - i];
  return Int16Array.from({ length: 4 * 256 }, (_, at) => weights[Math.abs(((at & 3) - 1) * 256 - (at >> 2))]);
}

/** Gives `count` premultiplied pixels along a line, at most `ROW`. Positions count from the corner of the box. */
type Sample = (x: number, y: number, dx: number, dy: number, count: number) => Int32Array;

export class Sampler {
  private readonly code;
  private readonly settings: number;

  constructor(env: NativeEnv) {
    const { memory } = env;
    this.code = instantiateInterpolation(memory.wasm);
    this.settings = permanentBlock(env, Settings.end);
    new Int16Array(memory.buffer, this.settings + Settings.cubicWeights, 4 * 256).set(cubicWeights());
  }

  /** Pixels beyond `box` repeat those at its edge. The result is good until Java runs. */
  of(surface: Surface, { x1, y1, x2, y2 }: Box, interpolation: number): Sample {
    const { settings } = this;
    const row = surface.shared.sourceRow;
    const { memory, format, stride } = surface;
    const channels = format.channelBytes!;
    for (let lane = 0; lane < 16; lane++) {
      const [pixel, channel] = [2 * (lane >> 3) + (lane & 1), (lane >> 1) & 3];
      const byte = channel < channels.length ? 4 * pixel + channels[channel] : NO_BYTE;
      memory.view.setUint16(settings + Settings.swizzles + 2 * lane, (NO_BYTE << 8) | byte, true);
      if (lane < 8)
        memory.view.setUint16(settings + Settings.impliedAlpha + 2 * lane, byte === NO_BYTE ? 255 : 0, true);
    }
    const interpolate = interpolation === BICUBIC ? this.code.cubic : this.code.linear;
    const [center, fractionMask] = interpolation === NEAREST_NEIGHBOR ? [0, 0] : [0.5, 255];
    const [first, isStraight] = [surface.addressOf(x1, y1), Number(format.alpha === "straight")];
    return (x, y, dx, dy, count) => {
      interpolate(
        row.byteOffset,
        count,
        first,
        format.bits >> 3,
        stride,
        x2 - x1 - 1,
        y2 - y1 - 1,
        settings,
        isStraight,
        fractionMask,
        x - center,
        y - center,
        dx,
        dy,
      );
      return row;
    };
  }
}
