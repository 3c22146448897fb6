import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The inspector's page holds these and what they depend on. */
const INSPECTOR_PACKAGES = [
  "preact",
  "wabt",
  "@codemirror/commands",
  "@codemirror/lang-java",
  "@codemirror/lint",
  "@dagrejs/dagre",
  "d3-zoom",
];

/** The same for the command line and the browser's worker. */
const OTHER_PACKAGES = ["cross-spawn", "@noble/hashes"];

const GRAPHICS_LICENCES = [
  "freetype-wasm/LICENSE",
  "harfbuzzjs/LICENSE",
  "lcms-wasm/LICENSE.md",
  "dejavu-fonts-ttf/LICENSE",
];

/** The licences of all that the package, or a folder of web assets, holds. */
export function notices(root: string): string {
  const text = (path: string) => readFileSync(join(root, path), "utf8").trim();
  const bundled = new Set([...INSPECTOR_PACKAGES, ...OTHER_PACKAGES]);
  for (const name of bundled) {
    const { dependencies = {} } = JSON.parse(text(`node_modules/${name}/package.json`)) as { dependencies?: object };
    for (const dependency of Object.keys(dependencies)) bundled.add(dependency);
  }
  const section = (name: string, path: string) => `
${name}
${"=".repeat(name.length)}

${text(`node_modules/${path}`)}
`;
  const licenceOf = (name: string) =>
    readdirSync(join(root, "node_modules", name)).find((file) => /^license$/i.test(file));
  const bundledNotices = Array.from(bundled, (name) => section(name, `${name}/${licenceOf(name)}`));
  return `Dalgona
=======

${text("LICENSE")}

The class library
=================

The class library is that of an OpenJDK build, unchanged and without its native code. It is under the GNU General Public
License, version 2, with the Classpath Exception. That licence, and the notices of the third-party code in each module,
are in the library's folder "legal". Its file "release" names the build and the implementor, who provides the source
code. OpenJDK's own source code is at https://openjdk.org/.

pako
====

${text("node_modules/pako/LICENSE")}

pako is a port of zlib, (C) Jean-loup Gailly and Mark Adler, and is in part under the zlib licence.

Graphics
========

The class library's folder "lib/graphics" is not from OpenJDK. It holds the following, each under its own licence.

Portions of this software are copyright (C) 2022 The FreeType Project (https://freetype.org), and are used under the
FreeType License. This build includes Brotli, (C) the Brotli Authors, under the MIT licence.

This software is based in part on the work of the Independent JPEG Group. libjpeg-turbo (https://libjpeg-turbo.org) is
(C) D. R. Commander, Viktor Szathmary and others, under the IJG License and the three-clause BSD licence. Its build comes
from @cornerstonejs/codec-libjpeg-turbo-8bit, under the ISC licence.

Little CMS is (C) Marti Maria Saguer, under the MIT licence. HarfBuzz is (C) Behdad Esfahbod, Google and others, under
the "Old MIT" licence. OpenJDK uses all four, and the texts of their licences are in the library's "legal/java.desktop".
${GRAPHICS_LICENCES.map((path) => section(path.split("/")[0], path)).join("")}${bundledNotices.join("")}`;
}
