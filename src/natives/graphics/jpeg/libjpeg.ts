// libjpeg-turbo, through the interface of libjpeg 6b. The offsets are those of jpeglib.h, for 32 bits.
import type { Handle } from "../../../classes/objects/handle.js";
import { JavaError } from "../../../control/java-error.js";
import type { NativeEnv } from "../../env.js";
import { WasmLibrary } from "../wasm-library.js";

export const VERSION = 62;

export const ColorSpace = { unknown: 0, gray: 1, rgb: 2, yCbCr: 3, cmyk: 4, ycck: 5 } as const;

/** `jpeg_component_info`. */
export const Component = { id: 0, across: 8, down: 12, quantization: 16, dc: 20, ac: 24, end: 84 } as const;

const Common = { errors: 0, memory: 4 } as const;
const Errors = { code: 20, parameters: 24, end: 132 } as const;
const Quantization = { isSent: 128, end: 132 } as const;
const Huffman = { counts: 1, values: 17, isSent: 276, end: 280 } as const;
const OUT_OF_MEMORY = "Insufficient memory";
const MAX_TABLES = 4;

/** The functions of a source or a destination manager. One VM's threads may each be in the middle of an image. */
export interface Codec {
  readonly errorClass: string;
  warn(message: string): void;
  skip?(count: number): void;
  drain?(): void;
}

export class LibJpeg extends WasmLibrary<
  | "jpeg_CreateCompress"
  | "jpeg_start_compress"
  | "jpeg_write_scanlines"
  | "jpeg_finish_compress"
  | "jpeg_CreateDecompress"
  | "jpeg_mem_src"
  | "jpeg_save_markers"
  | "jpeg_read_header"
  | "jpeg_start_decompress"
  | "jpeg_read_scanlines"
  | "jpeg_finish_decompress"
  | "jpeg_abort"
  | "jpeg_destroy"
> {
  /** By the address of their structures. */
  private readonly codecs = new Map<number, Codec>();
  private readonly messages = this.findMessages();
  private readonly fail = this.callback(1, "void", (struct) => {
    const message = this.messageOf(struct);
    throw message.startsWith(OUT_OF_MEMORY)
      ? this.outOfMemory()
      : new JavaError(this.codecs.get(struct)!.errorClass, message);
  });
  private readonly report = this.callback(2, "void", (struct, level) => {
    if (level < 0) this.codecs.get(struct)!.warn(this.messageOf(struct));
  });
  readonly ignore = this.callback(1, "void", () => {});
  /** Java cannot be called from inside the library, so that returns instead when it needs input. */
  readonly suspend = this.callback(1, "int", () => 0);
  readonly skip = this.callback(2, "void", (struct, count) => this.codecs.get(struct)!.skip!(count));
  readonly drain = this.callback(1, "int", (struct) => (this.codecs.get(struct)!.drain!(), 1));

  constructor(env: NativeEnv) {
    super(env, "jpeg");
  }

  /** A structure of `size` bytes for `jpeg_CreateCompress` or `jpeg_CreateDecompress`, with its error manager after it. */
  open(codec: Codec, size: number): number {
    const struct = this.allocate(size + Errors.end);
    this.set(struct + Common.errors, struct + size);
    this.set(struct + size, this.fail, this.report, this.ignore, 0, this.ignore);
    this.codecs.set(struct, codec);
    return struct;
  }

  close(struct: number): void {
    this.c.jpeg_destroy(struct);
    this.codecs.delete(struct);
    this.c.free(struct);
  }

  /** Zeroed memory that lasts as long as the structure. */
  allocateIn(struct: number, size: number): number {
    const allocateLarge = this.int(this.int(struct + Common.memory) + 4);
    const address = this.call(allocateLarge, struct, 0, size);
    this.u8.fill(0, address, address + size);
    return address;
  }

  /** Fills an array of pointers from a `JPEGQTable[]`. */
  setQuantizationTables(struct: number, pointers: number, tables: Handle, isSent = false): void {
    tables.elements.slice(0, MAX_TABLES).forEach((table, i) => {
      const address = this.allocateIn(struct, Quantization.end);
      table
        .getObject("qTable")
        .ints()
        .forEach((value, at) => this.view.setUint16(address + 2 * at, value, true));
      this.set(address + Quantization.isSent, Number(isSent));
      this.set(pointers + 4 * i, address);
    });
  }

  /** The same from a `JPEGHuffmanTable[]`. */
  setHuffmanTables(struct: number, pointers: number, tables: Handle, isSent = false): void {
    tables.elements.slice(0, MAX_TABLES).forEach((table, i) => {
      const address = this.allocateIn(struct, Huffman.end);
      this.u8.set(table.getObject("lengths").chars(), address + Huffman.counts);
      this.u8.set(table.getObject("values").chars(), address + Huffman.values);
      this.set(address + Huffman.isSent, Number(isSent));
      this.set(pointers + 4 * i, address);
    });
  }

  private messageOf(struct: number): string {
    const errors = this.int(struct + Common.errors);
    const format = this.text(this.int(this.messages + 4 * this.int(errors + Errors.code)));
    let next = errors + Errors.parameters;
    return format.replace(/%(0?)(\d*)([duxs])/g, (_, zero: string, width: string, type: string) => {
      const text = type === "s" ? this.text(next) : this.int(next).toString(type === "x" ? 16 : 10);
      next += 4;
      return text.padStart(Number(width), zero || " ");
    });
  }

  /** The table of messages, which this build does not export: it starts with a pointer to the first. */
  private findMessages(): number {
    const data = new TextDecoder("latin1").decode(this.bytes(0, 1 << 18));
    return 4 * new Int32Array(this.u8.buffer).indexOf(data.indexOf("Bogus message code"));
  }
}
