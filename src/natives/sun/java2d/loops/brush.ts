import type { Handle } from "../../../../classes/objects/handle.js";
import type { NativeEnv } from "../../../env.js";
import { type Box, visibleBox } from "../region.js";
import { ROW, Surface } from "../surface.js";
import { SourceOver } from "./source-over.js";

/** Below this many pixels, a loop is quicker than `fill`. */
const SHORT_SPAN = 24;

export const isXor = (composite: Handle) => composite.class.name === "sun/java2d/loops/XORComposite";

/** The bits that XOR mode flips to draw a raw pixel. */
export function xorBits(composite: Handle, pixel: number): number {
  return (pixel ^ composite.getInt("xorPixel")) & ~composite.getInt("alphaMask");
}

/** Sets pixels to the colour of a `SunGraphics2D`, or flips them in XOR mode, within the bounds of its clip. */
export class Brush {
  readonly surface: Surface;
  readonly clip: Box;
  private readonly pixel: number;
  private readonly flips: boolean;
  private readonly setsInts: boolean;
  private over: SourceOver | undefined = undefined;

  constructor(env: NativeEnv, graphics: Handle, data: Handle) {
    const composite = graphics.getObject("composite");
    this.surface = new Surface(env, data);
    this.clip = visibleBox(this.surface, graphics.getObject("clipRegion"));
    this.flips = isXor(composite);
    this.pixel = this.flips ? xorBits(composite, graphics.getInt("pixel")) : graphics.getInt("pixel");
    this.setsInts = !this.flips && this.surface.hasInts;
  }

  /** From `left` up to `right`. */
  span(left: number, right: number, y: number): void {
    const { surface, clip, pixel } = this;
    const x1 = Math.max(left, clip.x1);
    const x2 = Math.min(right, clip.x2);
    if (!(x1 < x2 && y >= clip.y1 && y < clip.y2)) return;
    if (this.setsInts) {
      const { i32 } = surface.memory;
      const start = surface.addressOf(x1, y) >>> 2;
      const end = start + ((x2 - x1) | 0);
      if (end - start >= SHORT_SPAN) i32.fill(pixel, start, end);
      else for (let at = start; at < end; at++) i32[at] = pixel;
      return;
    }
    const row = surface.shared.runRow;
    for (let x = x1; x < x2; x += ROW) {
      const count = Math.min(ROW, x2 - x);
      if (this.flips) surface.readRaw(x, y, count, row);
      for (let i = 0; i < count; i++) row[i] = this.flips ? row[i] ^ pixel : pixel;
      surface.writeRaw(x, y, count, row);
    }
  }

  box(x1: number, y1: number, x2: number, y2: number): void {
    for (let y = Math.max(y1, this.clip.y1); y < Math.min(y2, this.clip.y2); y++) this.span(x1, x2, y);
  }

  /** The pixels of a box inside the clip whose bytes in a mask are at least `least`. */
  stencil(least: number, x: number, y: number, width: number, height: number, mask: number, stride: number): void {
    const { surface, pixel } = this;
    if (this.setsInts) {
      const { loops } = (this.over ??= surface.env.state(SourceOver));
      return loops.stencil(surface.addressOf(x, y), width, mask, least, pixel, height, surface.stride, stride);
    }
    const { u8 } = surface.memory;
    for (let row = y; row < y + height; row++, mask += stride)
      for (let i = 0; i < width; i++) if (u8[mask + i] >= least) this.span(x + i, x + i + 1, row);
  }

  /** Bresenham's line, computed only where it is inside the clip. An open one lacks its last pixel. */
  line(x1: number, y1: number, x2: number, y2: number, isOpen = false): void {
    const { clip } = this;
    const isWide = Math.abs(x2 - x1) >= Math.abs(y2 - y1);
    const [major, minor, along, across] = isWide ? [x1, y1, x2 - x1, y2 - y1] : [y1, x1, y2 - y1, x2 - x1];
    const [low, high] = isWide ? [clip.x1, clip.x2 - 1] : [clip.y1, clip.y2 - 1];
    const length = Math.abs(along);
    const first = Math.max(0, along < 0 ? major - high : low - major);
    const last = Math.min(isOpen ? length - 1 : length, along < 0 ? major - low : high - major);
    for (let step = first; step <= last; step++) {
      const a = along < 0 ? major - step : major + step;
      const drift = across === 0 ? 0 : Math.floor((2 * step * Math.abs(across) + length) / (2 * length));
      const b = across < 0 ? minor - drift : minor + drift;
      if (isWide) this.span(a, a + 1, b);
      else this.span(b, b + 1, a);
    }
  }
}
