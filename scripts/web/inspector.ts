// Builds dist/inspector: the page, its worker, the examples' classes, and the stepping build of the core module.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { sourceFile } from "../../src/classfile/attributes.js";
import { parseClassFile } from "../../src/classfile/parser.js";
import { buildCoreModule } from "../../src/engine/core-module.js";
import { type CompiledExamples, SITE } from "../../src/inspector/site.js";
import { built, INSTALLATION } from "../../src/installation/installation.js";
import { BROWSER_BUNDLE } from "./browser.js";

const SOURCE = join(INSTALLATION, "src/inspector");
const TARGET = join(INSTALLATION, "dist/inspector");

/** The last build's are used again if no example has changed. Every supported library can load them. */
function compileExamples(): CompiledExamples {
  const folder = join(SOURCE, "page/examples");
  const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const earlier = join(TARGET, SITE.examples);
  const known = existsSync(earlier) ? (JSON.parse(readFileSync(earlier, "utf8")) as CompiledExamples) : {};
  if (String(Object.keys(known)) === String(texts)) return known;

  const scratch = mkdtempSync(join(tmpdir(), "dalgona-build-"));
  try {
    const names = texts.map((text) => `${/public class (\w+)/.exec(text)![1]}.java`);
    names.forEach((name, index) => writeFileSync(join(scratch, name), texts[index]));
    const javac = [
      join(INSTALLATION, "bin/dalgona"),
      "javac",
      "-g",
      "-source",
      "17",
      "-target",
      "17",
      "-Xlint:-options",
    ];
    execFileSync(process.execPath, [...javac, "-d", "out", ...names], { cwd: scratch });
    const classes = readdirSync(join(scratch, "out")).map(
      (name) => [name, readFileSync(join(scratch, "out", name))] as const,
    );
    const classesOf = (source: string) =>
      Object.fromEntries(
        classes.flatMap(([name, bytes]) => (sourceFile(parseClassFile(bytes)) === source ? [[name, [...bytes]]] : [])),
      );
    return Object.fromEntries(texts.map((text, index) => [text, classesOf(names[index])]));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export async function buildInspector(): Promise<void> {
  const examples = compileExamples();
  rmSync(TARGET, { recursive: true, force: true });
  await Promise.all([
    build({
      ...BROWSER_BUNDLE,
      entryPoints: [join(SOURCE, "page/main.tsx")],
      outdir: TARGET,
      format: "esm",
      splitting: true,
      loader: { ".java": "text" },
      // wabt asks for these only in Node.
      external: ["fs", "path", "crypto"],
      define: { BUILD_ID: `"${built("browser/build-id").toString()}"`, DEFAULT_ASSETS: `"${SITE.library}/"` },
    }),
    build({
      ...BROWSER_BUNDLE,
      entryPoints: [join(SOURCE, "worker.ts")],
      outfile: join(TARGET, SITE.worker),
      format: "iife",
      banner: { js: '"use strict";' },
      define: { WARM_UP_BYTES: JSON.stringify([...built("WarmUp.class")]) },
    }),
  ]);
  writeFileSync(join(TARGET, SITE.steppingCore), buildCoreModule({ isStepping: true }));
  writeFileSync(join(TARGET, SITE.examples), JSON.stringify(examples));
  writeFileSync(join(TARGET, "NOTICES.txt"), built("NOTICES.txt"));
  copyFileSync(join(SOURCE, "page", SITE.page), join(TARGET, SITE.page));
}
