// As in OpenJDK, pixels whose taps all lie inside the source are computed in fixed point, and those at its edge are not.
import type { Routine } from "../../../../control/routine.js";
import { clamp } from "../../java2d/pixel-math.js";
import { AffineSpans, type Span, UNIT } from "./affine-spans.js";
import type { SampleRows, Samples } from "./sample-rows.js";

/** Sets one pixel of `row`, at `at`. Whole positions are the centres of the source's pixels, which repeat beyond its edge. */
type Interpolator = (x: number, y: number, row: Int32Array, at: number) => void;

interface Filter {
  /** How far from the edge a position must be for `inside`. */
  readonly margin: number;
  readonly inside: Interpolator;
  readonly edge?: Interpolator;
}

function nearest(samples: Samples, { width, height, bands }: SampleRows): Filter {
  const inside: Interpolator = (x, y, row, at) => {
    const from = (clamp(y | 0, 0, height - 1) * width + clamp(x | 0, 0, width - 1)) * bands;
    for (let band = 0; band < bands; band++) row[at + band] = samples[from + band];
  };
  return { margin: 0, inside };
}

function bilinear(samples: Samples, { width, height, bands }: SampleRows): Filter {
  /** Down first. */
  const interpolator =
    (isInside: boolean): Interpolator =>
    (x, y, row, at) => {
      const column = Math.floor(x);
      const line = Math.floor(y);
      const left = clamp(column, 0, width - 1) * bands;
      const right = clamp(column + 1, 0, width - 1) * bands;
      const top = clamp(line, 0, height - 1) * width * bands;
      const bottom = clamp(line + 1, 0, height - 1) * width * bands;
      for (let band = 0; band < bands; band++) {
        const first = mix(samples[top + left + band], samples[bottom + left + band], y - line);
        const second = mix(samples[top + right + band], samples[bottom + right + band], y - line);
        row[at + band] = isInside
          ? Math.round(mix(Math.round(first), Math.round(second), x - column))
          : mix(first, second, x - column);
      }
    };
  return { margin: 0.5, inside: interpolator(true), edge: interpolator(false) };
}

const mix = (a: number, b: number, share: number) => a + (b - a) * share;

/** Keys's cubic, with a = -1/2. */
const cubic = (d: number) => (d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((-0.5 * d + 2.5) * d - 4) * d + 2);

function bicubic(samples: Samples, { width, height, bands, bits, least, most }: SampleRows): Filter {
  // How many fractions have weights, what a weight of 1 is in fixed point, and what a sum across is divided by.
  const [phases, one, divisor] = bits === 8 ? [256, 2 ** 14, 2 ** 12] : [512, 2 ** 15, 2 ** 15];
  const exact = Float64Array.from({ length: 4 * phases }, (_, at) =>
    cubic(Math.abs((at & 3) - 1 - ((at >> 2) + 0.5) / phases)),
  );
  const [columns, lines] = [new Int32Array(4), new Int32Array(4)];
  /** Fills in the taps' offsets, and gives the index of their weights. */
  const locate = (position: number, size: number, step: number, offsets: Int32Array) => {
    const pixel = Math.floor(position);
    for (let tap = 0; tap < 4; tap++) offsets[tap] = clamp(pixel - 1 + tap, 0, size - 1) * step;
    return 4 * Math.floor((position - pixel) * phases);
  };
  const interpolator = (isInside: boolean): Interpolator => {
    const weights = exact.map((weight) =>
      isInside ? Math.min(Math.round(weight * one), 0x7fff) / one : Math.fround(weight),
    );
    const [grain, half] = [one / divisor, isInside || bits === 8 ? 0.5 : 0];
    return (x, y, row, at) => {
      const across = locate(x, width, bands, columns);
      const down = locate(y, height, width * bands, lines);
      for (let band = 0; band < bands; band++) {
        let total = 0;
        for (let line = 0; line < 4; line++) {
          let sum = 0;
          for (let tap = 0; tap < 4; tap++) sum += weights[across + tap] * samples[lines[line] + columns[tap] + band];
          total += weights[down + line] * (isInside ? Math.floor(sum * grain) / grain : sum);
        }
        row[at + band] = clamp(Math.floor(total + half), least, most);
      }
    };
  };
  return { margin: 1.5, inside: interpolator(true), edge: interpolator(false) };
}

/**
 * `matrix` is as `AffineTransform.getMatrix` gives it, and `interpolation` a number of `AffineTransformOp`.
 * Pixels that the source does not reach get `background`, or stay if that is null.
 */
export function* transform(
  source: SampleRows,
  target: SampleRows,
  matrix: readonly number[],
  interpolation: number,
  background: number | null,
): Routine<boolean> {
  if (!matrix.every(Number.isFinite)) return false;
  const makeFilter = [nearest, bilinear, bicubic][interpolation - 1];
  yield* source.withAll(function* (samples) {
    const { margin, inside, edge } = makeFilter(samples, source);
    const inner = new AffineSpans(matrix, source, target, margin);
    const outer = edge && new AffineSpans(matrix, source, target, 0);
    // Between samples of 16 bits, a position has a bit less.
    const grain = makeFilter === bilinear && source.bits === 16 ? 2 * UNIT : UNIT;
    const innerStep = inner.step.map((step) => Math.round(step / grain) * grain);
    const paint = (interpolate: Interpolator, { left, x, y }: Span, [dx, dy]: number[], from: number, to: number) => {
      const { row, bands } = target;
      for (let at = from; at < to; at++) interpolate(x + (at - left) * dx, y + (at - left) * dy, row, at * bands);
    };
    for (let line = 0; line < target.height; line++) {
      if (background === null) yield* target.read(line);
      else target.row.fill(background);
      const [middle, whole] = [inner.rows[line], outer?.rows[line]];
      if (middle) {
        const [x, y] = [middle.x, middle.y].map((position) => Math.floor(position / grain) * grain);
        paint(inside, { ...middle, x, y }, innerStep, middle.left, middle.right);
      }
      if (edge && whole) {
        const centered = { ...whole, x: whole.x - 0.5, y: whole.y - 0.5 };
        paint(edge, centered, outer!.step, whole.left, middle?.left ?? whole.right);
        paint(edge, centered, outer!.step, middle?.right ?? whole.right, whole.right);
      }
      yield* target.write(line);
    }
  });
  return true;
}
