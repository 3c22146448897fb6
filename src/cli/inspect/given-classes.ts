import type { Jvm } from "../../api/browser/calls/types.js";
import { startJvm } from "../../api/create-jvm.js";
import { nodePlatform } from "../../api/node/node-platform.js";
import { encodePrecompiled } from "../../inspector/precompiled.js";
import { FORMAT_VERSION } from "../../inspector/project.js";
import { Tools } from "../../inspector/tools.js";
import { checkedFile, withFiles } from "../../inspector/work.js";
import { SOURCE_LAUNCHER } from "../../vm/launcher.js";
import type { GivenFiles } from "./given.js";
import type { GivenFile } from "./given-list.js";

const byName = (files: readonly GivenFile[]) =>
  Object.fromEntries(files.map(({ name, bytes }) => [name, bytes] as const).reverse());

/** Compiles the sources as the page would, but sooner, since `javac` starts from its cache here. */
export async function compileGiven(library: string, { files, extras, modules, settings }: GivenFiles): Promise<string> {
  const platform = nodePlatform();
  const cacheFor: typeof platform.cacheFor = (options) => platform.cacheFor!(options, SOURCE_LAUNCHER, true);
  // Awaiting a call that is not asynchronous does no harm.
  const tools = new Tools(
    async (options) =>
      (await startJvm({ ...platform, cacheFor }, { ...options, timeoutMs: Infinity })) as unknown as Jvm,
  );
  const empty = { project: { version: FORMAT_VERSION, sources: [], settings }, binaries: {} } as const;
  const { project, binaries } = withFiles(
    empty,
    files.map(({ name, bytes }) => checkedFile(name, bytes)),
  );
  const libraries = { binaries: { ...binaries, ...byName(extras), ...binaries }, modules: byName(modules) };
  try {
    return encodePrecompiled(library, (await tools.compile(project.sources, libraries, () => true))!);
  } finally {
    tools.stop();
  }
}
