import type { Routine } from "../../../../control/routine.js";
import { clamp } from "../../java2d/pixel-math.js";
import type { SampleRows, Samples } from "./sample-rows.js";

/** Sets one pixel of `row`, at `at`, from a position inside the source. */
type Interpolator = (x: number, y: number, row: Int32Array, at: number) => void;

function nearest(samples: Samples, { width, bands }: SampleRows): Interpolator {
  return (x, y, row, at) => {
    const from = ((y | 0) * width + (x | 0)) * bands;
    for (let band = 0; band < bands; band++) row[at + band] = samples[from + band];
  };
}

/** Down first, and rounded after each axis. */
function bilinear(samples: Samples, { width, height, bands }: SampleRows): Interpolator {
  const mix = (a: number, b: number, share: number) => (a + (b - a) * share + 0.5) | 0;
  return (x, y, row, at) => {
    const column = Math.floor(x - 0.5);
    const line = Math.floor(y - 0.5);
    const left = Math.max(column, 0) * bands;
    const right = Math.min(column + 1, width - 1) * bands;
    const top = Math.max(line, 0) * width * bands;
    const bottom = Math.min(line + 1, height - 1) * width * bands;
    for (let band = 0; band < bands; band++) {
      const first = mix(samples[top + left + band], samples[bottom + left + band], y - 0.5 - line);
      const second = mix(samples[top + right + band], samples[bottom + right + band], y - 0.5 - line);
      row[at + band] = mix(first, second, x - 0.5 - column);
    }
  };
}

/** Keys's cubic, with a = -1/2. */
function bicubic(samples: Samples, { width, height, bands, bits }: SampleRows): Interpolator {
  const [across, down] = [new Float64Array(4), new Float64Array(4)];
  const [columns, lines] = [new Int32Array(4), new Int32Array(4)];
  const weigh = (position: number, size: number, step: number, weights: Float64Array, offsets: Int32Array) => {
    for (let tap = 0, pixel = Math.floor(position - 0.5) - 1; tap < 4; tap++, pixel++) {
      const d = Math.abs(position - 0.5 - pixel);
      weights[tap] = d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((-0.5 * d + 2.5) * d - 4) * d + 2;
      offsets[tap] = clamp(pixel, 0, size - 1) * step;
    }
  };
  return (x, y, row, at) => {
    weigh(x, width, bands, across, columns);
    weigh(y, height, width * bands, down, lines);
    for (let band = 0; band < bands; band++) {
      let sum = 0.5;
      for (let tap = 0; tap < 16; tap++)
        sum += down[tap >> 2] * across[tap & 3] * samples[lines[tap >> 2] + columns[tap & 3] + band];
      row[at + band] = clamp(sum, 0, (1 << bits) - 1);
    }
  };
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
  const [a, b, c, d, shiftX, shiftY] = matrix;
  const determinant = a * d - b * c;
  const transformRow = (y: number, row: Int32Array, interpolate: Interpolator) => {
    for (let x = 0; x < target.width; x++) {
      const sourceX = (d * (x + 0.5 - shiftX) - c * (y + 0.5 - shiftY)) / determinant;
      const sourceY = (a * (y + 0.5 - shiftY) - b * (x + 0.5 - shiftX)) / determinant;
      if (sourceX >= 0 && sourceX < source.width && sourceY >= 0 && sourceY < source.height)
        interpolate(sourceX, sourceY, row, x * target.bands);
    }
  };
  yield* source.withAll(function* (samples) {
    const interpolate = [nearest, bilinear, bicubic][interpolation - 1](samples, source);
    for (let y = 0; y < target.height; y++) {
      if (background === null) yield* target.read(y);
      else target.row.fill(background);
      transformRow(y, target.row, interpolate);
      yield* target.write(y);
    }
  });
  return true;
}
