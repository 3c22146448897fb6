// A line `// options: ...` gives options to both VMs, and `// until: 21` names the last release that can run the program.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ASM_PACKAGE, isAsmAvailable } from "../support/asm.js";
import { LIBRARY } from "../support/jdk.js";

export const programsIn = (folder: string) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(".java"))
    .map((file) => {
      const path = join(folder, file);
      const source = readFileSync(path, "utf8");
      const options = /^\/\/ options: (.*)/m.exec(source)?.[1].split(" ") ?? [];
      const [usesInvoke, usesAsm] = ["import java.lang.invoke", ASM_PACKAGE].map((text) => source.includes(text));
      const until = Number(/^\/\/ until: (\d+)/m.exec(source)?.[1] ?? Infinity);
      return {
        name: basename(file, ".java"),
        path,
        options,
        usesInvoke,
        usesAsm,
        since: Number(/^\/\/ since: (\d+)/m.exec(source)?.[1] ?? 0),
        until,
        endsAbruptly: source.includes("// ends abruptly"),
      };
    });

/** The Java programs in this folder that the library under test can run. */
export const PROGRAMS = programsIn(import.meta.dirname).filter(
  ({ usesAsm, until }) => LIBRARY.release <= until && (isAsmAvailable || !usesAsm),
);
