import type { Handle } from "../../../../classes/objects/handle.js";
import type { Routine } from "../../../../control/routine.js";
import { clamp } from "../../java2d/pixel-math.js";
import type { SampleRows, Samples } from "./sample-rows.js";

const EDGE_NO_OP = 1;

interface Taps {
  /** How far the kernel reaches from its centre. */
  readonly across: number;
  readonly down: number;
  /** For each weight that is not zero, where its sample lies from the centre's. */
  readonly offsets: number[];
  readonly weights: number[];
}

/** The kernel is turned half round, and an even side gets one more zero. Null if its weights are too great for fixed point. */
function tapsOf(kernel: Handle, { width, bands }: SampleRows): Taps | null {
  const data = [...kernel.getObject("data").floats()].reverse();
  const columns = kernel.getInt("width");
  const taps: Taps = { across: columns >> 1, down: kernel.getInt("height") >> 1, offsets: [], weights: [] };
  const total = (sign: number) => data.reduce((sum, weight) => sum + Math.max(sign * weight, 0), 0);
  const fractionBits = Math.min(30 - Math.floor(Math.log2(Math.max(total(1), total(-1)))), 31);
  if (!(fractionBits > 16)) return null;
  data.forEach((weight, i) => {
    if (weight === 0) return;
    taps.offsets.push(((Math.floor(i / columns) - taps.down) * width + (i % columns) - taps.across) * bands);
    taps.weights.push(Math.trunc(weight * 2 ** fractionBits) / 2 ** fractionBits);
  });
  return taps;
}

function convolveRow(
  samples: Samples,
  start: number,
  { offsets, weights }: Taps,
  bits: number,
  sums: Float64Array,
  row: Int32Array,
) {
  sums.fill(0);
  for (let tap = 0; tap < offsets.length; tap++) {
    const weight = weights[tap];
    for (let i = 0, at = start + offsets[tap]; i < sums.length; i++) sums[i] += weight * samples[at + i];
  }
  // As in OpenJDK, the sum is made a signed 32-bit fraction, and its top bits are kept.
  const unit = 2 ** (32 - bits);
  for (let i = 0; i < sums.length; i++)
    row[i] = (clamp(sums[i] * unit - 2 ** 31, -(2 ** 31), 2 ** 31 - 1) ^ (1 << 31)) >>> (32 - bits);
}

/** Images of different sizes share their centre. */
export function* convolve(source: SampleRows, target: SampleRows, kernel: Handle, edge: number): Routine<boolean> {
  const taps = tapsOf(kernel, source);
  if (!taps) return false;
  const { bands, width, height } = source;
  const [shiftX, shiftY] = [Math.trunc((width - target.width) / 2), Math.trunc((height - target.height) / 2)];
  const row = new Int32Array(width * bands);
  const sums = new Float64Array(Math.max(width - 2 * taps.across, 0) * bands);
  yield* source.withAll(function* (samples) {
    for (let y = Math.max(shiftY, 0); y < Math.min(height, target.height + shiftY); y++) {
      const [start, margin] = [y * row.length, taps.across * bands];
      if (edge === EDGE_NO_OP) row.set(samples.subarray(start, start + row.length));
      else row.fill(0);
      if (y >= taps.down && y < height - taps.down)
        convolveRow(samples, start + margin, taps, source.bits, sums, row.subarray(margin));
      if (target.width > width) yield* target.read(y - shiftY);
      const from = Math.max(shiftX, 0) * bands;
      target.row.set(row.subarray(from, from + target.width * bands), Math.max(-shiftX, 0) * bands);
      yield* target.write(y - shiftY);
    }
  });
  return true;
}
