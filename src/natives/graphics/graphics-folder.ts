import type { NativeEnv } from "../env.js";

/** Within the Java home: the C libraries of `java.desktop` as Wasm, and the fonts that are always there. */
export const GRAPHICS_FOLDER = "lib/graphics";
/** Within that: the Windows library's logical fonts, made of those fonts. */
export const WINDOWS_FONT_CONFIGURATION = "fontconfig.properties";

export function graphicsPath({ options }: NativeEnv, name: string): string {
  return `${options.properties.get("java.home") ?? options.javaHome}/${GRAPHICS_FOLDER}/${name}`;
}
