// Rows of interleaved samples, read and written through the library's own methods, so that every layout works.
import { callVirtual } from "../../../../classes/calls.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { withReclaiming } from "../../../java/lang/ref/reclaiming.js";

/** All the samples of an image, outside the heap. */
export type Samples = Uint8Array | Uint16Array | Int16Array;

/** `DataBuffer.TYPE_SHORT`, the only type whose samples have a sign. */
const TYPE_SHORT = 2;

export class SampleRows {
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  /** The range of a sample. */
  readonly least: number;
  readonly most: number;
  private readonly array: Handle;

  /** The raster's own bands, or, given the image that has it, red, green, blue and alpha. */
  constructor(
    private readonly env: NativeEnv,
    private readonly raster: Handle,
    readonly bits: number,
    private readonly image: Handle | null = null,
    /** By band: how many bits a packed sample is short of `bits`. It is moved to the top of them. */
    private readonly shifts: readonly number[] = [],
  ) {
    this.width = raster.getInt("width");
    this.height = raster.getInt("height");
    this.bands = image ? 4 : raster.getInt("numBands");
    this.least = bits === 16 && raster.getObject("sampleModel").getInt("dataType") === TYPE_SHORT ? -0x8000 : 0;
    this.most = this.least + 2 ** bits - 1;
    this.array = env.objects.newArray("[I", this.width * this.bands);
  }

  /** The row that was read or will be written. It is good until either happens again. */
  get row(): Int32Array {
    return this.array.ints();
  }

  *read(y: number): Routine {
    const { image, raster, array, width } = this;
    if (!image) {
      yield* callVirtual(raster, "getPixels(IIII[I)[I", ...this.placeOf(y), array);
      return this.shiftBands((sample, shift) => sample << shift);
    }
    yield* callVirtual(image, "getRGB(IIII[III)[I", 0, y, width, 1, array, 0, width);
    const { row } = this;
    for (let x = width - 1; x >= 0; x--) {
      const pixel = row[x];
      for (let band = 0; band < 4; band++) row[4 * x + band] = (pixel >> ((16 - 8 * band) & 31)) & 255;
    }
  }

  *write(y: number): Routine {
    const { image, raster, array, width, row } = this;
    this.shiftBands((sample, shift) => sample >> shift);
    if (!image) return yield* callVirtual(raster, "setPixels(IIII[I)V", ...this.placeOf(y), array);
    for (let x = 0; x < width; x++)
      row[x] = (row[4 * x + 3] << 24) | (row[4 * x] << 16) | (row[4 * x + 1] << 8) | row[4 * x + 2];
    yield* callVirtual(image, "setRGB(IIII[III)V", 0, y, width, 1, array, 0, width);
  }

  /** Reads every row, and keeps them while `use` runs. */
  *withAll(use: (samples: Samples) => Routine): Routine {
    const { offHeap, memory } = this.env;
    const rowLength = this.width * this.bands;
    const Type = this.least < 0 ? Int16Array : this.bits > 8 ? Uint16Array : Uint8Array;
    const attempt = withReclaiming(this.env, () =>
      BigInt(offHeap.allocate(rowLength * this.height * Type.BYTES_PER_ELEMENT)),
    );
    const address = Number(typeof attempt === "bigint" ? attempt : yield* attempt);
    if (address === 0) throw javaLang("OutOfMemoryError", "Native memory for an image operation");
    try {
      const samples = new Type(memory.buffer, address, rowLength * this.height);
      for (let y = 0; y < this.height; y++) {
        yield* this.read(y);
        samples.set(this.row, y * rowLength);
      }
      yield* use(samples);
    } finally {
      offHeap.free(address);
    }
  }

  private shiftBands(move: (sample: number, shift: number) => number): void {
    const { row, bands } = this;
    this.shifts.forEach((shift, band) => {
      for (let at = band; shift > 0 && at < row.length; at += bands) row[at] = move(row[at], shift);
    });
  }

  private placeOf(y: number): number[] {
    return [this.raster.getInt("minX"), this.raster.getInt("minY") + y, this.width, 1];
  }
}
