// What the pixels of each of Java2D's surface types mean. A loop works on rows of ARGB, premultiplied if its surface is.
import { deepLuminance, luminance, OPAQUE, RGB } from "./pixel-math.js";
import type { Surface } from "./surface.js";

/** Converts the first `count` pixels of a row in place. They belong at `x` and `y`. */
type RowConversion = (row: Int32Array, count: number, surface: Surface, x: number, y: number) => void;

export type AlphaKind = "none" | "straight" | "premultiplied";

export interface PixelFormat {
  /** Its field in `SurfaceType`. */
  readonly name: string;
  readonly bits: number;
  readonly alpha: AlphaKind;
  /** Colours are made gray before they are blended. */
  readonly isGray?: boolean;
  /** Its pixels are indices, and decoding and encoding one may give another. */
  readonly isIndexed?: boolean;
  /** Its pixels are ARGB in `int`s, save that there may be anything in the place of a missing alpha. */
  readonly isArgb?: boolean;
  /** If each channel is a byte of the pixel: the offsets of blue, green, red and any alpha. */
  readonly channelBytes?: readonly number[];
  readonly decode: RowConversion;
  readonly encode: RowConversion;
}

function unchanged(): void {}

/** For the rarer formats, which can afford a call for each pixel. */
function each(convert: (pixel: number, surface: Surface, x: number, y: number) => number): RowConversion {
  return (row, count, surface, x, y) => {
    for (let i = 0; i < count; i++) row[i] = convert(row[i], surface, x + i, y);
  };
}

function addAlpha(row: Int32Array, count: number): void {
  for (let i = 0; i < count; i++) row[i] |= OPAQUE;
}

function rotate(bits: number): RowConversion {
  return (row, count) => {
    for (let i = 0; i < count; i++) row[i] = (row[i] << bits) | (row[i] >>> (32 - bits));
  };
}

function lookUp(row: Int32Array, count: number, { colors }: Surface): void {
  for (let i = 0; i < count; i++) row[i] = colors[row[i]];
}

const swapRedAndBlue = (pixel: number) => ((pixel & 255) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 255);

/** Channels of fewer than 8 bits, from the top down, above `unused` bits. */
function packed(name: string, sizes: readonly [alpha: number, ...rgb: number[]], unused = 0): PixelFormat {
  const decode = each((raw) => {
    let pixel = sizes[0] === 0 ? OPAQUE : 0;
    for (let channel = 3, shift = unused; channel >= 0 && sizes[channel] > 0; shift += sizes[channel--]) {
      const top = ((raw >> shift) << (8 - sizes[channel])) & 255;
      pixel |= (top | (top >> sizes[channel])) << (24 - 8 * channel);
    }
    return pixel;
  });
  const encode = each((pixel) => {
    let raw = 0;
    for (let channel = 0; channel < 4; channel++)
      raw = (raw << sizes[channel]) | (((pixel >> (24 - 8 * channel)) & 255) >> (8 - sizes[channel]));
    return raw << unused;
  });
  return { name, bits: 16, alpha: sizes[0] === 0 ? "none" : "straight", decode, encode };
}

function indexed(name: string, bits: number, encode: RowConversion, isGray = false): PixelFormat {
  return { name, bits, alpha: isGray ? "none" : "straight", isIndexed: true, isGray, decode: lookUp, encode };
}

/** A subtype comes before its supertype. */
export function pixelFormats(): PixelFormat[] {
  const argb = { bits: 32, isArgb: true, channelBytes: [0, 1, 2, 3], decode: unchanged, encode: unchanged };
  const abgr = { bits: 32, channelBytes: [1, 2, 3, 0], decode: rotate(24), encode: rotate(8) };
  const dither = each((pixel, { palette }, x, y) => palette.dithered(pixel, x, y));
  const nearest = each((pixel, { palette }) => palette.nearest(pixel));
  const nearestGray = each((pixel, { palette }) => palette.nearestGray(luminance(pixel)));
  return [
    { name: "IntRgb", alpha: "none", ...argb, channelBytes: [0, 1, 2], decode: addAlpha },
    { name: "IntArgb", alpha: "straight", ...argb },
    { name: "IntArgbPre", alpha: "premultiplied", ...argb },
    { name: "ThreeByteBgr", bits: 24, alpha: "none", channelBytes: [0, 1, 2], decode: addAlpha, encode: unchanged },
    { name: "FourByteAbgr", alpha: "straight", ...abgr },
    { name: "FourByteAbgrPre", alpha: "premultiplied", ...abgr },
    {
      name: "IntBgr",
      bits: 32,
      alpha: "none",
      channelBytes: [2, 1, 0],
      decode: each((raw) => OPAQUE | swapRedAndBlue(raw)),
      encode: each(swapRedAndBlue),
    },
    {
      name: "IntRgbx",
      bits: 32,
      alpha: "none",
      channelBytes: [1, 2, 3],
      decode: each((raw) => OPAQUE | (raw >> 8)),
      encode: each((pixel) => pixel << 8),
    },
    {
      name: "IntArgbBm",
      bits: 32,
      alpha: "straight",
      decode: each((raw) => (raw << 7) >> 7),
      encode: each((pixel) => (pixel & RGB) | (pixel < 0 ? 1 << 24 : 0)),
    },
    {
      name: "ByteGray",
      bits: 8,
      alpha: "none",
      channelBytes: [0, 0, 0],
      isGray: true,
      decode(row, count) {
        for (let i = 0; i < count; i++) row[i] = OPAQUE | (row[i] * 0x10101);
      },
      encode(row, count) {
        for (let i = 0; i < count; i++) row[i] = luminance(row[i]);
      },
    },
    {
      name: "UshortGray",
      bits: 16,
      alpha: "none",
      decode: each((raw) => OPAQUE | ((raw >> 8) * 0x10101)),
      encode: each(deepLuminance),
    },
    packed("Ushort565Rgb", [0, 5, 6, 5]),
    packed("Ushort555Rgb", [0, 5, 5, 5]),
    packed("Ushort555Rgbx", [0, 5, 5, 5], 1),
    packed("Ushort4444Argb", [4, 4, 4, 4]),
    indexed("Index8Gray", 8, nearestGray, true),
    indexed("Index12Gray", 16, nearestGray, true),
    indexed("ByteIndexed", 8, dither),
    indexed("UshortIndexed", 16, dither),
    ...[1, 2, 4].map((bits) => indexed(`ByteBinary${bits}Bit`, bits, nearest)),
    ...[32, 16].map((bits) => uninterpreted(bits)),
  ];
}

/** Only the solid loops, which are given a raw pixel, draw on these. */
function uninterpreted(bits: number): PixelFormat {
  return { name: bits === 32 ? "AnyInt" : "AnyShort", bits, alpha: "none", decode: unchanged, encode: unchanged };
}
