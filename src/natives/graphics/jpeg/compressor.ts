import type { Handle } from "../../../classes/objects/handle.js";
import { type Codec, ColorSpace, Component, type LibJpeg, VERSION } from "./libjpeg.js";

/** `jpeg_compress_struct`. */
const Struct = {
  destination: 24,
  width: 28,
  components: 60,
  quantizationTables: 72,
  dcTables: 88,
  acTables: 104,
  scanCount: 168,
  optimizes: 184,
  restartInterval: 200,
  end: 376,
} as const;
const Destination = { next: 0, free: 4, init: 8, end: 20 } as const;
const BUFFER_BYTES = 16384;
/** `jpeg_scan_info`: a count of components, room for four, the first and last coefficient, and the bit positions before and after. */
const SCAN_WORDS = 9;

interface Frame {
  readonly width: number;
  readonly height: number;
  readonly inputColorSpace: number;
  readonly colorSpace: number;
  readonly components: readonly { id: number; across: number; down: number; quantization: number }[];
  readonly restartInterval: number;
  /** Null for one scan, and empty for libjpeg's usual progression. */
  readonly scans: readonly number[] | null;
}

/** libjpeg's usual progression, whose function this build lacks. Chroma needs fewer scans than other components. */
function usualScans({ components, colorSpace }: Frame): number[] {
  const all = components.map((_, i) => i);
  const [luma, chroma] = colorSpace === ColorSpace.yCbCr ? [[0], [2, 1]] : [all, []];
  const dc = (before: number, after: number) => [
    all.length,
    ...[0, 1, 2, 3].map((i) => all[i] ?? 0),
    0,
    0,
    before,
    after,
  ];
  const ac = (which: number[], ...range: number[]) => which.flatMap((i) => [1, i, 0, 0, 0, ...range]);
  return [
    dc(0, 1),
    ac(luma, 1, 5, 0, 2),
    ac(chroma, 1, 63, 0, 1),
    ac(luma, 6, 63, 0, 2),
    ac(luma, 1, 63, 2, 1),
    dc(1, 0),
    ac([...chroma, ...luma], 1, 63, 1, 0),
  ].flat();
}

/** Compresses one image. It writes no JFIF or Adobe segment, since the library writes those itself. */
export class Compressor implements Codec {
  readonly errorClass = "javax/imageio/IIOException";
  private readonly struct: number;
  private readonly output: Uint8Array[] = [];
  private destination = 0;
  /** A pointer to a row, and then the row. */
  private row = 0;

  constructor(private readonly jpeg: LibJpeg) {
    this.struct = jpeg.open(this, Struct.end);
    jpeg.c.jpeg_CreateCompress(this.struct, VERSION, Struct.end);
  }

  get hasOutput(): boolean {
    return this.output.length > 0;
  }

  setQuantizationTables(tables: Handle, areWritten: boolean): void {
    this.jpeg.setQuantizationTables(this.struct, this.struct + Struct.quantizationTables, tables, !areWritten);
  }

  /** Without them, it makes the best for the image. */
  setHuffmanTables(dc: Handle, ac: Handle, areWritten: boolean): void {
    this.jpeg.setHuffmanTables(this.struct, this.struct + Struct.dcTables, dc, !areWritten);
    this.jpeg.setHuffmanTables(this.struct, this.struct + Struct.acTables, ac, !areWritten);
  }

  start(frame: Frame): void {
    const { jpeg, struct } = this;
    const { width, height, components, colorSpace } = frame;
    const info = jpeg.allocateIn(struct, Component.end * components.length);
    components.forEach(({ id, across, down, quantization }, i) => {
      const huffman = Number(
        (colorSpace === ColorSpace.yCbCr || colorSpace === ColorSpace.ycck) && (i === 1 || i === 2),
      );
      jpeg.set(info + i * Component.end + Component.id, id, i, across, down, quantization, huffman, huffman);
      if (jpeg.int(struct + Struct.dcTables + 4 * huffman) === 0) jpeg.set(struct + Struct.optimizes, 1);
    });
    jpeg.set(struct + Struct.width, width, height, components.length, frame.inputColorSpace);
    jpeg.set(struct + Struct.components, components.length, colorSpace, info);
    jpeg.set(struct + Struct.restartInterval, frame.restartInterval);
    if (frame.scans) {
      const scans = frame.scans.length > 0 ? frame.scans : usualScans(frame);
      const script = jpeg.allocateIn(struct, 4 * scans.length);
      jpeg.set(script, ...scans);
      jpeg.set(struct + Struct.scanCount, scans.length / SCAN_WORDS, script);
    }
    this.destination = jpeg.allocateIn(struct, Destination.end + BUFFER_BYTES);
    jpeg.set(this.destination, this.destination + Destination.end, BUFFER_BYTES, jpeg.ignore, jpeg.drain, jpeg.ignore);
    jpeg.set(struct + Struct.destination, this.destination);
    this.row = jpeg.allocateIn(struct, 4 + width * components.length);
    jpeg.set(this.row, this.row + 4);
    jpeg.c.jpeg_start_compress(struct, 0);
    this.flush();
  }

  writeRow(samples: Uint8Array): void {
    this.jpeg.u8.set(samples, this.row + 4);
    this.jpeg.c.jpeg_write_scanlines(this.struct, this.row, 1);
  }

  finish(): void {
    this.jpeg.c.jpeg_finish_compress(this.struct);
    this.flush();
  }

  takeOutput(): Uint8Array[] {
    return this.output.splice(0);
  }

  close(): void {
    this.jpeg.close(this.struct);
  }

  warn(): void {}

  drain(): void {
    this.flush(BUFFER_BYTES);
  }

  private flush(count = BUFFER_BYTES - this.jpeg.int(this.destination + Destination.free)): void {
    const buffer = this.destination + Destination.end;
    this.output.push(this.jpeg.bytes(buffer, count).slice());
    this.jpeg.set(this.destination + Destination.next, buffer, BUFFER_BYTES);
  }
}
