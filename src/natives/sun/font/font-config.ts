import type { Handle } from "../../../classes/objects/handle.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { type FontFile, FontFiles } from "./font-files.js";

const FONT = "sun/font/FontConfigManager$FontConfigFont";

function describe({ area, objects }: NativeEnv, { file, family, fullName }: FontFile): Handle {
  const font = objects.newInstance(area.bootClass(FONT));
  for (const [field, text] of [
    ["fontFile", file],
    ["familyName", family],
    ["fullName", fullName],
  ] as const)
    font.setObject(field, text === null ? null : objects.newString(text));
  return font;
}

/** The library would keep the answer under `~/.java`, where it would outlive the fonts and mislead other JVMs. */
function preventCaching({ area, objects }: NativeEnv): void {
  const configuration = objects.handleAt(area.bootClass("sun/awt/FontConfiguration").field("fontConfig").offset);
  if (configuration.isInstanceOf(area.bootClass("sun/font/FcFontConfiguration")))
    configuration.setObject("fcInfoFileName", objects.newString("/dev/null/fcinfo"));
}

export const fontConfigNatives = () => [
  nativesOf("sun/font/FontConfigManager", {
    /** No fontconfig has this version, so what another JVM has cached is not used either. */
    "static getFontConfigVersion()I": () => 0,
    "static getFontConfigAASettings(Ljava/lang/String;Ljava/lang/String;)I": () => -1,
    "static getFontConfig(Ljava/lang/String;Lsun/font/FontConfigManager$FontConfigInfo;[Lsun/font/FontConfigManager$FcCompFont;Z)V"(
      env,
      _locale,
      _info,
      logicalFonts,
    ) {
      for (const logical of logicalFonts.elements) {
        const faces = env.state(FontFiles).facesFor(logical.getObject("fcFamily").text, logical.getInt("style"));
        const fonts = faces.map((face) => describe(env, face));
        logical.setObject("allFonts", env.objects.arrayOf(FONT, fonts));
        logical.setObject("firstFont", fonts[0]);
      }
      preventCaching(env);
    },
  }),
  nativesOf("sun/awt/FcFontManager", {
    "getFontPathNative(ZZ)Ljava/lang/String;": (env) => env.state(FontFiles).folders.join(":"),
  }),
];
