// A font at one size, transform and quality: what the library calls a scaler context. It asks of FreeType what OpenJDK asks.
import {
  type FontFace,
  type GlyphBitmap,
  Load,
  type Matrix,
  PixelMode,
  RenderMode,
} from "../../graphics/fonts/freetype.js";
import { embolden, type Segment, segmentsOf } from "../../graphics/fonts/outlines.js";
import { PointerTable } from "../../os/c-memory.js";
import type { GlyphImage } from "./strike-cache.js";

const float = Math.fround;

/** The numbers of `SunHints`. Those above `on` are for LCDs, and the last two of them have vertical stripes of colour. */
const Antialiasing = { off: 1, on: 2, firstVertical: 6 } as const;
const FRACTIONAL_METRICS_ON = 2;

const ONE = 0x10000;
/** The shear of a synthetic italic: 12 degrees. */
const OBLIQUE = 0x366a;
const MAX_SIZE = 16384;
const MAX_IMAGE_SIDE = 1024;
const FIRST_INVISIBLE_GLYPH = 0xfffe;

/** `FT_MulFix`. */
const multiplyFixed = (a: number, b: number) => Math.sign(a * b) * Math.round(Math.abs(a * b) / ONE) + 0;

export class Strike {
  private readonly size: number;
  private readonly transform: Matrix;
  private readonly mode: number;
  private readonly loadFlags: number;
  private readonly hasFractionalMetrics: boolean;

  constructor(
    private readonly face: FontFace,
    [a, b, c, d]: Float64Array,
    antialiasing: number,
    fractionalMetrics: number,
    private readonly isBold: boolean,
    private readonly isItalic: boolean,
  ) {
    const wanted = Math.sqrt(c * c + d * d);
    const size = Math.min(Math.max(wanted, 1), MAX_SIZE);
    const [xx, xy, yx, yy] = [a, -c, -b, d].map((value) => (float(value / size) * ONE) | 0);
    const isSmooth = antialiasing === Antialiasing.on;
    this.size = Math.trunc(size * 64);
    this.transform = [xx, xy, yx, yy];
    this.hasFractionalMetrics = fractionalMetrics === FRACTIONAL_METRICS_ON || wanted > MAX_SIZE;
    const lcd = antialiasing < Antialiasing.firstVertical ? RenderMode.lcd : RenderMode.lcdVertical;
    this.mode = antialiasing === Antialiasing.off ? RenderMode.mono : isSmooth ? RenderMode.gray : lcd;
    const isUpright = xy === 0 && yx === 0 && xx > 0 && xx === yy;
    const takesBitmaps = isUpright && !isSmooth && !this.hasFractionalMetrics && !isBold && !isItalic;
    this.loadFlags = (takesBitmaps ? 0 : Load.noBitmap) | (isSmooth && this.hasFractionalMetrics ? Load.noHinting : 0);
  }

  /** As the constructor of `StrikeMetrics` takes them. */
  get metrics(): number[] {
    const { ascender, descender, height, scale, scaledHeight, maxAdvance } = this.face.metrics;
    const pixels = (units: number) => float(float(units) * float(scale)) / ONE / 64;
    const [ascent, descent] = [-pixels(ascender), -pixels(descender)];
    const leading = float(float(pixels(height) + ascent) - descent);
    const slant = this.isItalic ? Math.trunc((scaledHeight * OBLIQUE) / ONE) : 0;
    const [xx, xy, yx, yy] = this.transform.map((value) => value / ONE);
    const vector = (x: number, y: number) => [xx * x - xy * y, -yx * x + yy * y];
    const widest = (maxAdvance + slant + this.boldness) / 64;
    return [...vector(0, ascent), ...vector(0, descent), 0, 0, ...vector(0, leading), ...vector(widest, 0)];
  }

  /** Must come before any other use, since strikes share their face. False if the font cannot have this size. */
  select(): boolean {
    const [xx, xy, yx, yy] = this.transform;
    const shear = this.isItalic ? OBLIQUE : 0;
    return this.face.select(this.size, [xx, xy + multiplyFixed(xx, shear), yx, yy + multiplyFixed(yx, shear)]);
  }

  advanceOf(glyph: number): [x: number, y: number] {
    return this.face.load(glyph, this.loadFlags, this.mode) ? this.advance() : [0, 0];
  }

