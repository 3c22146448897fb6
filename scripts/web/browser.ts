// Adds to a built dist/ what runs in a browser: the worker, and the page's module for bundlers and for plain hosts.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { WORKER_FILE } from "../../src/api/browser/manifest.js";
import { built, INSTALLATION } from "../../src/installation/installation.js";
import { inlineConstantTables } from "../constant-tables.js";
import { notices } from "./notices.js";

export const BROWSER_BUNDLE: BuildOptions = {
  absWorkingDir: INSTALLATION,
  bundle: true,
  platform: "browser",
  target: "es2023",
  minify: true,
  plugins: [inlineConstantTables],
  legalComments: "none",
};

async function bundle(entry: string, options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    ...BROWSER_BUNDLE,
    entryPoints: [`src/api/browser/${entry}`],
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

export async function buildForBrowsers(): Promise<void> {
  const core = built("core.wasm");
  const worker = await bundle("worker.ts", { format: "iife", banner: { js: '"use strict"; // See NOTICES.txt' } });
  const buildId = createHash("sha256").update(core).update(worker).digest("hex");
  const page = (assets: string) =>
    bundle("index.ts", { format: "esm", minify: false, define: { BUILD_ID: `"${buildId}"`, DEFAULT_ASSETS: assets } });

  const files = {
    "NOTICES.txt": notices(INSTALLATION),
    "browser/index.js": await page('"/dalgona/"'),
    "browser/dalgona.js": await page("import.meta.url"),
    [`browser/${WORKER_FILE}`]: worker,
    // The worker must keep the core that it was built with, whatever is built later.
    "browser/core.wasm": core,
    "browser/build-id": buildId,
  };
  mkdirSync(join(INSTALLATION, "dist/browser"), { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(INSTALLATION, "dist", name), content);
}
