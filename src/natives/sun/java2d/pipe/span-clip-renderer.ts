import type { Handle } from "../../../../classes/objects/handle.js";
import { javaLang } from "../../../../control/java-error.js";
import { nativesOf } from "../../../native-method.js";
import { Box, forEachBox } from "../region.js";

/** Clears what a clip leaves out of a tile of coverage, and shrinks `band`, the tile's box, to what remains. */
function clipTile(iterator: Handle, alpha: Handle, offset: number, stride: number, band: Handle, isFilled: boolean) {
  const [left, top, right, bottom] = band.ints();
  const tile = alpha.bytes();
  const width = right - left;
  if (offset < 0 || offset + (bottom - top - 1) * stride + width > tile.length)
    throw javaLang("ArrayIndexOutOfBoundsException", "alpha tile array");
  const inside = new Uint8Array(width * (bottom - top));
  const kept = new Box(right, bottom, left, top);
  forEachBox(iterator.getObject("region"), new Box(left, top, right, bottom), (x1, y1, x2, y2) => {
    for (let y = y1 - top; y < y2 - top; y++) inside.fill(255, y * width + x1 - left, y * width + x2 - left);
    [kept.x1, kept.y1] = [Math.min(kept.x1, x1), Math.min(kept.y1, y1)];
    [kept.x2, kept.y2] = [Math.max(kept.x2, x2), Math.max(kept.y2, y2)];
  });
  for (let y = kept.y1 - top; y < kept.y2 - top; y++) {
    for (let x = 0, at = offset + y * stride; x < width; x++, at++)
      tile[at] = (isFilled ? 255 : tile[at]) & inside[y * width + x];
  }
  band.ints().set([kept.x1, kept.y1, kept.x2, kept.y2]);
}

export const spanClipRendererNatives = () => [
  nativesOf("sun/java2d/pipe/SpanClipRenderer", {
    "fillTile(Lsun/java2d/pipe/RegionIterator;[BII[I)V": (_env, _self, ...tile) => clipTile(...tile, true),
    "eraseTile(Lsun/java2d/pipe/RegionIterator;[BII[I)V": (_env, _self, ...tile) => clipTile(...tile, false),
  }),
];
