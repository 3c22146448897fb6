import type { NativeEnv } from "../../env.js";
import { WasmLibrary } from "../wasm-library.js";

const Direction = { leftToRight: 4, rightToLeft: 5 } as const;
const MONOTONE_CHARACTERS = 1;
const READ_ONLY = 1;
/** Of `hb_glyph_info_t` and of `hb_glyph_position_t`. */
const RECORD_BYTES = 20;

const tagOf = (name: string) => [...name].reduce((tag, letter) => (tag << 8) | letter.charCodeAt(0), 0);

/** The shaper asks these of the font as Java sees it. Lengths are in 16.16 fixed point. */
export interface GlyphSource {
  /** 0 if there is none. `selector` is a variation selector, or 0. */
  glyphOf(character: number, selector: number): number;
  advanceOf(glyph: number): number;
}

export interface Run {
  /** With what comes before and after the run. */
  readonly text: Uint16Array;
  readonly start: number;
  readonly end: number;
  /** Its code in ISO 15924. */
  readonly script: string;
  readonly isRightToLeft: boolean;
  readonly features: Readonly<Record<string, boolean>>;
  readonly size: number;
}

export interface ShapedGlyph {
  readonly glyph: number;
  readonly cluster: number;
  readonly advanceX: number;
  readonly advanceY: number;
  readonly offsetX: number;
  readonly offsetY: number;
}

export class HarfBuzz extends WasmLibrary<
  | `hb_${"blob" | "face" | "font" | "font_funcs" | "buffer"}_${"create" | "destroy"}`
  | `hb_font_funcs_set_${"nominal_glyph" | "variation_glyph" | "glyph_h_advance"}_func`
  | `hb_font_set_${"funcs" | "scale"}`
  | `hb_buffer_set_${"script" | "direction" | "cluster_level"}`
  | `hb_buffer_get_${"length" | "glyph_infos" | "glyph_positions"}`
  | "hb_buffer_add_utf16"
  | "hb_shape"
> {
  private readonly functions = this.c.hb_font_funcs_create();
  private readonly freeFile = this.callback(1, "void", (file) => void this.c.free(file));
  private source!: GlyphSource;

  constructor(env: NativeEnv) {
    super(env, "harfbuzz");
    const { c, functions } = this;
    const answer = (result: number, character: number, selector: number) => {
      this.set(result, this.source.glyphOf(character, selector));
      return Number(this.int(result) !== 0);
    };
    const nominal = this.callback(5, "int", (_font, _data, character, result) => answer(result, character, 0));
    const variant = this.callback(6, "int", (_font, _data, character, selector, result) =>
      answer(result, character, selector),
    );
    c.hb_font_funcs_set_nominal_glyph_func(functions, nominal, 0, 0);
    c.hb_font_funcs_set_variation_glyph_func(functions, variant, 0, 0);
    c.hb_font_funcs_set_glyph_h_advance_func(
      functions,
      this.callback(4, "int", (_font, _data, glyph) => this.source.advanceOf(glyph)),
      0,
      0,
    );
  }

  /** For `hb_face_destroy`. A file that is not OpenType gives a face without tables. */
  createFace(bytes: Uint8Array, index: number): number {
    const file = this.copy(bytes);
    const blob = this.c.hb_blob_create(file, bytes.length, READ_ONLY, file, this.freeFile);
    const face = this.c.hb_face_create(blob, index);
    this.c.hb_blob_destroy(blob);
    return face;
  }

  shape(face: number, run: Run, source: GlyphSource): ShapedGlyph[] {
    const { c } = this;
    const features = Object.entries(run.features).flatMap(([name, isOn]) => [tagOf(name), Number(isOn), 0, -1]);
    const block = this.allocate(4 * features.length + run.text.byteLength);
    const text = block + 4 * features.length;
    this.set(block, ...features);
    new Uint16Array(this.u8.buffer, text, run.text.length).set(run.text);
    const [font, buffer] = [c.hb_font_create(face), c.hb_buffer_create()];
    c.hb_font_set_funcs(font, this.functions, 0, 0);
    c.hb_font_set_scale(font, run.size, run.size);
    c.hb_buffer_set_script(buffer, tagOf(run.script));
    c.hb_buffer_set_direction(buffer, run.isRightToLeft ? Direction.rightToLeft : Direction.leftToRight);
    c.hb_buffer_set_cluster_level(buffer, MONOTONE_CHARACTERS);
    c.hb_buffer_add_utf16(buffer, text, run.text.length, run.start, run.end - run.start);
    this.source = source;
    c.hb_shape(font, buffer, block, features.length / 4);
    const [infos, positions] = [c.hb_buffer_get_glyph_infos(buffer, 0), c.hb_buffer_get_glyph_positions(buffer, 0)];
    const glyphs = Array.from({ length: c.hb_buffer_get_length(buffer) }, (_, i) => {
      const [info, position] = [infos + i * RECORD_BYTES, positions + i * RECORD_BYTES];
      return {
        glyph: this.int(info),
        cluster: this.int(info + 8),
        advanceX: this.int(position),
        advanceY: this.int(position + 4),
        offsetX: this.int(position + 8),
        offsetY: this.int(position + 12),
      };
    });
    c.hb_buffer_destroy(buffer);
    c.hb_font_destroy(font);
    c.free(block);
    return glyphs;
  }
}
