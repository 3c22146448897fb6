// This file may run from inside a user's bundle, so it uses nothing that bundlers rewrite: no import, `require` or `import.meta`.

/** Loads a file of the package `dalgona` that Node would find from the running file. */
export function requireInstalled(path: string): unknown {
  const from = runningFile();
  const load = process.getBuiltinModule("node:module").createRequire(from);
  let manifest;
  try {
    manifest = load.resolve("dalgona/package.json");
  } catch (cause) {
    const advice = "A bundle needs it in a node_modules folder beside or above it, for its class library.";
    throw new Error(`The package dalgona cannot be found from ${from}. ${advice}`, { cause });
  }
  return load(process.getBuiltinModule("node:path").join(manifest, "..", path));
}

/** The nearest frame that has a file: in development, webpack runs each module by `eval`. */
function runningFile(): string {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_: Error, frames: NodeJS.CallSite[]) => frames, stackTraceLimit: 10 });
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const { isAbsolute } = process.getBuiltinModule("node:path");
  return frames.map((frame) => frame.getFileName() ?? "").find((name) => name.startsWith("file:") || isAbsolute(name))!;
}
