// The pixels of a `BufferedImage`, as the loops read and write them.
import type { Handle } from "../../../classes/objects/handle.js";
import { JavaError, javaLang } from "../../../control/java-error.js";
import type { Memory } from "../../../memory/memory.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { Palette } from "./palette.js";
import { type PixelFormat, pixelFormats } from "./pixel-formats.js";

/** A loop handles a row in pieces of at most this many pixels. */
export const ROW = 2048;
const KEPT_PALETTES = 4;

export function permanentBlock({ offHeap }: NativeEnv, size: number): number {
  const block = offHeap.allocate(size);
  if (block === 0) throw javaLang("OutOfMemoryError", "Native memory for Java2D");
  return block;
}

/** What the loops of one VM share. No Java runs while a row is in use. */
export class Java2d {
  readonly formats = pixelFormats();
  /** The rows lie in the VM's memory, where Wasm reaches them too. */
  readonly sourceRow: Int32Array;
  readonly targetRow: Int32Array;
  readonly runRow: Int32Array;
  readonly maskRow: Uint8Array;
  readonly touched: Uint8Array;
  private readonly palettes: Palette[] = [];

  constructor(env: NativeEnv) {
    const ints = () => new Int32Array(env.memory.buffer, permanentBlock(env, 4 * ROW), ROW);
    const bytes = () => env.memory.bytes(permanentBlock(env, ROW), ROW);
    [this.sourceRow, this.targetRow, this.runRow, this.maskRow, this.touched] = [
      ints(),
      ints(),
      ints(),
      bytes(),
      bytes(),
    ];
  }

  paletteOf(colors: Int32Array): Palette {
    const known = this.palettes.find((palette) => areEqual(palette.colors, colors));
    if (known) return known;
    if (this.palettes.unshift(new Palette(colors.slice())) > KEPT_PALETTES) this.palettes.pop();
    return this.palettes[0];
  }
}

export function areEqual(a: Int32Array, b: Int32Array): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** A view of a `BufImgSurfaceData`, for the length of one native call. Its methods take only pixels that lie inside it. */
export class Surface {
  readonly shared: Java2d;
  readonly format: PixelFormat;
  readonly width: number;
  readonly height: number;
  /** Bytes from one row to the next. */
  readonly stride: number;
  readonly memory: Memory;
  private readonly array: Handle;
  private readonly offset: number;
  /** The pixels that come before the first in its byte. */
  private readonly skipped: number;
  private knownPalette: Palette | undefined = undefined;

  constructor(
    readonly env: NativeEnv,
    private readonly data: Handle,
  ) {
    const { memory } = env;
    const ops = data.slotOf("pData");
    const layout = memory.int(ops);
    if (layout === 0) throw new JavaError("sun/java2d/InvalidPipeException", "invalid data");
    const raster = data.getObject("bufImg").getObject("raster");
    this.memory = memory;
    this.shared = env.state(Java2d);
    this.format = this.shared.formats[(layout & 255) - 1];
    this.skipped = (layout >> 8) & 255;
    this.offset = ArrayHeader.end + memory.word(ops + 4);
    this.array = raster.getObject("data");
    this.width = raster.getInt("width");
    this.height = raster.getInt("height");
    this.stride = raster.getInt("scanlineStride") * (layout >> 16);
  }

  /** For an indexed format. */
  get colors(): Int32Array {
    return this.data.getObject("colorModel").getObject("rgb").ints();
  }

  /** Those of `colors` that the model really has. */
  get usedColors(): Int32Array {
    return this.colors.subarray(0, this.data.getObject("colorModel").getInt("map_size"));
  }

  get palette(): Palette {
    return (this.knownPalette ??= this.shared.paletteOf(this.usedColors));
  }

  /** For a format of whole bytes. */
  addressOf(x: number, y: number): number {
    return this.array.address + this.offset + y * this.stride + x * (this.format.bits >> 3);
  }

  /** Whether its pixels are the elements of an `int[]`, and so aligned. */
  get hasInts(): boolean {
    return this.format.bits === 32 && this.addressOf(0, 0) % 4 === 0 && this.stride % 4 === 0;
  }

