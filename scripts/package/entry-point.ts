// Makes what `import "dalgona"` gives in Node: a few lines that load the API from the installed package. A bundler takes
// only those, so the VM that runs is always the one that the package's worker, snapshots and Wasm were built with.
import { build } from "esbuild";

export const API_ENTRY = "src/api/node/index.ts";

export async function entryPoint(root: string): Promise<string> {
  const options = { absWorkingDir: root, write: false, bundle: true, platform: "node", format: "esm" } as const;
  const { metafile } = await build({ ...options, entryPoints: [API_ENTRY], packages: "external", metafile: true });
  const [{ exports }] = Object.values(metafile.outputs);
  const contents = `import { requireInstalled } from "./src/api/node/installed-package.js";
    export const { ${exports.join()} } = requireInstalled("bin/load.js").api();`;
  const { outputFiles } = await build({ ...options, stdin: { contents, resolveDir: root } });
  return outputFiles[0].text;
}