  /** Null if it is damaged or too large. The library draws large glyphs from their outlines. */
  imageOf(glyph: number): GlyphImage | null {
    const { face } = this;
    if (!face.load(glyph, this.loadFlags, this.mode)) return null;
    const [advanceX, advanceY] = this.advance();
    this.embolden();
    if (isTooLarge(face.outline?.points ?? [])) return null;
    const bitmap = face.render(this.mode);
    const image = bitmap && Math.max(bitmap.width, bitmap.rows) <= MAX_IMAGE_SIDE ? coverageOf(bitmap) : null;
    return image && { advanceX, advanceY, ...image };
  }

  /** Unhinted, and moved by whole 64ths. */
  outlineOf(glyph: number, x = 0, y = 0): Segment[] {
    const points = this.pointsOf(glyph);
    for (let i = 0; i < points.length; i++) points[i] += Math.trunc((i & 1 ? -y : x) * 64);
    return points.length > 0 ? segmentsOf(this.face.outline!) : [];
  }

  pointsOf(glyph: number): Int32Array {
    if (glyph >= FIRST_INVISIBLE_GLYPH || !this.face.load(glyph, Load.noHinting | Load.noBitmap))
      return new Int32Array();
    this.embolden();
    return this.face.outline?.points ?? new Int32Array();
  }

  /** How much thicker a synthetic bold is: a 32nd of the em. */
  private get boldness(): number {
    return this.isBold ? multiplyFixed(this.face.unitsPerEm, this.face.metrics.scale) >> 5 : 0;
  }

  private embolden(): void {
    const outline = this.isBold && !this.face.isBlank ? this.face.outline : null;
    if (outline) embolden(outline, this.boldness);
  }

  private advance(): [x: number, y: number] {
    const { x, y, linear } = this.face.advance;
    const [xx, , yx] = this.transform;
    const extra = linear === 0 || this.face.isBlank ? 0 : this.boldness;
    const exact = float((linear + (extra << 10)) / ONE);
    if (this.hasFractionalMetrics) return [(exact * xx) / ONE, -((exact * yx) / ONE)];
    return [x && (x + multiplyFixed(extra, xx)) / 64, y && -(y + multiplyFixed(extra, yx)) / 64];
  }
}

export class Strikes extends PointerTable<Strike> {}

function isTooLarge(points: ArrayLike<number>): boolean {
  return [0, 1].some((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (let i = axis; i < points.length; i += 2)
      [low, high] = [Math.min(low, points[i] >> 6), Math.max(high, points[i] >> 6)];
    return high - low > MAX_IMAGE_SIDE;
  });
}

function coverageOf({
  left,
  top,
  width,
  rows,
  pitch,
  pixelMode,
  bytes,
}: GlyphBitmap): Omit<GlyphImage, "advanceX" | "advanceY"> | null {
  const image = (columns: number, height: number, rowBytes: number, at: (x: number, y: number) => number) => {
    const pixels = new Uint8Array(rowBytes * height);
    for (let y = 0; y < height; y++) for (let x = 0; x < rowBytes; x++) pixels[y * rowBytes + x] = at(x, y);
    return { left, top: -top, width: columns, height, rowBytes, pixels };
  };
  if (width === 0) return image(0, rows, 0, () => 0);
  switch (pixelMode) {
    case PixelMode.mono:
      return image(width, rows, width, (x, y) => ((bytes[y * pitch + (x >> 3)] >> (7 - (x & 7))) & 1) * 255);
    case PixelMode.gray:
      return image(width, rows, width, (x, y) => bytes[y * pitch + x]);
    case PixelMode.gray4:
      return image(width, rows, width, (x, y) => ((bytes[y * pitch + (x >> 1)] >> (x & 1 ? 0 : 4)) & 15) * 17);
    case PixelMode.lcd:
      // A blank pixel on each side lets it be drawn a third of a pixel further on.
      return {
        ...image(width / 3 + 1, rows, width + 6, (x, y) => (x < 3 || x >= width + 3 ? 0 : bytes[y * pitch + x - 3])),
        left: left - 1,
      };
    case PixelMode.lcdVertical:
      return image(width, rows / 3, 3 * width, (x, y) => bytes[(3 * y + (x % 3)) * pitch + Math.floor(x / 3)]);
    default:
      return null;
  }
}
