// Scaling to the nearest neighbour.
import { nativesOf } from "../../../native-method.js";
import { forEachBox, visibleBox } from "../region.js";
import { ROW, Surface } from "../surface.js";
import { blenderFor } from "./blender.js";
import { blending, copier } from "./blits.js";
import { Rule } from "./rules.js";

/**
 * One axis. As in OpenJDK, source positions have `shift` bits of fraction, and advance by a rounded step. So that its error
 * stays small, the position is computed afresh at the start of each tile.
 */
class Axis {
  readonly step: number;
  /** The target's pixels that may have a source. */
  readonly first: number;
  readonly end: number;
  private readonly scale: number;

  constructor(
    private readonly sourceFrom: number,
    private readonly sourceTo: number,
    private readonly from: number,
    to: number,
    private readonly shift: number,
  ) {
    const isTiny = to - from < 1;
    this.scale = ((sourceTo - sourceFrom) / (to - from)) * 2 ** shift;
    this.step = isTiny ? (sourceTo - sourceFrom) << shift : Math.trunc(this.scale);
    this.first = Math.ceil(from - 0.5);
    this.end = isTiny ? this.first + 1 : Math.ceil(to) + 1;
  }

  /** The source's pixel for each from `low` up to `high`, less those at either end that have none. */
  sample(low: number, high: number, tile: number, sourceSize: number): { first: number; sources: Int32Array } {
    const all = Array.from({ length: high - low }, (_, i) => {
      const within = (low + i - this.first) % tile;
      const tileStart = Math.ceil((low + i - within + 0.5 - this.from) * this.scale - 0.5);
      return this.sourceFrom + Math.floor((tileStart + within * this.step) / 2 ** this.shift);
    });
    const isInside = (at: number) => at >= Math.max(this.sourceFrom, 0) && at < Math.min(this.sourceTo, sourceSize);
    return { first: low + all.findIndex(isInside), sources: Int32Array.from(all.filter(isInside)) };
  }
}

function tileSize(shift: number, step: number): number {
  if (step === 0) return 1;
  const bits = Math.min(shift, 31 - Math.clz32(step));
  return 1 << (bits >= 16 ? bits - 8 : bits >> 1);
}

export const scaledBlitNatives = () => [
  nativesOf("sun/java2d/loops/ScaledBlit", {
    "Scale(Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;IIIIDDDD)V"(
      env,
      self,
      from,
      to,
      _composite,
      clip,
      sx1,
      sy1,
      sx2,
      sy2,
      dx1,
      dy1,
      dx2,
      dy2,
    ) {
      if (sx2 <= sx1 || sy2 <= sy1) return;
      const [source, target] = [new Surface(env, from), new Surface(env, to)];
      const shift = Math.max(Math.clz32((sx2 - sx1) | (sy2 - sy1)) - 1, 0);
      const [across, down] = [new Axis(sx1, sx2, dx1, dx2, shift), new Axis(sy1, sy2, dy1, dy2, shift)];
      const box = visibleBox(target, clip).intersect(across.first, down.first, across.end, down.end);
      if (box.isEmpty) return;
      const tile = tileSize(shift, Math.min(across.step, down.step));
      const columns = across.sample(box.x1, box.x2, tile, source.width);
      const rows = down.sample(box.y1, box.y2, tile, source.height);
      box.intersect(
        columns.first,
        rows.first,
        columns.first + columns.sources.length,
        rows.first + rows.sources.length,
      );

      const sourceOver = env.area.bootClass("sun/java2d/loops/CompositeType").field("SrcOverNoEa");
      const blends = self.getObject("compositeType").address === self.getObject(sourceOver).address;
      const write = blends ? blending(source, blenderFor(target, Rule.srcOver)) : copier(source, target);
      const offsets = columns.sources.map((x) => x * (source.format.bits >> 3));
      const row = target.shared.sourceRow;
      forEachBox(clip, box, (x1, y1, x2, y2) => {
        for (let y = y1; y < y2; y++) {
          const rowOffset = (rows.sources[y - rows.first] * source.stride) | 0;
          for (let x = x1; x < x2; x += ROW) {
            const count = Math.min(ROW, x2 - x);
            for (let i = 0, column = x - columns.first; i < count; i++) row[i] = rowOffset + offsets[column + i];
            source.gatherRaw(row, count);
            write(x, y, count, row);
          }
        }
      });
    },
  }),
];
