import { jpegReaderNatives } from "./com/sun/imageio/jpeg-image-reader.js";
import { jpegWriterNatives } from "./com/sun/imageio/jpeg-image-writer.js";
import type { NativeClass } from "./native-method.js";
import { headlessNatives } from "./sun/awt/headless.js";
import { gifDecoderNatives } from "./sun/awt/image/gif-image-decoder.js";
import { imageRepresentationNatives } from "./sun/awt/image/image-representation.js";
import { imagingLibNatives } from "./sun/awt/image/imaging-lib.js";
import { jpegDecoderNatives } from "./sun/awt/image/jpeg-image-decoder.js";
import { fontConfigNatives } from "./sun/font/font-config.js";
import { fontScalerNatives } from "./sun/font/font-scaler.js";
import { layoutEngineNatives } from "./sun/font/layout-engine.js";
import { strikeCacheNatives } from "./sun/font/strike-cache.js";
import { lcmsNatives } from "./sun/java2d/cmm/lcms.js";
import { disposerNatives } from "./sun/java2d/disposer.js";
import { blitNatives } from "./sun/java2d/loops/blits.js";
import { glyphListNatives } from "./sun/java2d/loops/glyph-lists.js";
import { maskFillNatives } from "./sun/java2d/loops/mask-fill.js";
import { parallelogramNatives } from "./sun/java2d/loops/parallelograms.js";
import { registrationNatives } from "./sun/java2d/loops/registration.js";
import { scaledBlitNatives } from "./sun/java2d/loops/scaled-blit.js";
import { solidLoopNatives } from "./sun/java2d/loops/solid-loops.js";
import { transformHelperNatives } from "./sun/java2d/loops/transform-helper.js";
import { shapeSpanIteratorNatives } from "./sun/java2d/pipe/shape-span-iterator.js";
import { spanClipRendererNatives } from "./sun/java2d/pipe/span-clip-renderer.js";
import { surfaceNatives } from "./sun/java2d/surface.js";

/** Each group's table is made only when one of its package's methods is bound, so that other programs pay nothing for it. */
const GROUPS: Readonly<Record<string, readonly (() => readonly NativeClass[])[]>> = {
  "com/sun/imageio/": [jpegReaderNatives, jpegWriterNatives],
  "java/awt/": [],
  "sun/awt/": [
    surfaceNatives,
    headlessNatives,
    fontConfigNatives,
    gifDecoderNatives,
    imageRepresentationNatives,
    imagingLibNatives,
    jpegDecoderNatives,
  ],
  "sun/font/": [fontConfigNatives, fontScalerNatives, layoutEngineNatives, strikeCacheNatives],
  "sun/java2d/": [
    surfaceNatives,
    disposerNatives,
    lcmsNatives,
    blitNatives,
    glyphListNatives,
    maskFillNatives,
    parallelogramNatives,
    registrationNatives,
    scaledBlitNatives,
    solidLoopNatives,
    transformHelperNatives,
    shapeSpanIteratorNatives,
    spanClipRendererNatives,
  ],
  "sun/print/": [headlessNatives],
};

/** These only let C code look up fields and methods, which is done by name here. */
const LOOKS_UP_IDS = /^static init(\w*IDs|LCMS)\(.*\)V$/;

/** A native method of `java.desktop`. `key` is as `nativesOf` takes it. */
export function desktopNative(className: string, key: string): NativeClass["methods"][string] | undefined {
  const prefix = Object.keys(GROUPS).find((prefix) => className.startsWith(prefix));
  if (prefix === undefined) return undefined;
  const classes = GROUPS[prefix].flatMap((group) => group());
  const code = classes.find((natives) => natives.className === className && key in natives.methods)?.methods[key];
  return code ?? (LOOKS_UP_IDS.test(key) ? () => {} : undefined);
}
