import { callVirtual } from "../../../classes/calls.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { construct } from "../../../classes/static-calls.js";
import { javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { FontFace, FreeType } from "../../graphics/fonts/freetype.js";
import { extentOf, type Segment } from "../../graphics/fonts/outlines.js";
import { afterReclaiming } from "../../java/lang/ref/reclaiming.js";
import { nativesOf } from "../../native-method.js";
import { PointerTable } from "../../os/c-memory.js";
import { type GlyphImage, storeGlyph } from "./strike-cache.js";
import { Strike, Strikes } from "./strike.js";

/** Those of `PathIterator`. A line or a curve has the number of its points. */
const SEG_MOVETO = 0;
const SEG_CLOSE = 4;
const WIND_NON_ZERO = 1;
/** The context of a font that cannot be scaled. It is in no table. */
const NULL_CONTEXT = -1n;
/** Of the entries of a transform, once its size is taken out: they must fit in 16.16 fixed point. */
const MAX_ENTRY = 32766;

class Faces extends PointerTable<FontFace> {}

/** The file of a `PhysicalFont`, which the library has already opened and checked. */
export const fileOf = ({ host }: NativeEnv, font: Handle) => host.readFile(font.getObject("platName").text);

/** Null for the null context. A font that cannot be scaled after all is given up, by an exception. */
function* strikeAt(env: NativeEnv, scaler: Handle, context: bigint, face: bigint): Routine<Strike | null> {
  if (context === NULL_CONTEXT || context === 0n || face === 0n) return null;
  const strike = env.state(Strikes).get(context);
  if (strike.select()) return strike;
  env.state(Faces).remove(face).close();
  yield* callVirtual(scaler, "invalidateScaler()V");
  return null;
}

function* store(env: NativeEnv, image: GlyphImage | null): Routine<bigint> {
  const pointer = storeGlyph(env, image) || (yield* afterReclaiming(env, () => storeGlyph(env, image)));
  if (pointer === 0n) throw javaLang("OutOfMemoryError", "Native memory for a glyph");
  return pointer;
}

function newPath({ area, objects }: NativeEnv, segments: readonly Segment[]): Routine<Handle> {
  const type = area.bootClass("java/awt/geom/GeneralPath");
  if (segments.length === 0) return construct(type, "()V");
  const types = [
    ...segments.flatMap(({ isMove, points }) => (isMove ? [SEG_CLOSE, SEG_MOVETO] : points.length / 2)).slice(1),
    SEG_CLOSE,
  ];
  const coordinates = segments.flatMap(({ points }) => points.map((value, i) => (i & 1 ? -value : value) / 64));
  const array = objects.newArray("[F", coordinates.length);
  array.floats().set(coordinates);
  // OpenJDK's scaler means the non-zero rule, but has the numbers of the two rules the wrong way round.
  return construct(
    type,
    "(I[BI[FI)V",
    1 - WIND_NON_ZERO,
    objects.newBytes(Uint8Array.from(types)),
    types.length,
    array,
    array.length,
  );
}

export const fontScalerNatives = () => [
  nativesOf("sun/font/NullFontScaler", {
    "static getNullScalerContext()J": () => NULL_CONTEXT,
    "getGlyphImage(JI)J": (env) => store(env, null),
  }),
  nativesOf("sun/font/FreetypeFontScaler", {
    "initNativeScaler(Lsun/font/Font2D;IIZI)J"(env, _self, font, _type, index) {
      const file = fileOf(env, font);
      const face = file && FontFace.open(env.state(FreeType), file, index);
      return face ? env.state(Faces).add(face) : 0n;
    },
    "disposeNativeScaler(Lsun/font/Font2D;J)V": (env, _self, _font, face) => env.state(Faces).remove(face).close(),
    "getNumGlyphsNative(J)I": (env, _self, face) => env.state(Faces).get(face).glyphCount,
    "getMissingGlyphCodeNative(J)I": () => 0,
    "getUnitsPerEMNative(J)J": (env, _self, face) => BigInt(face === 0n ? 2048 : env.state(Faces).get(face).unitsPerEm),
    "getGlyphCodeNative(Lsun/font/Font2D;JC)I": (env, _self, _font, face, character) =>
      env.state(Faces).get(face).glyphOf(character),

    "createScalerContextNative(J[DIIFF)J"(env, _self, face, array, antialiasing, fractionalMetrics, boldness, italic) {
      const matrix = array.doubles();
      if (matrix.some((entry) => !(Math.abs(entry) / Math.max(Math.hypot(matrix[2], matrix[3]), 1) <= MAX_ENTRY)))
        return 0n;
      const strike = new Strike(
        env.state(Faces).get(face),
        matrix,
        antialiasing,
        fractionalMetrics,
        boldness !== 1,
        italic !== 0,
      );
      return env.state(Strikes).add(strike);
    },

    *"getFontMetricsNative(Lsun/font/Font2D;JJ)Lsun/font/StrikeMetrics;"(env, self, _font, context, face) {
      const metrics = (yield* strikeAt(env, self, context, face))?.metrics ?? Array<number>(10).fill(0);
      return yield* construct(env.area.bootClass("sun/font/StrikeMetrics"), "(FFFFFFFFFF)V", ...metrics);
    },
    *"getGlyphAdvanceNative(Lsun/font/Font2D;JJI)F"(env, self, _font, context, face, glyph) {
      return (yield* strikeAt(env, self, context, face))?.advanceOf(glyph)[0] ?? 0;
    },
    *"getGlyphMetricsNative(Lsun/font/Font2D;JJILjava/awt/geom/Point2D$Float;)V"(
      env,
      self,
      _font,
      context,
      face,
      glyph,
      result,
    ) {
      const [x, y] = (yield* strikeAt(env, self, context, face))?.advanceOf(glyph) ?? [0, 0];
      result.setFloat("x", x);
      result.setFloat("y", y);
    },
    *"getGlyphImageNative(Lsun/font/Font2D;JJI)J"(env, self, _font, context, face, glyph) {
      return yield* store(env, (yield* strikeAt(env, self, context, face))?.imageOf(glyph) ?? null);
    },

    *"getGlyphOutlineNative(Lsun/font/Font2D;JJIFF)Ljava/awt/geom/GeneralPath;"(
      env,
      self,
      _font,
      context,
      face,
      glyph,
      x,
      y,
    ) {
      return yield* newPath(env, (yield* strikeAt(env, self, context, face))?.outlineOf(glyph, x, y) ?? []);
    },
    *"getGlyphVectorOutlineNative(Lsun/font/Font2D;JJ[IIFF)Ljava/awt/geom/GeneralPath;"(
      env,
      self,
      _font,
      context,
      face,
      glyphs,
      count,
      x,
      y,
    ) {
      const strike = yield* strikeAt(env, self, context, face);
      return yield* newPath(
        env,
        [...glyphs.ints().subarray(0, count)].flatMap((glyph) => strike?.outlineOf(glyph, x, y) ?? []),
      );
    },
    *"getGlyphOutlineBoundsNative(Lsun/font/Font2D;JJI)Ljava/awt/geom/Rectangle2D$Float;"(
      env,
      self,
      _font,
      context,
      face,
      glyph,
    ) {
      const segments = (yield* strikeAt(env, self, context, face))?.outlineOf(glyph) ?? [];
      const [[left, right], [bottom, top]] = [extentOf(segments, 0), extentOf(segments, 1)];
      const bounds = left < right && bottom < top ? [left, 0 - top, right - left, top - bottom] : [0, 0, 0, 0];
      return yield* construct(
        env.area.bootClass("java/awt/geom/Rectangle2D$Float"),
        "(FFFF)V",
        ...bounds.map((value) => value / 64),
      );
    },
    *"getGlyphPointNative(Lsun/font/Font2D;JJII)Ljava/awt/geom/Point2D$Float;"(
      env,
      self,
      _font,
      context,
      face,
      glyph,
      index,
    ) {
      const [x = 0, y = 0] = (yield* strikeAt(env, self, context, face))?.pointsOf(glyph).subarray(2 * index) ?? [];
      return yield* construct(env.area.bootClass("java/awt/geom/Point2D$Float"), "(FF)V", x / 64, -y / 64);
    },
  }),
];
