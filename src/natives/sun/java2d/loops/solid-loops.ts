// The loops that draw in one colour, without blending.
import { call } from "../../../../classes/calls.js";
import type { JavaClass } from "../../../../classes/java-class.js";
import { defineNativeClass } from "../../../../classes/loading/native-class.js";
import { splitSignature } from "../../../../classes/method.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { callStatic, instantiate } from "../../../../classes/static-calls.js";
import { Access } from "../../../../classfile/access-flags.js";
import { javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import type { JavaThread } from "../../../../threads/java-thread.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { spansOf } from "../pipe/shape-span-iterator.js";
import { clamp } from "../pixel-math.js";
import { Brush } from "./brush.js";

const DRAW_HANDLER = "sun/java2d/loops/ProcessPath$DrawHandler";
const BRUSH_HANDLER = "sun/java2d/loops/BrushDrawHandler";

/** Paths go through the library's `ProcessPath`, which reports lines and spans to a handler. The VM defines one that has a brush. */
class PathDrawing {
  readonly brushes = new Map<JavaThread, Brush>();
}

const brushOf = (env: NativeEnv) => env.state(PathDrawing).brushes.get(env.thread)!;

/** OpenJDK moves the ends of a path's line onto the edge of the clip first, which bends it a little. */
function drawClippedLine(brush: Brush, from: number[], to: number[]): void {
  const { x1, y1, x2, y2 } = brush.clip;
  for (const [axis, low, high] of [
    [1, y1, y2 - 1 / 1024],
    [0, x1, x2 - 1 / 1024],
  ]) {
    for (const [end, other] of [
      [from, to],
      [to, from],
    ]) {
      const edge = clamp(end[axis], low, high);
      if (edge === end[axis]) continue;
      if (edge === low ? other[axis] < low : other[axis] > high) return;
      const share = (edge - end[axis]) * (other[1 - axis] - end[1 - axis]);
      end[1 - axis] = Math.trunc(end[1 - axis] + share / (other[axis] - end[axis]));
      end[axis] = Math.trunc(edge);
    }
  }
  brush.line(from[0], from[1], to[0], to[1]);
}

const handlerNatives = () =>
  nativesOf(BRUSH_HANDLER, {
    "drawLine(IIII)V": (env, _self, x1, y1, x2, y2) => drawClippedLine(brushOf(env), [x1, y1], [x2, y2]),
    "drawPixel(II)V": (env, _self, x, y) => brushOf(env).span(x, x + 1, y),
    "drawScanline(III)V": (env, _self, x1, x2, y) => brushOf(env).span(x1, x2 + 1, y),
  });

function defineHandler({ area }: NativeEnv): Routine<JavaClass> {
  return defineNativeClass(area, area.bootLoader, {
    name: BRUSH_HANDLER,
    superclass: area.bootClass(DRAW_HANDLER).name,
    interfaces: [],
    methods: Object.keys(handlerNatives().methods).map(splitSignature),
    methodFlags: Access.public,
  });
}

function processPath(method: "fillPath" | "drawPath") {
  return function* (
    env: NativeEnv,
    _self: Handle,
    graphics: Handle,
    data: Handle,
    x: number,
    y: number,
    path: Handle,
  ): Routine {
    const { area, thread } = env;
    const drawing = env.state(PathDrawing);
    const brush = new Brush(env, graphics, data);
    const { clip } = brush;
    if (clip.isEmpty) return;
    const handler = yield* instantiate(area.bootLoader.classes.get(BRUSH_HANDLER) ?? (yield* defineHandler(env)));
    const initializer = area.bootClass(DRAW_HANDLER).method("<init>(IIIII)V");
    yield* call(initializer, handler, clip.x1, clip.y1, clip.x2, clip.y2, graphics.getInt("strokeHint"));
    drawing.brushes.set(thread, brush);
    try {
      const signature = `${method}(L${DRAW_HANDLER};Ljava/awt/geom/Path2D$Float;II)Z`;
      yield* callStatic(area.bootClass("sun/java2d/loops/ProcessPath"), signature, handler, path, x, y);
    } finally {
      drawing.brushes.delete(thread);
    }
  };
}

/** No pixel is drawn twice, for the sake of XOR mode. */
function drawRectangle(brush: Brush, x1: number, y1: number, x2: number, y2: number): void {
  brush.span(x1, x2 + 1, y1);
  if (y2 > y1) brush.span(x1, x2 + 1, y2);
  brush.box(x1, y1 + 1, x1 + 1, y2);
  if (x2 > x1) brush.box(x2, y1 + 1, x2 + 1, y2);
}

function drawPolygon(brush: Brush, xs: Int32Array, ys: Int32Array, isClosed: boolean): void {
  const last = xs.length - 1;
  if (last < 1) return;
  for (let i = 0; i < last; i++) brush.line(xs[i], ys[i], xs[i + 1], ys[i + 1], isClosed || i + 1 < last);
  const isPoint = xs.every((x, i) => x === xs[0] && ys[i] === ys[0]);
  if (isClosed) brush.line(xs[last], ys[last], xs[0], ys[0], !isPoint);
}

export const solidLoopNatives = () => [
  handlerNatives(),
  nativesOf("sun/java2d/loops/FillPath", {
    "FillPath(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IILjava/awt/geom/Path2D$Float;)V":
      processPath("fillPath"),
  }),
  nativesOf("sun/java2d/loops/DrawPath", {
    "DrawPath(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IILjava/awt/geom/Path2D$Float;)V":
      processPath("drawPath"),
  }),
  nativesOf("sun/java2d/loops/FillRect", {
    "FillRect(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IIII)V": (
      env,
      _self,
      graphics,
      data,
      x,
      y,
      width,
      height,
    ) => new Brush(env, graphics, data).box(x, y, x + width, y + height),
  }),
  nativesOf("sun/java2d/loops/FillSpans", {
    "FillSpans(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IJLsun/java2d/pipe/SpanIterator;)V"(
      env,
      _self,
      graphics,
      data,
      _pixel,
      _pointer,
      iterator,
    ) {
      const brush = new Brush(env, graphics, data);
      for (const spans = spansOf(env, iterator); spans.next();) brush.span(spans.left, spans.right, spans.y);
    },
  }),
  nativesOf("sun/java2d/loops/DrawLine", {
    "DrawLine(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IIII)V": (env, _self, graphics, data, x1, y1, x2, y2) =>
      new Brush(env, graphics, data).line(x1, y1, x2, y2),
  }),
  nativesOf("sun/java2d/loops/DrawRect", {
    "DrawRect(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;IIII)V"(
      env,
      _self,
      graphics,
      data,
      x,
      y,
      width,
      height,
    ) {
      if (width >= 0 && height >= 0) drawRectangle(new Brush(env, graphics, data), x, y, x + width, y + height);
    },
  }),
  nativesOf("sun/java2d/loops/DrawPolygons", {
    "DrawPolygons(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;[I[I[IIIIZ)V"(
      env,
      _self,
      graphics,
      data,
      xs,
      ys,
      sizes,
      count,
      dx,
      dy,
      isClosed,
    ) {
      if (xs.isNull || ys.isNull) throw javaLang("NullPointerException", "coordinate array");
      const brush = new Brush(env, graphics, data);
      let start = 0;
      for (const size of sizes.ints().subarray(0, count)) {
        const end = start + Math.max(size, 0);
        if (end > xs.length || end > ys.length)
          throw javaLang("ArrayIndexOutOfBoundsException", "coordinate array length");
        const moved = (values: Handle, by: number) =>
          values
            .ints()
            .subarray(start, end)
            .map((value) => value + by);
        drawPolygon(brush, moved(xs, dx), moved(ys, dy), isClosed);
        start = end;
      }
    },
  }),
];
