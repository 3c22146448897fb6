// FreeType. The offsets are those of freetype.h and ftobjs.h in version 2.12, for 32 bits.
import type { NativeEnv } from "../../env.js";
import { WasmLibrary } from "../wasm-library.js";

const Library = { renderers: 148 } as const;
const ListNode = { next: 4, data: 8 } as const;
const Renderer = { format: 16, render: 60 } as const;
const Face = {
  glyphCount: 16,
  unitsPerEm: 68,
  ascender: 70,
  descender: 72,
  height: 74,
  slot: 84,
  size: 88,
  internal: 128,
} as const;
const Size = { yScale: 20, height: 32, maxAdvance: 36 } as const;
const Slot = {
  width: 24,
  height: 28,
  linearAdvance: 56,
  advance: 64,
  format: 72,
  bitmap: 76,
  left: 100,
  top: 104,
  outline: 108,
} as const;
const Bitmap = { rows: 0, width: 4, pitch: 8, buffer: 12, pixelMode: 18 } as const;
const Outline = { contourCount: 0, pointCount: 2, points: 4, tags: 8, contours: 12 } as const;

/** Where this build's `LoadFontFromBytes` keeps the `FT_Library` that it makes. It has no `FT_Init_FreeType` apart from that. */
const LIBRARY_VARIABLE = 244568;
const OUTLINE_FORMAT = 0x6f75746c;
const CANNOT_RENDER = 0x13;

export const Load = { noHinting: 2, noBitmap: 8 } as const;
export const RenderMode = { gray: 0, mono: 2, lcd: 3, lcdVertical: 4 } as const;
export const PixelMode = { mono: 1, gray: 2, gray4: 4, lcd: 5, lcdVertical: 6 } as const;

/** In 16.16 fixed point. */
export type Matrix = readonly [xx: number, xy: number, yx: number, yy: number];

/** A live view. Coordinates count 64ths of a pixel, and y goes up. */
export interface GlyphOutline {
  readonly points: Int32Array;
  readonly tags: Uint8Array;
  /** The last point of each contour. */
  readonly ends: Int16Array;
}

export interface GlyphBitmap {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly rows: number;
  readonly pitch: number;
  readonly pixelMode: number;
  readonly bytes: Uint8Array;
}

export class FreeType extends WasmLibrary<
  | "LoadFontFromBytes"
  | "FT_New_Memory_Face"
  | "FT_Done_Face"
  | "FT_Request_Size"
  | "FT_Load_Glyph"
  | "FT_Get_Char_Index"
> {
  readonly scratch = this.allocate(32);
  readonly library: number;

  /** OpenJDK asks for the older TrueType interpreter, which hints widths too. */
  constructor(env: NativeEnv) {
    super(env, "freetype", "FREETYPE_PROPERTIES=truetype:interpreter-version=35");
    this.c.LoadFontFromBytes(this.scratch, this.scratch + 16);
    this.library = this.int(LIBRARY_VARIABLE);
  }
}

/** One font of a file, with the size, transform and glyph that it was last given. */
export class FontFace {
  private size = 0;

  private constructor(
    private readonly ft: FreeType,
    private readonly face: number,
    private readonly file: number,
  ) {}

  /** Null if the file is damaged. */
  static open(ft: FreeType, bytes: Uint8Array, index: number): FontFace | null {
    const file = ft.copy(bytes);
    if (ft.c.FT_New_Memory_Face(ft.library, file, bytes.length, index, ft.scratch) === 0)
      return new FontFace(ft, ft.int(ft.scratch), file);
    ft.c.free(file);
    return null;
  }

  get glyphCount(): number {
    return this.ft.int(this.face + Face.glyphCount);
  }

  get unitsPerEm(): number {
    return this.ft.short(this.face + Face.unitsPerEm) & 0xffff;
  }

