import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The inspector's page holds these and what they depend on. */
const INSPECTOR_PACKAGES = ["preact", "wabt", "@codemirror/commands", "@codemirror/lang-java", "@codemirror/lint"];

/** The licences of all that the package, or a folder of web assets, holds. */
export function notices(root: string): string {
  const text = (path: string) => readFileSync(join(root, path), "utf8").trim();
  const inspectorPackages = new Set(INSPECTOR_PACKAGES);
  for (const name of inspectorPackages) {
    const { dependencies = {} } = JSON.parse(text(`node_modules/${name}/package.json`)) as { dependencies?: object };
    for (const dependency of Object.keys(dependencies)) inspectorPackages.add(dependency);
  }
  const inspectorNotices = Array.from(
    inspectorPackages,
    (name) => `\n${name}\n${"=".repeat(name.length)}\n\n${text(`node_modules/${name}/LICENSE`)}\n`,
  );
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
${inspectorNotices.join("")}`;
}