  readRaw(x: number, y: number, count: number, row: Int32Array): void {
    const { u8, view } = this.memory;
    const { bits } = this.format;
    const at = this.addressOf(x, y);
    if (bits === 32) for (let i = 0; i < count; i++) row[i] = view.getInt32(at + 4 * i, true);
    else if (bits === 24)
      for (let i = 0, p = at; i < count; i++, p += 3) row[i] = u8[p] | (u8[p + 1] << 8) | (u8[p + 2] << 16);
    else if (bits === 16) for (let i = 0; i < count; i++) row[i] = view.getUint16(at + 2 * i, true);
    else if (bits === 8) for (let i = 0; i < count; i++) row[i] = u8[at + i];
    else
      for (let i = 0, bit = (x + this.skipped) * bits; i < count; i++, bit += bits)
        row[i] = (u8[at + (bit >>> 3)] >> (8 - bits - (bit & 7))) & ((1 << bits) - 1);
  }

  writeRaw(x: number, y: number, count: number, row: Int32Array): void {
    const { u8, view } = this.memory;
    const { bits } = this.format;
    const at = this.addressOf(x, y);
    if (bits === 32) for (let i = 0; i < count; i++) view.setInt32(at + 4 * i, row[i], true);
    else if (bits === 24) {
      for (let i = 0, p = at; i < count; i++, p += 3) {
        u8[p] = row[i];
        u8[p + 1] = row[i] >> 8;
        u8[p + 2] = row[i] >> 16;
      }
    } else if (bits === 16) for (let i = 0; i < count; i++) view.setUint16(at + 2 * i, row[i], true);
    else if (bits === 8) for (let i = 0; i < count; i++) u8[at + i] = row[i];
    else {
      for (let i = 0, bit = (x + this.skipped) * bits; i < count; i++, bit += bits) {
        const shift = 8 - bits - (bit & 7);
        const mask = ((1 << bits) - 1) << shift;
        u8[at + (bit >>> 3)] = (u8[at + (bit >>> 3)] & ~mask) | ((row[i] << shift) & mask);
      }
    }
  }

  /** Reads scattered pixels, for a format of whole bytes. `offsets` count bytes from the first pixel, and are overwritten. */
  gatherRaw(offsets: Int32Array, count: number): void {
    const { u8, view } = this.memory;
    const { bits } = this.format;
    const at = this.addressOf(0, 0);
    if (bits === 32) for (let i = 0; i < count; i++) offsets[i] = view.getInt32(at + (offsets[i] >>> 0), true);
    else if (bits === 24)
      for (let i = 0; i < count; i++) offsets[i] = view.getInt32(at + (offsets[i] >>> 0), true) & 0xffffff;
    else if (bits === 16) for (let i = 0; i < count; i++) offsets[i] = view.getUint16(at + (offsets[i] >>> 0), true);
    else for (let i = 0; i < count; i++) offsets[i] = u8[at + (offsets[i] >>> 0)];
  }

  read(x: number, y: number, count: number, row: Int32Array): void {
    this.readRaw(x, y, count, row);
    this.format.decode(row, count, this, x, y);
  }

  /** Spoils `row`. */
  write(x: number, y: number, count: number, row: Int32Array): void {
    this.format.encode(row, count, this, x, y);
    this.writeRaw(x, y, count, row);
  }
}

/** `pData` holds what the raster's own fields do not say, so there is nothing to free. */
function initRaster(env: NativeEnv, self: Handle, array: Handle, offset: number, bitOffset: number): void {
  const { formats } = env.state(Java2d);
  const types = env.area.bootClass("sun/java2d/loops/SurfaceType");
  let index = -1;
  for (let type = self.getObject("surfaceType"); index < 0; type = type.getObject("next"))
    index = formats.findIndex(({ name }) => env.memory.word(types.field(name).offset) === type.target);
  const skipped = bitOffset / Math.min(formats[index].bits, 8);
  const elementBytes = array.bytes(0, 1).length;
  env.memory.setWord(self.slotOf("pData"), (index + 1) | (skipped << 8) | (elementBytes << 16));
  env.memory.setWord(self.slotOf("pData") + 4, offset);
}

export const surfaceNatives = () => [
  nativesOf("sun/awt/image/BufImgSurfaceData", {
    "initRaster(Ljava/lang/Object;IIIIIILjava/awt/image/IndexColorModel;)V": initRaster,
  }),
  nativesOf("sun/java2d/SurfaceData", {
    "static isOpaqueGray(Ljava/awt/image/IndexColorModel;)Z": (_env, model) => model.getBoolean("allgrayopaque"),
  }),
];
