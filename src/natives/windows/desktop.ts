// The Windows library's AWT, without windows.
import { callStatic } from "../../classes/static-calls.js";
import { JavaError } from "../../control/java-error.js";
import { orElse } from "../../host/host-error.js";
import type { NativeEnv } from "../env.js";
import { graphicsPath, WINDOWS_FONT_CONFIGURATION } from "../graphics/graphics-folder.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { libraryPathOf } from "./paths.js";

/** The system's, and the user's. The sandbox has neither. */
function installedFonts({ host }: NativeEnv): string[] {
  if (!host.win32) return [];
  const variables = new Map(Array.from(host.system.environment(), ([name, value]) => [name.toUpperCase(), value]));
  const places = { SYSTEMROOT: "Fonts", LOCALAPPDATA: "Microsoft\\Windows\\Fonts" };
  return Object.entries(places).flatMap(([name, rest]) =>
    variables.has(name) ? `${variables.get(name)}\\${rest}` : [],
  );
}

function noWindows(): never {
  throw new JavaError("java/awt/AWTError", "Dalgona has no windows, so java.awt.headless must not be false.");
}

export const desktopNatives = (): NativeClass[] => [
  nativesOf("sun/awt/Win32GraphicsEnvironment", { "static initDisplay()V"() {}, "getNumScreens()I": noWindows }),
  nativesOf("sun/java2d/windows/WindowsFlags", { "static initNativeFlags()Z": () => false }),
  /** The library makes this toolkit even when it is headless. It then starts no loop of events, and the settings are for windows. */
  nativesOf("sun/awt/windows/WToolkit", {
    "static startToolkitThread(Ljava/lang/Runnable;Ljava/lang/ThreadGroup;)Z": () => false,
    "init()Z": () => false,
    "setDynamicLayoutNative(Z)V"() {},
    "static setExtraMouseButtonsEnabledNative(Z)V"() {},
    "static postDispose()V"() {},
  }),
  /** There is no desktop, so it has no properties. */
  nativesOf("sun/awt/windows/WDesktopProperties", { "init()V"() {}, "getWindowsParameters()V"() {} }),
  nativesOf("sun/awt/windows/ThemeReader", { "static initThemes()Z": () => false }),
  nativesOf("sun/awt/Win32FontManager", {
    /**
     * There is no font of the user's own characters. This is asked just before the logical fonts are set up, which use
     * Dalgona's files where the machine lacks those that the library names.
     */
    *"static getEUDCFontFile()Ljava/lang/String;"(env) {
      const hasArial = installedFonts(env).some((folder) =>
        orElse(() => env.host.files.status(`${folder}\\arial.ttf`, true), null),
      );
      if (!hasArial && !env.options.properties.has("sun.awt.fontconfig")) {
        const setProperty = "setProperty(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;";
        const path = graphicsPath(env, WINDOWS_FONT_CONFIGURATION);
        yield* callStatic(env.area.bootClass("java/lang/System"), setProperty, "sun.awt.fontconfig", path);
      }
      return null;
    },
    "getFontPath(Z)Ljava/lang/String;": (env) =>
      [...installedFonts(env), libraryPathOf(env, graphicsPath(env, "fonts"))].join(";"),
    /** With nothing in the maps, the library reads the fonts' names from their files. */
    "static populateFontFileNameMap0(Ljava/util/HashMap;Ljava/util/HashMap;Ljava/util/HashMap;Ljava/util/Locale;)V"() {},
  }),
  nativesOf("sun/font/FileFontStrike", {
    /** Says that Windows is not to draw the glyphs for an LCD. */
    "static initNative()Z": () => false,
  }),
];
