// Builds dist/inspector: the page, its worker, and the stepping build of the core module.
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildCoreModule } from "../../src/engine/core-module.js";
import { SITE } from "../../src/inspector/site.js";
import { built, INSTALLATION } from "../../src/installation/installation.js";
import { BROWSER_BUNDLE } from "./browser.js";

const SOURCE = join(INSTALLATION, "src/inspector");
const TARGET = join(INSTALLATION, "dist/inspector");

export async function buildInspector(): Promise<void> {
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
  writeFileSync(join(TARGET, "NOTICES.txt"), built("NOTICES.txt"));
  copyFileSync(join(SOURCE, "page", SITE.page), join(TARGET, SITE.page));
}
