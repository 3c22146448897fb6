// Copies and blends a rectangle of one surface onto another.
import type { Handle } from "../../../../classes/objects/handle.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { premultiply, unpremultiply } from "../pixel-math.js";
import { forEachBox, visibleBox } from "../region.js";
import { areEqual, ROW, Surface } from "../surface.js";
import { blenderOf } from "./blender.js";
import { isXor, xorBits } from "./brush.js";
import { maskAddress } from "./mask-fill.js";
import { type Blender, NO_MASK } from "./rules.js";

/** Puts the raw pixels of a source, which it may spoil, at a place in the target. */
type RowWriter = (x: number, y: number, count: number, row: Int32Array) => void;

function haveSamePixels(source: Surface, target: Surface): boolean {
  if (source.format !== target.format) return source.format.name === "IntArgb" && target.format.name === "IntRgb";
  if (!source.format.isIndexed) return true;
  const colors = source.usedColors;
  return areEqual(colors, target.usedColors.subarray(0, colors.length));
}

/** Replaces the target's pixels. An opaque target ignores the source's alpha. */
export function copier(source: Surface, target: Surface): RowWriter {
  if (haveSamePixels(source, target)) return (x, y, count, row) => target.writeRaw(x, y, count, row);
  const [from, to] = [source.format.alpha, target.format.alpha];
  return (x, y, count, row) => {
    source.format.decode(row, count, source, x, y);
    if (from === "premultiplied" && to !== from) for (let i = 0; i < count; i++) row[i] = unpremultiply(row[i]);
    if (from === "straight" && to === "premultiplied") for (let i = 0; i < count; i++) row[i] = premultiply(row[i]);
    target.write(x, y, count, row);
  };
}

export function blending(source: Surface, blender: Blender, maskAt = (_x: number, _y: number) => NO_MASK): RowWriter {
  return (x, y, count, row) => {
    source.format.decode(row, count, source, x, y);
    blender.blit(x, y, count, row, source.format.alpha, maskAt(x, y));
  };
}

/** From `IntArgb`. A pixel counts if it is at least half opaque. */
function flipper(target: Surface, composite: Handle): RowWriter {
  const { targetRow, touched } = target.shared;
  return (x, y, count, row) => {
    for (let i = 0; i < count; i++) touched[i] = row[i] >>> 31;
    if (target.format.alpha === "premultiplied") for (let i = 0; i < count; i++) row[i] = premultiply(row[i]);
    if (!target.format.isIndexed || target.format.isGray) target.format.encode(row, count, target, x, y);
    else for (let i = 0; i < count; i++) row[i] = target.palette.nearest(row[i]);
    target.readRaw(x, y, count, targetRow);
    for (let i = 0; i < count; i++) if (touched[i]) targetRow[i] ^= xorBits(composite, row[i]);
    target.writeRaw(x, y, count, targetRow);
  };
}

type Placement = [sourceX: number, sourceY: number, x: number, y: number, width: number, height: number];

/** A null `write` means that the bytes are copied as they are. */
function transfer(source: Surface, target: Surface, clip: Handle, placement: Placement, write: RowWriter | null): void {
  const [sourceX, sourceY, left, top, width, height] = placement;
  const [dx, dy] = [sourceX - left, sourceY - top];
  const box = visibleBox(target, clip)
    .intersect(left, top, left + width, top + height)
    .intersect(-dx, -dy, source.width - dx, source.height - dy);
  const row = target.shared.sourceRow;
  forEachBox(clip, box, (x1, y1, x2, y2) => {
    for (let y = y1; y < y2; y++) {
      if (!write)
        target.memory.u8.copyWithin(
          target.addressOf(x1, y),
          source.addressOf(x1 + dx, y + dy),
          source.addressOf(x2 + dx, y + dy),
        );
      for (let x = x1; write && x < x2; x += ROW) {
        const count = Math.min(ROW, x2 - x);
        source.readRaw(x + dx, y + dy, count, row);
        write(x, y, count, row);
      }
    }
  });
}

function blit(
  env: NativeEnv,
  _self: Handle,
  from: Handle,
  to: Handle,
  composite: Handle,
  clip: Handle,
  ...placement: Placement
) {
  const [source, target] = [new Surface(env, from), new Surface(env, to)];
  if (!composite.isNull && isXor(composite))
    return transfer(source, target, clip, placement, flipper(target, composite));
  const isPlain = target.format.bits >= 8 && haveSamePixels(source, target);
  transfer(source, target, clip, placement, isPlain ? null : copier(source, target));
}

export const blitNatives = () => [
  nativesOf("sun/java2d/loops/Blit", {
    "Blit(Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;IIIIII)V": blit,
  }),
  nativesOf("sun/java2d/loops/MaskBlit", {
    "MaskBlit(Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;IIIIII[BII)V"(
      env,
      _self,
      from,
      to,
      composite,
      clip,
      sourceX,
      sourceY,
      left,
      top,
      width,
      height,
      mask,
      offset,
      stride,
    ) {
      if (width <= 0 || height <= 0) return;
      const [source, target] = [new Surface(env, from), new Surface(env, to)];
      const start = maskAddress(mask, offset, stride, width, height);
      const maskAt = (x: number, y: number) => (start === NO_MASK ? NO_MASK : start + (y - top) * stride + x - left);
      const write = blending(source, blenderOf(target, composite), maskAt);
      transfer(source, target, clip, [sourceX, sourceY, left, top, width, height], write);
    },
  }),
];