  /** The first three are in the font's units, which `scale` takes to 64ths of a pixel, in 16.16. The rest are in those 64ths. */
  get metrics() {
    const { ft, face } = this;
    const size = ft.int(face + Face.size);
    return {
      ascender: ft.short(face + Face.ascender),
      descender: ft.short(face + Face.descender),
      height: ft.short(face + Face.height),
      scale: ft.int(size + Size.yScale),
      scaledHeight: ft.int(size + Size.height),
      maxAdvance: ft.int(size + Size.maxAdvance),
    };
  }

  /** The glyph's: hinted and transformed, in 64ths, and neither, in 16.16. */
  get advance(): { x: number; y: number; linear: number } {
    const { ft, slot } = this;
    return {
      x: ft.int(slot + Slot.advance),
      y: ft.int(slot + Slot.advance + 4),
      linear: ft.int(slot + Slot.linearAdvance),
    };
  }

  get isBlank(): boolean {
    return this.ft.int(this.slot + Slot.width) === 0 || this.ft.int(this.slot + Slot.height) === 0;
  }

  /** Null for a glyph that the font has as a bitmap. */
  get outline(): GlyphOutline | null {
    const { ft, slot } = this;
    if (ft.int(slot + Slot.format) !== OUTLINE_FORMAT) return null;
    const at = slot + Slot.outline;
    const count = ft.short(at + Outline.pointCount);
    return {
      points: new Int32Array(ft.u8.buffer, ft.int(at + Outline.points), 2 * count),
      tags: ft.bytes(ft.int(at + Outline.tags), count),
      ends: new Int16Array(ft.u8.buffer, ft.int(at + Outline.contours), ft.short(at + Outline.contourCount)),
    };
  }

  glyphOf(character: number): number {
    return this.ft.c.FT_Get_Char_Index(this.face, character);
  }

  /** `size` counts 64ths of a pixel. False if the font cannot have it. */
  select(size: number, matrix: Matrix): boolean {
    const { ft, face } = this;
    const isIdentity = matrix[0] === 0x10000 && matrix[1] === 0 && matrix[2] === 0 && matrix[3] === 0x10000;
    ft.set(ft.int(face + Face.internal), ...matrix, 0, 0, Number(!isIdentity));
    if (size === this.size) return true;
    ft.set(ft.scratch, 0, size, size, 72, 72);
    this.size = ft.c.FT_Request_Size(face, ft.scratch) === 0 ? size : 0;
    return this.size !== 0;
  }

  /** It is hinted for `mode`. */
  load(glyph: number, flags: number, mode = 0): boolean {
    return this.ft.c.FT_Load_Glyph(this.face, glyph, flags | (mode << 16)) === 0;
  }

  /** Offers an outline to each renderer in turn, as `FT_Render_Glyph` does, which this build has inlined. */
  render(mode: number): GlyphBitmap | null {
    const { ft, slot } = this;
    let error = ft.int(slot + Slot.format) === OUTLINE_FORMAT ? CANNOT_RENDER : 0;
    for (
      let node = ft.int(ft.library + Library.renderers);
      node !== 0 && error === CANNOT_RENDER;
      node = ft.int(node + ListNode.next)
    ) {
      const renderer = ft.int(node + ListNode.data);
      if (ft.int(renderer + Renderer.format) === OUTLINE_FORMAT)
        error = ft.call(ft.int(renderer + Renderer.render), renderer, slot, mode, 0) & 255;
    }
    if (error !== 0) return null;
    const [rows, width, pitch, buffer] = [Bitmap.rows, Bitmap.width, Bitmap.pitch, Bitmap.buffer].map((field) =>
      ft.int(slot + Slot.bitmap + field),
    );
    const pixelMode = ft.u8[slot + Slot.bitmap + Bitmap.pixelMode];
    return {
      left: ft.int(slot + Slot.left),
      top: ft.int(slot + Slot.top),
      width,
      rows,
      pitch,
      pixelMode,
      bytes: ft.bytes(buffer, rows * pitch),
    };
  }

  close(): void {
    this.ft.c.FT_Done_Face(this.face);
    this.ft.c.free(this.file);
  }

  private get slot(): number {
    return this.ft.int(this.face + Face.slot);
  }
}
