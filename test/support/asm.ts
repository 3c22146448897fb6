import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installedJdks } from "../../scripts/class-library/sources.js";
import { NodeHost } from "../../src/host/node/node-host.js";
import { RuntimeImage } from "../../src/host/runtime-image.js";
import { LIBRARY } from "./jdk.js";

/** Programs that need unusual bytecode write it with the copy of ASM inside `java.base`, which Java 25 no longer has. */
export const ASM_PACKAGE = "jdk.internal.org.objectweb.asm";
const LAST_RELEASE_WITH_ASM = 21;

const source = [LIBRARY, ...installedJdks(process.env)].find(({ release }) => release <= LAST_RELEASE_WITH_ASM);

export const isAsmAvailable = source !== undefined;

/** If the library under test lacks it, copies it from an older JDK to a folder of the class path. Says whether it did. */
export function provideAsm(classes: string): boolean {
  if (source === undefined || source === LIBRARY) return false;
  const image = new RuntimeImage(new NodeHost(), source.home);
  for (const path of image.list("java.base")) {
    if (dirname(path) !== ASM_PACKAGE.replaceAll(".", "/")) continue;
    mkdirSync(join(classes, dirname(path)), { recursive: true });
    writeFileSync(join(classes, path), image.read("java.base", path)!);
  }
  return true;
}
