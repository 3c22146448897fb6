import type { Handle } from "../../../classes/objects/handle.js";
import { JavaError } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import { type Codec, ColorSpace, Component, type LibJpeg, VERSION } from "./libjpeg.js";

/** `jpeg_decompress_struct`. */
const Struct = {
  state: 20,
  source: 24,
  width: 28,
  height: 32,
  components: 36,
  colorSpace: 40,
  outputColorSpace: 44,
  isBuffered: 64,
  outputComponents: 124,
  outputRow: 140,
  inputScan: 144,
  outputScan: 152,
  quantizationTables: 164,
  dcTables: 180,
  acTables: 196,
  componentInfo: 216,
  sawJfif: 280,
  sawAdobe: 292,
  adobeTransform: 296,
  markers: 304,
  master: 420,
  inputController: 436,
  end: 464,
} as const;
const Source = { next: 0, available: 4, init: 8, terminate: 24 } as const;
const InputController = { consume: 0, hasManyScans: 16, hasEnded: 20 } as const;
const Master = { preparePass: 0, finishPass: 4 } as const;
const Marker = { next: 0, length: 12, data: 16 } as const;
const State = { scanning: 205, betweenPasses: 207 } as const;
const SUSPENDED = 0;
const HEADER_OK = 1;
const APP2 = 0xe2;
const END_OF_IMAGE = Uint8Array.of(0xff, 0xd9);

/** The Java stream that an image comes from. */
export interface JpegInput {
  /** The next bytes, good until Java runs again. Null at the end. */
  read(): Routine<Uint8Array | null>;
  /** Null for the end of the stream before the end of the image. */
  warn(message: string | null): Routine;
}

export class Decompressor implements Codec {
  private readonly struct: number;
  private readonly source: number;
  private buffer = 0;
  private bytesToSkip = 0;
  /** As in libjpeg, only an image's first warning is passed on. */
  private hasWarned = false;
  private warning: string | null = null;
  /** A pointer to a row, and then the row. */
  private row = 0;

  constructor(
    private readonly jpeg: LibJpeg,
    readonly errorClass: string,
  ) {
    const struct = (this.struct = jpeg.open(this, Struct.end));
    jpeg.c.jpeg_CreateDecompress(struct, VERSION, Struct.end);
    jpeg.c.jpeg_save_markers(struct, APP2, 0xffff);
    // This is the way to a source manager with the library's own handling of restart markers.
    jpeg.c.jpeg_mem_src(struct, struct, 1);
    this.source = this.get(Struct.source);
    jpeg.set(this.source + Source.init, jpeg.ignore, jpeg.suspend, jpeg.skip);
    jpeg.set(this.source + Source.terminate, jpeg.ignore);
    this.dropInput();
  }

  get width(): number {
    return this.get(Struct.width);
  }

  get height(): number {
    return this.get(Struct.height);
  }

  get components(): number {
    return this.get(Struct.components);
  }

  get colorSpace(): number {
    return this.get(Struct.colorSpace);
  }

  get outputColorSpace(): number {
    return this.get(Struct.outputColorSpace);
  }

  set outputColorSpace(space: number) {
    this.jpeg.set(this.struct + Struct.outputColorSpace, space);
  }

  get outputComponents(): number {
    return this.get(Struct.outputComponents);
  }

  get nextRow(): number {
    return this.get(Struct.outputRow);
  }

  /** From 1. */
  get scan(): number {
    return this.get(Struct.inputScan);
  }

  get hasManyScans(): boolean {
    return this.jpeg.int(this.get(Struct.inputController) + InputController.hasManyScans) !== 0;
  }

  get hasEnded(): boolean {
    return this.jpeg.int(this.get(Struct.inputController) + InputController.hasEnded) !== 0;
  }

  /** The contents of the APP2 segments. */
  get savedSegments(): Uint8Array[] {
    const { jpeg } = this;
    const segments = [];
    for (let at = this.get(Struct.markers); at !== 0; at = jpeg.int(at + Marker.next))
      segments.push(jpeg.bytes(jpeg.int(at + Marker.data), jpeg.int(at + Marker.length)).slice());
    return segments;
  }

  /** Forgets the bytes that were read ahead, and gives their number. */
  dropInput(): number {
    const count = this.jpeg.int(this.source + Source.available);
    this.jpeg.set(this.source + Source.next, 0, 0);
    this.bytesToSkip = 0;
    return count;
  }

  /** False if there are only tables. */
  *readHeader(input: JpegInput, needsImage: boolean): Routine<boolean> {
    this.hasWarned = false;
    return (
      (yield* this.drive(input, () => this.jpeg.c.jpeg_read_header(this.struct, Number(needsImage)))) === HEADER_OK
    );
  }

  /** Where the file does not say what its colours are, ImageIO guesses from the sampling, and otherwise than libjpeg. */
  guessColorSpace(): void {
    const { jpeg, struct, colorSpace } = this;
    const info = (field: number) =>
      [0, 1, 2].map((i) => jpeg.int(this.get(Struct.componentInfo) + i * Component.end + field));
    const sampling = () => [info(Component.across), info(Component.down)];
    const transform = this.get(Struct.sawAdobe) ? jpeg.u8[struct + Struct.adobeTransform] : null;
    if (
      transform !== null &&
      ((colorSpace === ColorSpace.yCbCr && transform !== 1) || (colorSpace === ColorSpace.ycck && transform !== 2))
    ) {
      jpeg.set(struct + Struct.colorSpace, ColorSpace.unknown, ColorSpace.unknown);
    } else if (colorSpace === ColorSpace.yCbCr && transform === null && !this.get(Struct.sawJfif)) {
      const isEven = sampling().every(([first, second, third]) => first === second && first === third);
      if (isEven && info(Component.id).join() !== "1,2,3") jpeg.set(struct + Struct.colorSpace, ColorSpace.rgb);
    } else if (
      colorSpace === ColorSpace.cmyk &&
      sampling().some(([first, second, third]) => second > first && third > first)
    ) {
      jpeg.set(struct + Struct.colorSpace, ColorSpace.ycck);
    }
  }

