// Draws an image through an affine transform.
import { nativesOf } from "../../../native-method.js";
import { toFixedPoint } from "../pixel-math.js";
import { Box, forEachBox, visibleBox } from "../region.js";
import { ROW, Surface } from "../surface.js";
import { blenderOf } from "./blender.js";
import { NO_MASK } from "./rules.js";
import { Sampler } from "./sampler.js";

export const transformHelperNatives = () => [
  nativesOf("sun/java2d/loops/TransformHelper", {
    /** `inverse` takes the target's pixels, moved by `shiftX` and `shiftY`, to the source's box. */
    "Transform(Lsun/java2d/loops/MaskBlit;Lsun/java2d/SurfaceData;Lsun/java2d/SurfaceData;Ljava/awt/Composite;Lsun/java2d/pipe/Region;Ljava/awt/geom/AffineTransform;IIIIIIIII[III)V"(
      env,
      _self,
      _blit,
      from,
      to,
      composite,
      clip,
      inverse,
      interpolation,
      sx1,
      sy1,
      sx2,
      sy2,
      dx1,
      dy1,
      dx2,
      dy2,
      edgeArray,
      shiftX,
      shiftY,
    ) {
      const [source, target] = [new Surface(env, from), new Surface(env, to)];
      const sourceBox = new Box(0, 0, source.width, source.height).intersect(sx1, sy1, sx2, sy2);
      const box = visibleBox(target, clip).intersect(dx1, dy1, dx2, dy2);
      if (box.isEmpty || sourceBox.isEmpty) return;

      const [m00, m01, m02, m10, m11, m12] = ["00", "01", "02", "10", "11", "12"].map((at) =>
        inverse.getDouble(`m${at}`),
      );
      const [centerX, centerY] = [shiftX + box.x1 + 0.5, shiftY + box.y1 + 0.5];
      const [originX, originY] = [m00 * centerX + m01 * centerY + m02, m10 * centerX + m11 * centerY + m12].map(
        toFixedPoint,
      );
      const [xAcross, xDown, yAcross, yDown] = [m00, m01, m10, m11].map(toFixedPoint);
      const sourceX = (x: number, y: number) => originX + (y - box.y1) * xDown + (x - box.x1) * xAcross;
      const sourceY = (x: number, y: number) => originY + (y - box.y1) * yDown + (x - box.x1) * yAcross;
      const isInside = (x: number, y: number) =>
        sourceX(x, y) >= 0 && sourceX(x, y) < sx2 - sx1 && sourceY(x, y) >= 0 && sourceY(x, y) < sy2 - sy1;

      // The top and the bottom, then where the image starts and ends in each row.
      const edges = edgeArray.isNull ? new Int32Array(2 + 2 * (box.y2 - box.y1)) : edgeArray.ints();
      edges.set([box.y1, box.y2]);
      for (let y = box.y1, at = 2; y < box.y2; y++) {
        let [left, right] = [box.x1, box.x2];
        while (left < right && !isInside(left, y)) left++;
        while (left < right && !isInside(right - 1, y)) right--;
        edges[at++] = left;
        edges[at++] = right;
      }

      const sample = env.state(Sampler).of(source, sourceBox, interpolation);
      const blender = blenderOf(target, composite);
      forEachBox(clip, box, (x1, y1, x2, y2) => {
        for (let y = y1; y < y2; y++) {
          const at = 2 + 2 * (y - box.y1);
          const end = Math.min(x2, edges[at + 1]);
          for (let x = Math.max(x1, edges[at]); x < end; x += ROW) {
            const count = Math.min(ROW, end - x);
            blender.blit(
              x,
              y,
              count,
              sample(sourceX(x, y), sourceY(x, y), xAcross, yAcross, count),
              "premultiplied",
              NO_MASK,
            );
          }
        }
      });
    },
  }),
];
