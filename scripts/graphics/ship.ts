import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { EMBEDDED_LIBRARY, INSTALLATION } from "../../src/installation/installation.js";
import { GRAPHICS_FOLDER, WINDOWS_FONT_CONFIGURATION } from "../../src/natives/graphics/graphics-folder.js";
import { logicalFamilies } from "../../src/natives/sun/font/font-files.js";
import { LIBRARIES } from "./libraries.js";
import { relink } from "./relink.js";

const installed = (path: string) => readFileSync(join(INSTALLATION, "node_modules", path));

/** Puts the C libraries and the fonts in the embedded class library. */
export function shipGraphics(): void {
  for (const [name, library] of Object.entries(LIBRARIES)) {
    const module = installed(library.path);
    if (createHash("sha256").update(module).digest("hex") !== library.sha256)
      throw new Error(`${library.path} is not the build that scripts/graphics/libraries.ts describes`);
    publish(`${name}.wasm`, relink(module, library));
  }
  for (const { file } of Object.values(logicalFamilies()).flat())
    publish(`fonts/${file}`, installed(`dejavu-fonts-ttf/ttf/${file}`));
  publish(WINDOWS_FONT_CONFIGURATION, Buffer.from(fontConfiguration()));
}

/** In the format of the JDK's font configuration files. */
function fontConfiguration(): string {
  const families = logicalFamilies();
  const logical = {
    serif: "serif",
    sansserif: "sans",
    monospaced: "monospace",
    dialog: "sans",
    dialoginput: "monospace",
  };
  const styles = ["plain", "bold", "italic", "bolditalic"];
  const faces = Object.entries(logical).flatMap(([name, family]) =>
    families[family].map(({ fullName }, style) => `${name}.${styles[style]}.alphabetic=${fullName}`),
  );
  const files = Object.values(families)
    .flat()
    .map(({ fullName, file }) => `filename.${fullName!.replaceAll(" ", "_")}=${file}`);
  return ["version=1", "sequence.allfonts=alphabetic", ...faces, ...files, ""].join("\n");
}

function publish(name: string, content: Uint8Array): void {
  const path = join(EMBEDDED_LIBRARY, GRAPHICS_FOLDER, name);
  if (existsSync(path) && readFileSync(path).equals(content)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}.tmp`, content);
  renameSync(`${path}.${process.pid}.tmp`, path);
}