  /** For a stream that has brought none of its own. */
  offerTables(quantization: Handle, dc: Handle, ac: Handle): void {
    const { jpeg, struct } = this;
    if (!quantization.isNull && this.get(Struct.quantizationTables) === 0)
      jpeg.setQuantizationTables(struct, struct + Struct.quantizationTables, quantization);
    if (dc.isNull || this.get(Struct.dcTables) !== 0) return;
    jpeg.setHuffmanTables(struct, struct + Struct.dcTables, dc);
    jpeg.setHuffmanTables(struct, struct + Struct.acTables, ac);
  }

  /** With `inPasses`, the image can be read after each scan, between `startPass` and `finishPass`. */
  *start(input: JpegInput, inPasses: boolean): Routine {
    const { jpeg, struct } = this;
    jpeg.set(struct + Struct.isBuffered, Number(inPasses));
    yield* this.drive(input, () => jpeg.c.jpeg_start_decompress(struct));
    const row = jpeg.allocate(4 + this.width * this.outputComponents);
    jpeg.c.free(this.row);
    jpeg.set((this.row = row), row + 4);
  }

  /** What `jpeg_start_output` does, which this build lacks. */
  startPass(): void {
    const { jpeg, struct } = this;
    jpeg.set(struct + Struct.outputScan, this.scan);
    jpeg.call(jpeg.int(this.get(Struct.master) + Master.preparePass), struct);
    jpeg.set(struct + Struct.outputRow, 0);
    jpeg.set(struct + Struct.state, State.scanning);
  }

  /** And `jpeg_finish_output`. */
  *finishPass(input: JpegInput): Routine {
    const { jpeg, struct } = this;
    jpeg.call(jpeg.int(this.get(Struct.master) + Master.finishPass), struct);
    yield* this.skipToScan(input, this.get(Struct.outputScan) + 1);
    jpeg.set(struct + Struct.state, State.betweenPasses);
  }

  *skipToScan(input: JpegInput, scan: number): Routine {
    const { jpeg, struct } = this;
    while (this.scan < scan && !this.hasEnded)
      yield* this.drive(input, () =>
        jpeg.call(jpeg.int(this.get(Struct.inputController) + InputController.consume), struct),
      );
  }

  /** The row is good until the library is next called, by any thread. */
  *readRow(input: JpegInput): Routine<Uint8Array> {
    yield* this.drive(input, () => this.jpeg.c.jpeg_read_scanlines(this.struct, this.row, 1));
    return this.jpeg.bytes(this.row + 4, this.width * this.outputComponents);
  }

  *finish(input: JpegInput): Routine {
    yield* this.drive(input, () => this.jpeg.c.jpeg_finish_decompress(this.struct));
  }

  /** Gives up the image, and keeps the tables. */
  abort(): void {
    this.jpeg.c.jpeg_abort(this.struct);
  }

  close(): void {
    this.jpeg.close(this.struct);
    this.jpeg.c.free(this.buffer);
    this.jpeg.c.free(this.row);
  }

  warn(message: string): void {
    if (!this.hasWarned) this.warning = message;
    this.hasWarned = true;
  }

  skip(count: number): void {
    const { jpeg, source } = this;
    const available = jpeg.int(source + Source.available);
    const skipped = Math.min(Math.max(count, 0), available);
    jpeg.set(source + Source.next, jpeg.int(source + Source.next) + skipped, available - skipped);
    this.bytesToSkip = Math.max(count - skipped, 0);
  }

  private get(field: number): number {
    return this.jpeg.int(this.struct + field);
  }

  /** Repeats a call, with more input each time, until it does not suspend. */
  private *drive(input: JpegInput, step: () => number): Routine<number> {
    for (let endings = 0; ;) {
      const result = step();
      const { warning } = this;
      this.warning = null;
      if (warning !== null) yield* input.warn(warning);
      if (result !== SUSPENDED) return result;
      const bytes = yield* input.read();
      if (bytes) this.supply(bytes);
      else yield* this.supplyEnding(input, endings++);
    }
  }

  /** What there is of a truncated image is still shown. A segment may need many endings to fill it, but never more than this. */
  private *supplyEnding(input: JpegInput, earlier: number): Routine {
    if (earlier > 0xffff) throw new JavaError(this.errorClass, "Premature end of input file");
    if (earlier === 0) yield* input.warn(null);
    this.bytesToSkip = 0;
    this.supply(END_OF_IMAGE);
  }

  private supply(bytes: Uint8Array): void {
    const { jpeg, source } = this;
    const fresh = bytes.subarray(this.bytesToSkip);
    this.bytesToSkip -= bytes.length - fresh.length;
    const [next, kept] = [jpeg.int(source + Source.next), jpeg.int(source + Source.available)];
    const buffer = jpeg.allocate(kept + fresh.length);
    jpeg.u8.copyWithin(buffer, next, next + kept);
    jpeg.u8.set(fresh, buffer + kept);
    jpeg.c.free(this.buffer);
    jpeg.set(source + Source.next, (this.buffer = buffer), kept + fresh.length);
  }
}
