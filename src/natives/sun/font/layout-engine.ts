// Shaping: from characters to positioned glyphs.
import { callVirtual } from "../../../classes/calls.js";
import { initialize } from "../../../classes/initialization.js";
import type { Handle } from "../../../classes/objects/handle.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { type GlyphSource, HarfBuzz, type Run, type ShapedGlyph } from "../../graphics/fonts/harfbuzz.js";
import { nativesOf } from "../../native-method.js";
import { PointerTable } from "../../os/c-memory.js";
import { fileOf } from "./font-scaler.js";

const float = Math.fround;
const ONE = 0x10000;
const Flag = { kerning: 1, ligatures: 2, rightToLeft: 1 << 31 } as const;
/** HarfBuzz looks at no more characters than this on either side of a run. */
const CONTEXT = 10;
/** A font keeps the advances of this many strikes. */
const KEPT_STRIKES = 16;

/** By the numbers of the library's `ScriptRun`. */
const SCRIPTS =
  "Zyyy Zinh Arab Armn Beng Bopo Cher Copt Cyrl Dsrt Deva Ethi Geor Goth Grek Gujr Guru Hani Hang Hebr Hira Knda Kana " +
  "Khmr Laoo Latn Mlym Mong Mymr Ogam Ital Orya Runr Sinh Syrc Taml Telu Thaa Thai Tibt Cans Yiii Tglg Hano Buhd Tagb";

/**
 * The answers of a `Font2D` and its strike. Java cannot be called from inside HarfBuzz, so a question that has no answer yet
 * is noted and gets a guess. Once the notes are answered, the run is shaped again.
 */
class Answers implements GlyphSource {
  private readonly glyphs = new Map<number, number>();
  private advances = new Map<number, number>();
  /** By scaler context, oldest first. */
  private readonly strikes = new Map<bigint, Map<number, number>>();
  private readonly wantedGlyphs = new Set<number>();
  private readonly wantedAdvances = new Set<number>();

  constructor(readonly face: number) {}

  glyphOf(character: number, selector: number): number {
    const key = selector * 2 ** 21 + character;
    return this.glyphs.get(key) ?? (this.wantedGlyphs.add(key), 0);
  }

  advanceOf(glyph: number): number {
    if ((glyph & 0xfffe) === 0xfffe) return 0;
    return this.advances.get(glyph) ?? (this.wantedAdvances.add(glyph), 0);
  }

  /** Another thread may shape with another strike whenever Java runs, so the advances are this call's own until it ends. */
  *shape(env: NativeEnv, run: Run, font: Handle, strike: Handle): Routine<ShapedGlyph[]> {
    const context = strike.getLong("pScalerContext");
    const { strikes } = this;
    const advances = strikes.get(context) ?? new Map<number, number>();
    if (strikes.set(context, advances).size > KEPT_STRIKES) strikes.delete(strikes.keys().next().value!);
    for (;;) {
      this.advances = advances;
      const shaped = env.state(HarfBuzz).shape(this.face, run, this);
      const [characters, glyphs] = [[...this.wantedGlyphs], [...this.wantedAdvances]];
      if (characters.length + glyphs.length === 0) return shaped;
      this.wantedGlyphs.clear();
      this.wantedAdvances.clear();
      // From Java 25 on, the plain methods hide the characters that HarfBuzz must see to ignore.
      const raw = font.class.findMethod("charToGlyphRaw", "(I)I") ? "Raw" : "";
      for (const key of characters) {
        const [character, selector] = [key % 2 ** 21, Math.floor(key / 2 ** 21)];
        const glyph = yield* selector === 0
          ? callVirtual(font, `charToGlyph${raw}(I)I`, character)
          : callVirtual(font, `charToVariationGlyph${raw}(II)I`, character, selector);
        this.glyphs.set(key, Math.max(glyph, 0));
      }
      for (const glyph of glyphs) {
        const metrics = yield* callVirtual(strike, "getGlyphMetrics(I)Ljava/awt/geom/Point2D$Float;", glyph);
        advances.set(glyph, Math.trunc(metrics.getFloat("x") * ONE));
      }
    }
  }
}

