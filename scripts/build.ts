// Builds dist/: the class library, the VM's Wasm core, the JavaScript bundle and V8's code cache for it.
// Types are not checked here.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";
import { EMBEDDED_LIBRARY } from "../src/cli/installation.js";
import { buildCoreModule } from "../src/engine/core-module.js";
import { embedClassLibrary, type Sources } from "./class-library/embedding.js";
import { condaJdk, downloadJdk, installedJdks, TEMURIN_API } from "./class-library/sources.js";

const ROOT = join(import.meta.dirname, "..");
const DIST = join(ROOT, "dist");
const BUNDLE = "dalgona.cjs";

/** Renaming is atomic, so a VM that starts during a build never reads half a file. */
function publish(name: string, content: string | Uint8Array): void {
  const temporary = join(DIST, `${name}.${process.pid}.tmp`);
  writeFileSync(temporary, content);
  renameSync(temporary, join(DIST, name));
}

async function bundle(): Promise<{ code: string; sourceMap: string }> {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: ["src/cli/main.ts"],
    outfile: join(DIST, BUNDLE),
    write: false,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    external: ["koffi"],
    sourcemap: "linked",
    sourcesContent: false,
    // Folds constants such as record offsets into their uses.
    minifySyntax: true,
    supported: { "dynamic-import": false },
    banner: { js: '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
    define: {
      "import.meta.url": "importMetaUrl",
      "import.meta.dirname": "__dirname",
      "import.meta.filename": "__filename",
    },
  });
  const output = (suffix: string) => outputFiles.find((file) => file.path.endsWith(suffix))!.text;
  return { code: output(".cjs"), sourceMap: output(".map") };
}

/** Compiles every function, not only the top level. The flag is restored first, as a cache records the flags it needs. */
function createCodeCache(source: string): Uint8Array {
  setFlagsFromString("--no-lazy");
  const script = new Script(Module.wrap(source), { filename: join(DIST, BUNDLE) });
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** Adds the first line, which names the code cache. */
function publishBundle(code: string, sourceMap: string): void {
  const cacheName = `${createHash("sha256").update(code).digest("hex").slice(0, 16)}.cache`;
  // bin/dalgona reads the bundle as Latin-1, the quickest decoding. esbuild leaves other text only in comments and patterns.
  const ascii = code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const source = `// ${cacheName}\n${ascii}`;
  const map = JSON.parse(sourceMap) as { mappings: string };
  for (const name of readdirSync(DIST)) if (name.endsWith(".cache")) rmSync(join(DIST, name), { force: true });
  publish(cacheName, createCodeCache(source));
  publish(`${BUNDLE}.map`, JSON.stringify({ ...map, mappings: `;${map.mappings}` }));
  publish(BUNDLE, source);
}

async function embedLibrary(): Promise<void> {
  const sources: Sources = {
    installed: installedJdks(process.env),
    conda: (release) => condaJdk(release, join(ROOT, `build/conda-jdk-${release}`), process.env),
    download: (release) => downloadJdk(release, join(ROOT, `build/temurin-${release}`), TEMURIN_API),
  };
  try {
    await embedClassLibrary(EMBEDDED_LIBRARY, sources, console.error);
  } catch (error) {
    console.error(`Error: Could not get a class library: ${(error as Error).message}`);
    console.error("Install or unpack a Linux JDK 25, 21 or 17, name its folder in DALGONA_JAVA_HOME, and build again.");
    process.exit(1);
  }
}

console.error("Building Dalgona...");
mkdirSync(DIST, { recursive: true });
await embedLibrary();
publish("core.wasm", buildCoreModule());
const { code, sourceMap } = await bundle().catch(() => process.exit(1)); // esbuild has printed its errors.
publishBundle(code, sourceMap);
