import type { Handle } from "../../../../classes/objects/handle.js";
import { javaLang } from "../../../../control/java-error.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { PointerTable } from "../../../os/c-memory.js";
import { PathSpans } from "./path-spans.js";

/** Those of `PathIterator`. The types between them are the numbers of their points. */
const SEG_MOVETO = 0;
const SEG_CLOSE = 4;
const WIND_EVEN_ODD = 0;

class Iterators extends PointerTable<PathSpans> {}

export function spansOf(env: NativeEnv, iterator: Handle): PathSpans {
  const pointer = iterator.getLong("pData");
  if (pointer === 0n) throw javaLang("NullPointerException", "private data");
  return env.state(Iterators).get(pointer);
}

function appendPolygon(env: NativeEnv, self: Handle, xs: Handle, ys: Handle, count: number, dx: number, dy: number) {
  if (xs.isNull || ys.isNull) throw javaLang("NullPointerException", "polygon data arrays");
  if (xs.length < count || ys.length < count) throw javaLang("ArrayIndexOutOfBoundsException", "polygon data arrays");
  const spans = spansOf(env, self);
  const [x, y] = [xs.ints(), ys.ints()];
  spans.isEvenOdd = true;
  for (let i = 0; i < count; i++) {
    const point = [Math.fround(x[i] + dx), Math.fround(y[i] + dy)];
    if (i === 0) spans.moveTo(point);
    else spans.segmentTo(point);
  }
  spans.close();
}

const segmentTo = (env: NativeEnv, self: Handle, ...points: number[]) => spansOf(env, self).segmentTo(points);
const close = (env: NativeEnv, self: Handle) => spansOf(env, self).close();

export const shapeSpanIteratorNatives = () => [
  nativesOf("sun/java2d/pipe/ShapeSpanIterator", {
    "setNormalize(Z)V": (env, self, isNormalizing) =>
      self.setLong("pData", env.state(Iterators).add(new PathSpans(isNormalizing))),
    "setOutputAreaXYXY(IIII)V": (env, self, x1, y1, x2, y2) =>
      void Object.assign(spansOf(env, self).area, { x1, y1, x2, y2 }),
    "setRule(I)V"(env, self, rule) {
      spansOf(env, self).isEvenOdd = rule === WIND_EVEN_ODD;
    },

    "appendPoly([I[IIII)V": appendPolygon,
    "addSegment(I[F)V"(env, self, type, coordinates) {
      if (type < SEG_MOVETO || type > SEG_CLOSE) throw javaLang("InternalError", "bad path segment type");
      const points = [...coordinates.floats().subarray(0, 2 * Math.max(type, 1))];
      if (type === SEG_MOVETO) spansOf(env, self).moveTo(points);
      else if (type === SEG_CLOSE) close(env, self);
      else segmentTo(env, self, ...points);
    },
    "moveTo(FF)V": (env, self, x, y) => spansOf(env, self).moveTo([x, y]),
    "lineTo(FF)V": segmentTo,
    "quadTo(FFFF)V": segmentTo,
    "curveTo(FFFFFF)V": segmentTo,
    "closePath()V": close,
    "pathDone()V": close,

    "getPathBox([I)V": (env, self, box) => box.ints().set(spansOf(env, self).pathBox),
    "intersectClipBox(IIII)V": (env, self, x1, y1, x2, y2) => void spansOf(env, self).area.intersect(x1, y1, x2, y2),
    "skipDownTo(I)V": (env, self, y) => spansOf(env, self).skipDownTo(y),
    "nextSpan([I)Z"(env, self, box) {
      const spans = spansOf(env, self);
      if (!spans.next()) return false;
      box.ints().set([spans.left, spans.y, spans.right, spans.y + 1]);
      return true;
    },
    "getNativeIterator()J": (_env, self) => self.getLong("pData"),
    "getNativeConsumer()J": (_env, self) => self.getLong("pData"),
    "dispose()V"(env, self) {
      env.state(Iterators).remove(self.getLong("pData"));
      self.setLong("pData", 0n);
    },
  }),
];
