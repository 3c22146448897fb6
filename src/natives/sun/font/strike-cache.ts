// Glyph images, which lie outside the heap. The library reads them there too.
import type { Handle } from "../../../classes/objects/handle.js";
import { javaLang } from "../../../control/java-error.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { offsetOf } from "../../os/c-memory.js";
import { Strikes } from "./strike.js";

/** Java 25 has this layout built in. The pixels come after it, a byte of coverage each, or three for an LCD. */
export const GlyphInfo = {
  advanceX: 0,
  advanceY: 4,
  width: 8,
  height: 10,
  rowBytes: 12,
  managed: 14,
  topLeftX: 16,
  topLeftY: 20,
  cellInfo: 24,
  image: 32,
  end: 40,
} as const;

export interface GlyphImage {
  readonly advanceX: number;
  readonly advanceY: number;
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly rowBytes: number;
  readonly pixels: Uint8Array;
}

/** Gives its address, or 0 if there is no room. Null stands for an empty image that does not advance. */
export function storeGlyph({ offHeap, memory, nativeMemory }: NativeEnv, image: GlyphImage | null): bigint {
  const at = offHeap.allocate(GlyphInfo.end + (image?.pixels.length ?? 0));
  if (at === 0) return 0n;
  const { u8, view } = memory;
  u8.fill(0, at, at + GlyphInfo.end);
  const pointer = BigInt(nativeMemory.addressOf(at));
  if (!image) return pointer;
  view.setFloat32(at + GlyphInfo.advanceX, image.advanceX, true);
  view.setFloat32(at + GlyphInfo.advanceY, image.advanceY, true);
  view.setUint16(at + GlyphInfo.width, image.width, true);
  view.setUint16(at + GlyphInfo.height, image.height, true);
  view.setUint16(at + GlyphInfo.rowBytes, image.rowBytes, true);
  view.setFloat32(at + GlyphInfo.topLeftX, image.left, true);
  view.setFloat32(at + GlyphInfo.topLeftY, image.top, true);
  if (image.pixels.length > 0) view.setBigInt64(at + GlyphInfo.image, pointer + BigInt(GlyphInfo.end), true);
  u8.set(image.pixels, at + GlyphInfo.end);
  return pointer;
}

/** Every strike shares it, so it is never freed. */
class InvisibleGlyph {
  readonly pointer: bigint;

  constructor(env: NativeEnv) {
    this.pointer = storeGlyph(env, null);
    if (this.pointer === 0n) throw javaLang("OutOfMemoryError", "Native memory for a glyph");
  }
}

function freeGlyph(env: NativeEnv, pointer: bigint): void {
  if (pointer !== 0n && pointer !== env.state(InvisibleGlyph).pointer) env.offHeap.free(offsetOf(env, pointer));
}

function describeLayout(env: NativeEnv, results: Handle): void {
  const { end, advanceX, advanceY, width, height, rowBytes, topLeftX, topLeftY, image, cellInfo, managed } = GlyphInfo;
  const invisible = env.state(InvisibleGlyph).pointer;
  const values = [
    8,
    end,
    advanceX,
    advanceY,
    width,
    height,
    rowBytes,
    topLeftX,
    topLeftY,
    image,
    invisible,
    cellInfo,
    managed,
  ];
  results.longs().set(values.map(BigInt));
}

export const strikeCacheNatives = () => [
  nativesOf("sun/font/StrikeCache", {
    "static getGlyphCacheDescription([J)V": describeLayout,
    "static getInvisibleGlyphPtr()J": (env) => env.state(InvisibleGlyph).pointer,
    "static freeLongPointer(J)V": freeGlyph,
    "static freeLongMemory([JJ)V"(env, glyphs, strike) {
      for (const pointer of glyphs.longs()) freeGlyph(env, pointer);
      env.state(Strikes).remove(strike);
    },
  }),
];
