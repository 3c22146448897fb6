// What `java`'s arguments mean for the inspector.
import { readFileSync, statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { parseClassFile } from "../../classfile/parser.js";
import { JavaError } from "../../control/java-error.js";
import { DEFAULT_SETTINGS, LIMITS, type Settings, settingsProblem } from "../../inspector/project.js";
import { listFolder } from "../../installation/class-path.js";
import { launcherError } from "../../installation/refusal.js";
import { MB } from "../../memory/address-map.js";
import type { Launch, VmOptions } from "../../vm/options.js";

export interface GivenFiles {
  readonly files: readonly { readonly name: string; readonly bytes: Uint8Array }[];
  readonly settings: Settings;
}

/** A folder of the class path is searched no further than this many entries. */
const MAX_ENTRIES = 10 * LIMITS.files;

/** Reads the files that the command line names, and no others. Of a folder on the class path, that is its class files. */
export function readGiven(options: VmOptions, launch: Launch): GivenFiles {
  if (launch.mode !== "class" && launch.mode !== "jar" && launch.mode !== "source")
    throw launcherError("The inspector takes source files, a main class or a jar");
  const isSource = launch.mode === "source";
  const notSource = launch.args.findIndex((arg, index) => index > 0 && !arg.endsWith(".java"));
  const sources = isSource ? launch.args.slice(0, notSource < 0 ? undefined : notSource) : [];
  const isNamed = options.properties.get("java.class.path") !== ".";
  const classPath = isSource && !isNamed ? [] : options.properties.get("java.class.path")!.split(delimiter);

  const files = [...sources.map((path) => fileAt(path, true)), ...classPath.flatMap(classPathFiles)];
  const binaryBytes = files.reduce((sum, { size }) => sum + size, 0);
  if (files.length > LIMITS.files || binaryBytes > LIMITS.binaryBytes)
    throw launcherError(
      `The inspector takes at most ${LIMITS.files} files and ${LIMITS.binaryBytes / MB} MB. Name a smaller class path with -cp.`,
    );
  if (launch.mode === "class" && launch.what.endsWith(".class"))
    throw launcherError(
      `Name the class, not its file: dalgona inspect -cp <folder> ${basename(launch.what, ".class")}`,
    );
  if (files.length === 0)
    throw launcherError(`${launch.what} is not a .java file, and the class path has no class files or jars`);
  const named = withUniqueJarNames(files);
  return {
    files: named.map(({ name, path }) => ({ name, bytes: read(path) })),
    settings: settingsOf(
      options,
      isSource ? "" : launch.mode === "jar" ? named[0].name : launch.what,
      launch.args.slice(sources.length),
    ),
  };
}

interface Found {
  readonly name: string;
  readonly path: string;
  readonly size: number;
}

function fileAt(path: string, isSource: boolean): Found {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw launcherError(`Cannot find the file ${path}`);
  if (isSource && stats.size > LIMITS.sourceBytes)
    throw launcherError(`${path} is larger than ${LIMITS.sourceBytes / MB} MB, which is the inspector's limit`);
  const name = basename(path);
  const suffix = isSource ? ".java" : ".jar";
  return {
    name: name.endsWith(suffix) || (!isSource && name.endsWith(".class")) ? name : name + suffix,
    path,
    size: stats.size,
  };
}

function classPathFiles(entry: string): Found[] {
  const stats = statSync(entry || ".", { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [fileAt(entry, false)] : [];
  const found: Found[] = [];
  const folders = [{ folder: entry || ".", prefix: "" }];
  let entries = 0;
  for (const { folder, prefix } of folders) {
    for (const name of listFolder(folder)) {
      const path = join(folder, name);
      if (++entries > MAX_ENTRIES)
        throw launcherError(
          `The folder ${entry} is too large to search for class files. Name a smaller class path with -cp.`,
        );
      // A package's name has no dot.
      if (!name.includes(".") && statSync(path, { throwIfNoEntry: false })?.isDirectory())
        folders.push({ folder: path, prefix: `${prefix}${name}/` });
      else if (name.endsWith(".class") && isClassAt(path, prefix + name))
        found.push({ ...fileAt(path, false), name: prefix + name });
    }
  }
  return found;
}

/** A class file that lies elsewhere than its name says belongs to another class path. */
function isClassAt(path: string, place: string): boolean {
  try {
    return `${parseClassFile(read(path)).name}.class` === place && place !== "module-info.class";
  } catch (error) {
    if (!(error instanceof JavaError)) throw error;
    throw launcherError(`${path} is not a class file: ${error.message}`);
  }
}

function withUniqueJarNames(files: readonly Found[]): Found[] {
  return files.map((file, index) => {
    const isTaken = files.findIndex(({ name }) => name === file.name) < index;
    if (isTaken && file.name.endsWith(".java"))
      throw launcherError(`The inspector cannot take two files called ${file.name}`);
    return isTaken && file.name.endsWith(".jar") ? { ...file, name: `${index}-${file.name}` } : file;
  });
}

function read(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (error) {
    throw launcherError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

function settingsOf(
  { heap, inputArguments, assertions, execution }: VmOptions,
  main: string,
  args: string[],
): Settings {
  const isGiven = (pattern: RegExp) => inputArguments.some((argument) => pattern.test(argument));
  const maxHeapSize = isGiven(/^-(Xmx|XX:MaxHeapSize=)/) ? heap.maxSize : DEFAULT_SETTINGS.maxHeapSize;
  const definitions = inputArguments.map((argument) => /^-D(?!jdk\.module\.)([^=]*)=?(.*)$/s.exec(argument));
  const settings = {
    main,
    args,
    properties: Object.fromEntries(
      definitions.filter((match) => match !== null).map(([, name, value]) => [name, value]),
    ),
    assertions: assertions.user,
    jit: execution !== "interpreted",
    youngSize: heap.youngSize ?? Math.min(DEFAULT_SETTINGS.youngSize, Math.floor(maxHeapSize / 4)),
    maxHeapSize,
    tenuringThreshold: Math.min(heap.maxTenuringThreshold ?? Infinity, DEFAULT_SETTINGS.tenuringThreshold),
  };
  const problem = settingsProblem(settings);
  if (problem) throw launcherError(problem);
  return settings;
}
