import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The licences of all that the package, or a folder of web assets, holds. */
export function notices(root: string): string {
  const text = (path: string) => readFileSync(join(root, path), "utf8").trim();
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
`;
}
