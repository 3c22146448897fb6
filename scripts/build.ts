// Builds dist/: the class library, the VM's Wasm core, the JavaScript bundle, V8's code cache for it, the
// snapshots and their warm-up program, and what runs in a browser. Types are not checked here.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { WORKER_SCRIPT } from "../src/api/node/worker-messages.js";
import { OS_THREAD_BUNDLE } from "../src/host/node/foreign/node-os-thread.js";
import { EMBEDDED_LIBRARY, LIBRARY_SYSTEM } from "../src/installation/installation.js";
import { buildCoreModule } from "../src/engine/core-module.js";
import { embedClassLibrary, type Sources } from "./class-library/embedding.js";
import { shrinkLibrary } from "./class-library/shrinking.js";
import { condaJdk, downloadJdk, installedJdks, TEMURIN_API } from "./class-library/sources.js";
import { inlineConstantTables } from "./constant-tables.js";
import { API_ENTRY, entryPoint } from "./package/entry-point.js";
import { shipGraphics } from "./graphics/ship.js";
import { shipSnapshots } from "./snapshots.js";
import { shipCompilerCache } from "./compiler-cache.js";
import { buildForBrowsers } from "./web/browser.js";
import { buildInspector } from "./web/inspector.js";

const ROOT = join(import.meta.dirname, "..");
const DIST = join(ROOT, "dist");
const BUNDLE = "dalgona.cjs";
const WARM_UP = join(ROOT, "src/vm/snapshot/WarmUp.java");
/** One bundle, and so one code cache, serves all three. Each runs only the modules that it imports. */
const ENTRIES = `module.exports = {
  command: () => require("./src/cli/main.ts"),
  api: () => require("./${API_ENTRY}"),
  sandboxWorker: () => require("./src/api/node/sandbox-worker.ts"),
};`;

/** Renaming is atomic, so a VM that starts during a build never reads half a file. */
function publish(name: string, content: string | Uint8Array): void {
  const temporary = join(DIST, `${name}.${process.pid}.tmp`);
  writeFileSync(temporary, content);
  renameSync(temporary, join(DIST, name));
}

async function bundle(
  input: Pick<BuildOptions, "entryPoints" | "stdin">,
  name: string,
): Promise<{ code: string; sourceMap: string }> {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    ...input,
    outfile: join(DIST, name),
    write: false,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    external: ["koffi"],
    sourcemap: "linked",
    sourcesContent: false,
    plugins: [inlineConstantTables],
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { "dynamic-import": false },
    banner: { js: '"use strict";' },
    define: {
      "import.meta.dirname": "__dirname",
      "import.meta.filename": "__filename",
    },
  });
  const output = (suffix: string) => outputFiles.find((file) => file.path.endsWith(suffix))!.text;
  return { code: output(".cjs"), sourceMap: output(".map") };
}

/** Adds the first line, which names the code cache. */
function publishBundle(code: string, sourceMap: string): string {
  const cacheName = `${createHash("sha256").update(code).digest("hex").slice(0, 16)}.cache`;
  // bin/load.js reads the bundle as Latin-1, the quickest decoding. esbuild leaves other text only in comments and patterns.
  const ascii = code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const source = `// ${cacheName}\n${ascii}`;
  const map = JSON.parse(sourceMap) as { mappings: string };
  for (const name of readdirSync(DIST)) if (name.endsWith(".cache")) rmSync(join(DIST, name), { force: true });
  publish(`${BUNDLE}.map`, JSON.stringify({ ...map, mappings: `;${map.mappings}` }));
  publish(BUNDLE, source);
  return cacheName;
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
    console.error(
      `Install or unpack a ${LIBRARY_SYSTEM} JDK 25, 21 or 17, name its folder in DALGONA_JAVA_HOME, and build again.`,
    );
    process.exit(1);
  }
}

function dalgona(args: string[], env: NodeJS.ProcessEnv = {}): void {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(ROOT, "bin/dalgona"), ...args], {
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
  if (status === 0) return;
  console.error(stdout + stderr);
  process.exit(1);
}

/** The VM compiles its own warm-up program. A copy of the source says whether that is needed. */
function compileWarmUp(source: Buffer): void {
  const copy = join(DIST, basename(WARM_UP));
  if (existsSync(join(DIST, "WarmUp.jar")) && existsSync(copy) && readFileSync(copy).equals(source)) return;
  console.error("Compiling the warm-up program...");
  dalgona(["javac", "-J-Xshare:off", "-source", "17", "-target", "17", "-Xlint:-options", "-d", DIST, WARM_UP]);
  dalgona(["jar", "-J-Xshare:off", "cfe", join(DIST, "WarmUp.jar"), "WarmUp", "-C", DIST, "WarmUp.class"]);
  publish(basename(WARM_UP), source);
}

console.error("Building Dalgona...");
mkdirSync(DIST, { recursive: true });
await embedLibrary();
shrinkLibrary(EMBEDDED_LIBRARY);
shipGraphics();
const core = buildCoreModule();
const warmUp = readFileSync(WARM_UP);
publish("core.wasm", core);
// esbuild prints its own errors.
const [{ code, sourceMap }, osThread] = await Promise.all([
  bundle({ stdin: { contents: ENTRIES, resolveDir: ROOT } }, BUNDLE),
  bundle({ entryPoints: ["src/host/node/foreign/os-thread-worker.ts"] }, OS_THREAD_BUNDLE),
]).catch(() => process.exit(1));
publish("index.js", await entryPoint(ROOT));
publish(WORKER_SCRIPT, 'require("../bin/load.js").sandboxWorker();\n');
publish(OS_THREAD_BUNDLE, osThread.code);
publish(`${OS_THREAD_BUNDLE}.map`, osThread.sourceMap);
const cacheName = publishBundle(code, sourceMap);
publish("build-id", createHash("sha256").update(core).update(code).update(warmUp).digest("hex"));
compileWarmUp(warmUp);
await shipSnapshots(installedJdks(process.env));
const examples = readdirSync(join(ROOT, "examples")).filter((name) => name.endsWith(".java"));
shipCompilerCache([WARM_UP, ...examples.map((name) => join(ROOT, "examples", name))], dalgona);
await buildForBrowsers();
await buildInspector();
// Reading a function from the cache costs every start, and compiling one only the runs that call it. So it holds what a start calls.
const draft = join(DIST, `${cacheName}.${process.pid}.tmp`);
dalgona(["-jar", join(DIST, "WarmUp.jar")], { DALGONA_WRITE_CODE_CACHE: draft, DALGONA_DEBUG: "" });
renameSync(draft, join(DIST, `${process.platform}-${process.arch}-${cacheName}`));