class Faces extends PointerTable<Answers> {}

/** Which font of a collection has its table directory at the font's offset. */
function indexInFile(font: Handle, file: Uint8Array): number {
  const offset = font.class.findField("directoryOffset") ? font.getInt("directoryOffset") : 0;
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  for (let index = 0; offset !== 0 && 16 + 4 * index <= file.length; index++)
    if (view.getInt32(12 + 4 * index) === offset) return index;
  return 0;
}

/** Appends to a `GlyphLayout.GVData`, and moves the pen on. */
function* append(data: Handle, shaped: readonly ShapedGlyph[], slot: number, firstIndex: number, pen: Handle): Routine {
  const first = data.getInt("_count");
  const end = first + shaped.length;
  while (data.getObject("_glyphs").length < end) yield* callVirtual(data, "grow()V");
  const [glyphs, indices] = [data.getObject("_glyphs").ints(), data.getObject("_indices").ints()];
  const positions = data.getObject("_positions").floats();
  const [startX, startY] = [pen.getFloat("x"), pen.getFloat("y")];
  let [x, y] = [0, 0];
  shaped.forEach(({ glyph, cluster, advanceX, advanceY, offsetX, offsetY }, i) => {
    glyphs[first + i] = glyph | slot;
    indices[first + i] = firstIndex + cluster;
    positions[2 * (first + i)] = float(startX + x) + offsetX / ONE;
    positions[2 * (first + i) + 1] = float(startY + y) - offsetY / ONE;
    x = float(x + advanceX / ONE);
    y = float(y + advanceY / ONE);
  });
  pen.setFloat("x", (positions[2 * end] = startX + x));
  pen.setFloat("y", (positions[2 * end + 1] = startY + y));
  data.setInt("_count", end);
}

export const layoutEngineNatives = () => [
  nativesOf("sun/font/SunFontManager", {
    /** Java 25 would call HarfBuzz through the foreign linker, which a sandbox lacks. It still has the native methods. */
    *"static initIDs()V"({ area, memory }) {
      const engine = area.bootClass("sun/font/SunLayoutEngine");
      const usesLinker = engine.findField("useFFM");
      if (!usesLinker) return;
      yield* initialize(engine);
      memory.u8[usesLinker.offset] = 0;
    },
  }),
  nativesOf("sun/font/SunLayoutEngine", {
    "static createFace(Lsun/font/Font2D;J)J"(env, font) {
      const file = fileOf(env, font) ?? new Uint8Array();
      return env.state(Faces).add(new Answers(env.state(HarfBuzz).createFace(file, indexInFile(font, file))));
    },
    "static disposeFace(J)V": (env, face) =>
      void env.state(HarfBuzz).c.hb_face_destroy(env.state(Faces).remove(face).face),

    *"static shape(Lsun/font/Font2D;Lsun/font/FontStrike;F[FJ[CLsun/font/GlyphLayout$GVData;IIIILjava/awt/geom/Point2D$Float;II)Z"(
      env,
      font,
      strike,
      size,
      _matrix,
      face,
      characters,
      data,
      script,
      start,
      end,
      firstIndex,
      pen,
      flags,
      slot,
    ) {
      const from = Math.max(start - CONTEXT, 0);
      const run = {
        text: characters.chars().slice(from, end + CONTEXT),
        start: start - from,
        end: end - from,
        script: SCRIPTS.slice(5 * script, 5 * script + 4),
        isRightToLeft: (flags & Flag.rightToLeft) !== 0,
        features: { kern: (flags & Flag.kerning) !== 0, liga: (flags & Flag.ligatures) !== 0 },
        size: Math.trunc(size * ONE),
      };
      const shaped = yield* env.state(Faces).get(face).shape(env, run, font, strike);
      yield* append(data, shaped, slot, firstIndex - run.start, pen);
      return true;
    },
  }),
];
