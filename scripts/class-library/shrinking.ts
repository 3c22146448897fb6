// Makes a copy of a class library smaller. Its files keep the JDK's formats, since an IDE reads a Java home by itself.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compressImage } from "./compression.js";
import { sortSymbols } from "./symbols.js";

/** It does nothing the second time. */
export function shrinkLibrary(home: string): void {
  compressImage(join(home, "lib/modules"));
  if (existsSync(join(home, "lib/ct.sym"))) sortSymbols(join(home, "lib/ct.sym"));
  if (existsSync(join(home, "legal/java.base"))) dropRepeatedNotices(join(home, "legal"));
}

/** In a JDK, each module links to the licence in the folder of `java.base`. A package cannot hold links. */
function dropRepeatedNotices(legal: string): void {
  for (const name of readdirSync(join(legal, "java.base"))) {
    const text = readFileSync(join(legal, "java.base", name));
    for (const module of readdirSync(legal).filter((each) => each !== "java.base")) {
      const path = join(legal, module, name);
      if (existsSync(path) && readFileSync(path).equals(text)) rmSync(path);
    }
  }
}
