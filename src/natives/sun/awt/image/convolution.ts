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

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const exponentOf = (value: number) => Math.floor(Math.log2(value));

/** The weights as OpenJDK's fixed point has them, for a kernel of that area. Null if they are too great for it. */
function quantize(weights: readonly number[], area: number, bits: number): number[] | null {
  /** How far a sum can grow, as a power of two. */
  const growthOf = (values: readonly number[]): number => {
    const sizes = values.map(Math.abs);
    const greatest = sizes.reduce((most, size) => Math.max(most, size), 0);
    if (bits > 8) return Math.max(exponentOf(sum(sizes)) - 1, exponentOf(greatest));
    return exponentOf(Math.max(...[1, -1].map((sign) => sum(values.map((value) => Math.max(sign * value, 0))))));
  };
  const fractionBits = Math.min(30 - growthOf(weights), 31);
  if (!(fractionBits > 16)) return null;
  const cut = (one: number, half: number) =>
    weights.map((weight) => Math.trunc(weight * one + Math.sign(weight) * half) / one);
  if (area > 2 ** (fractionBits - (bits > 8 ? 25 : 12))) return cut(2 ** fractionBits, 0);
  const rounded = cut(2 ** (fractionBits - bits), 0.5);
  return fractionBits + growthOf(rounded) > 30 ? cut(2 ** (fractionBits - bits), 0) : rounded;
}

/** The kernel is turned half round, and an even side gets one more zero. */
function tapsOf(kernel: Handle, { width, bands, bits }: SampleRows): Taps | null {
  const [columns, rows] = [kernel.getInt("width"), kernel.getInt("height")];
  const weights = quantize([...kernel.getObject("data").floats()].reverse(), (columns | 1) * (rows | 1), bits);
  if (!weights) return null;
  const taps: Taps = { across: columns >> 1, down: rows >> 1, offsets: [], weights: [] };
  weights.forEach((weight, i) => {
    if (weight === 0) return;
    taps.offsets.push(((Math.floor(i / columns) - taps.down) * width + (i % columns) - taps.across) * bands);
    taps.weights.push(weight);
  });
  return taps;
}

function convolveRow(
  samples: Samples,
  start: number,
  { offsets, weights }: Taps,
  { bits, least }: SampleRows,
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
    row[i] = ((clamp((sums[i] - least) * unit - 2 ** 31, -(2 ** 31), 2 ** 31 - 1) ^ (1 << 31)) >>> (32 - bits)) + least;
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
        convolveRow(samples, start + margin, taps, source, sums, row.subarray(margin));
      if (target.width > width) yield* target.read(y - shiftY);
      const from = Math.max(shiftX, 0) * bands;
      target.row.set(row.subarray(from, from + target.width * bands), Math.max(-shiftX, 0) * bands);
      yield* target.write(y - shiftY);
    }
  });
  return true;
}
