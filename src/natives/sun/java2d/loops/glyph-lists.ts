// Draws the images of a run of glyphs.
import type { Handle } from "../../../../classes/objects/handle.js";
import { ArrayHeader } from "../../../../memory/object-layout.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { GlyphInfo } from "../../font/strike-cache.js";
import { multiply, OPAQUE } from "../pixel-math.js";
import { blenderFor } from "./blender.js";
import { Brush } from "./brush.js";
import { Rule } from "./rules.js";

const float = Math.fround;

/** Draws the part of a glyph that is inside the clip, whose coverage is at the address `at`. */
type Painter = (x: number, y: number, width: number, height: number, at: number, stride: number) => void;

/** `paintLcd` is for the images that have three bytes for each pixel. */
function drawGlyphs(
  { memory, nativeMemory }: NativeEnv,
  { clip }: Brush,
  list: Handle,
  from: number,
  to: number,
  paint: Painter,
  paintLcd?: Painter,
) {
  const { view } = memory;
  const images = list.getObject("images").target + ArrayHeader.end;
  const positions = list.getBoolean("usePositions") ? list.getObject("positions").floats() : null;
  const usesThirds = paintLcd !== undefined && list.getBoolean("lcdSubPixPos");
  let [penX, penY] = [list.getFloat("gposx"), list.getFloat("gposy")];
  for (let index = from; index < to; index++) {
    const address = memory.word(images + 8 * index) + memory.word(images + 8 * index + 4) * 2 ** 32;
    if (address === 0) continue;
    const glyph = nativeMemory.offsetOf(address) >>> 0;
    const width = view.getUint16(glyph + GlyphInfo.width, true);
    const rowBytes = view.getUint16(glyph + GlyphInfo.rowBytes, true);
    const isLcd = paintLcd !== undefined && rowBytes !== width;
    const nudge = isLcd && usesThirds ? float(0.1666667 - 0.5) : 0;
    const originX = float((positions ? float(penX + positions[2 * index]) : penX) + nudge);
    const originY = float((positions ? float(penY + positions[2 * index + 1]) : penY) + nudge);
    const exactLeft = float(originX + view.getFloat32(glyph + GlyphInfo.topLeftX, true));
    const thirds = nudge === 0 ? 0 : Math.trunc(float(exactLeft - Math.floor(exactLeft)) * 3);
    const left = Math.floor(exactLeft) + Math.sign(thirds);
    const top = Math.floor(float(originY + view.getFloat32(glyph + GlyphInfo.topLeftY, true)));
    if (!positions) {
      penX = float(penX + view.getFloat32(glyph + GlyphInfo.advanceX, true));
      penY = float(penY + view.getFloat32(glyph + GlyphInfo.advanceY, true));
    }
    const x = Math.max(left, clip.x1);
    const count = Math.min(left + width, clip.x2) - x;
    const bottom = Math.min(top + view.getUint16(glyph + GlyphInfo.height, true), clip.y2);
    const start = glyph + GlyphInfo.end + (x - left) * (isLcd ? 3 : 1) + ((3 - thirds) % 3);
    const y = Math.max(top, clip.y1);
    if (count > 0 && y < bottom)
      (isLcd ? paintLcd : paint)(x | 0, y | 0, count | 0, (bottom - y) | 0, start + (y - top) * rowBytes, rowBytes);
  }
  list.setFloat("gposx", penX);
  list.setFloat("gposy", penY);
}

const solidPainter = (brush: Brush, least: number): Painter => brush.stencil.bind(brush, least);

function smoothPainter(brush: Brush, graphics: Handle): Painter {
  const { surface } = brush;
  const { alpha, isIndexed } = surface.format;
  const blender = blenderFor(surface, Rule.srcOver);
  const color = graphics.getInt("eargb") | (alpha === "none" || isIndexed ? OPAQUE : 0);
  // The inside of a glyph is not dithered.
  const paintInside = isIndexed ? solidPainter(brush, 255) : null;
  return (x, y, width, height, at, stride) => {
    blender.fill(x, y, width, height, color, at, stride);
    paintInside?.(x, y, width, height, at, stride);
  };
}

class GammaCurves {
  private readonly known: Partial<Record<number, Uint8Array[]>> = {};

  /** To linear light and back. The contrast is a gamma, in hundredths. */
  of(contrast: number): Uint8Array[] {
    const curve = (power: number) =>
      Uint8Array.from({ length: 256 }, (_, i) => (power === 1 ? i : 255 * (i / 255) ** power));
    return (this.known[contrast] ??= [curve(contrast / 100), curve(100 / contrast)]);
  }
}

/** Each channel has a coverage of its own, and is blended in the light that the contrast stands for. The surface is opaque. */
function lcdPainter({ surface }: Brush, graphics: Handle, isRgb: boolean, curves: GammaCurves): Painter {
  const { u8 } = surface.memory;
  const [toLinear, fromLinear] = curves.of(graphics.getInt("lcdTextContrast"));
  const color = graphics.getInt("eargb");
  const row = surface.shared.targetRow;
  const paintRow = (x: number, y: number, count: number, at: number) => {
    surface.read(x, y, count, row);
    for (let i = 0; i < count; i++, at += 3) {
      if ((u8[at] | u8[at + 1] | u8[at + 2]) === 0) continue;
      let pixel = OPAQUE;
      for (let channel = 0; channel < 3; channel++) {
        const coverage = u8[at + channel];
        const shift = 8 * (isRgb ? 2 - channel : channel);
        const ink = multiply(coverage, toLinear[(color >> shift) & 255]);
        pixel |= fromLinear[ink + multiply(255 - coverage, toLinear[(row[i] >> shift) & 255])] << shift;
      }
      row[i] = (u8[at] & u8[at + 1] & u8[at + 2]) === 255 ? color : pixel;
    }
    surface.write(x, y, count, row);
  };
  return (x, y, width, height, at, stride) => {
    for (let line = 0; line < height; line++) paintRow(x, y + line, width, at + line * stride);
  };
}

export const glyphListNatives = () => [
  nativesOf("sun/java2d/loops/DrawGlyphList", {
    "DrawGlyphList(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Lsun/font/GlyphList;II)V"(
      env,
      _self,
      graphics,
      data,
      list,
      from,
      to,
    ) {
      const brush = new Brush(env, graphics, data);
      drawGlyphs(env, brush, list, from, to, solidPainter(brush, 1));
    },
  }),
  nativesOf("sun/java2d/loops/DrawGlyphListAA", {
    "DrawGlyphListAA(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Lsun/font/GlyphList;II)V"(
      env,
      _self,
      graphics,
      data,
      list,
      from,
      to,
    ) {
      const brush = new Brush(env, graphics, data);
      drawGlyphs(env, brush, list, from, to, smoothPainter(brush, graphics));
    },
  }),
  nativesOf("sun/java2d/loops/DrawGlyphListLCD", {
    "DrawGlyphListLCD(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Lsun/font/GlyphList;II)V"(
      env,
      _self,
      graphics,
      data,
      list,
      from,
      to,
    ) {
      const brush = new Brush(env, graphics, data);
      drawGlyphs(
        env,
        brush,
        list,
        from,
        to,
        solidPainter(brush, 1),
        lcdPainter(brush, graphics, list.getBoolean("lcdRGBOrder"), env.state(GammaCurves)),
      );
    },
  }),
];
