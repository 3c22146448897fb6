// What `java`'s arguments mean for the inspector.
import { readFileSync, statSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { externalName } from "../../classfile/descriptors.js";
import { isGiven } from "../../flags/flags.js";
import { DEFAULT_SETTINGS, LIMITS, type Settings, settingsProblem } from "../../inspector/project.js";
import { checkedFile, checkSize, isJar } from "../../inspector/work.js";
import { listFolder } from "../../installation/class-path.js";
import { launcherError } from "../../vm/arguments/refusal.js";
import { MB } from "../../memory/address-map.js";
import type { Launch, VmOptions } from "../../vm/options.js";

export interface GivenFiles {
  readonly files: readonly { readonly name: string; readonly bytes: Uint8Array }[];
  readonly settings: Settings;
}

/** A folder of the class path is searched no further than this many entries. */
const MAX_ENTRIES = 10 * LIMITS.files;
const ADVICE = "Name a smaller class path with -cp.";

/** Reads the files that the command line names, and no others. Of a folder on the class path, that is its class files. */
export function readGiven(options: VmOptions, launch: Launch): GivenFiles {
  if (launch.mode !== "class" && launch.mode !== "jar" && launch.mode !== "source")
    throw launcherError("The inspector takes source files, a main class or a jar");
  const files = new GivenList();
  const classPath = options.properties.get("java.class.path")!;
  const addClassPath = () => classPath.split(delimiter).forEach((entry) => files.addEntry(entry || "."));
  let [main, args] = [launch.what, launch.args];

  if (launch.mode === "source") {
    const end = args.findIndex((arg, index) => index > 0 && !arg.endsWith(".java"));
    const sources = args.slice(0, end < 0 ? undefined : end);
    for (const path of sources) files.add(path, ".java");
    if (classPath !== ".") addClassPath();
    [main, args] = ["", args.slice(sources.length)];
  } else if (launch.mode === "jar" || (isJar(main) && isFile(main))) main = files.add(main, ".jar");
  else if (main.endsWith(".class") && isFile(main)) {
    const place = files.add(main, ".class");
    if (resolve(main).endsWith(place)) files.addEntry(resolve(main).slice(0, -place.length));
    main = externalName(place.slice(0, -".class".length));
  } else if (main.endsWith(".java") || (main.includes(".") && isFile(main)))
    throw launcherError(isFile(main) ? `${main} is not a .java, .class or .jar file.` : `Cannot find the file ${main}`);
  else addClassPath();

  if (files.all.length === 0)
    throw launcherError(`Cannot find the class ${main}: the class path has no class files or jars`);
  return { files: files.all, settings: settingsOf(options, main, args) };
}

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** Refuses at the first file that is one too many, or is not what its name says. */
class GivenList {
  readonly all: { name: string; bytes: Uint8Array }[] = [];
  private size = 0;

  /** Gives the name that the page knows it by. */
  add(path: string, suffix: ".java" | ".class" | ".jar"): string {
    const name = basename(path).replace(new RegExp(`(\\${suffix})?$`), suffix);
    const { bytes, place } = refusing(() => read(path, name));
    const isTaken = this.all.some((file) => file.name === place);
    if (isTaken && suffix === ".java") throw launcherError(`The inspector cannot take two files called ${place}`);
    return this.keep(isTaken ? `${this.all.length}-${place}` : place, bytes);
  }

  addEntry(entry: string): void {
    if (isFile(entry)) return void this.add(entry, ".jar");
    const folders = [""];
    let entries = 0;
    for (const folder of folders) {
      for (const name of listFolder(join(entry, folder))) {
        if (++entries > MAX_ENTRIES) throw launcherError(`The folder ${entry} is too large to search. ${ADVICE}`);
        // A package's name has no dot.
        if (!name.includes(".")) folders.push(`${folder}${name}/`);
        else if (name.endsWith(".class")) this.addIfLoadable(join(entry, folder, name), folder + name);
      }
    }
  }

  /** A loader would refuse a class file that is damaged, or lies elsewhere than its name says. */
  private addIfLoadable(path: string, wantedPlace: string): void {
    let file;
    try {
      file = read(path, wantedPlace);
    } catch {
      return;
    }
    if (file.place === wantedPlace) this.keep(wantedPlace, file.bytes);
  }

  private keep(name: string, bytes: Uint8Array): string {
    if (this.all.push({ name, bytes }) > LIMITS.files || (this.size += bytes.length) > LIMITS.binaryBytes)
      throw launcherError(
        `The inspector takes at most ${LIMITS.files} files and ${LIMITS.binaryBytes / MB} MB. ${ADVICE}`,
      );
    return name;
  }
}

function read(path: string, name: string): { bytes: Uint8Array; place: string } {
  checkSize(name, statSync(path).size);
  const bytes = readFileSync(path);
  return { bytes, place: checkedFile(name, bytes).name };
}

function refusing<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw launcherError((error as Error).message);
  }
}

function settingsOf(
  { flags, heap, inputArguments, assertions, execution }: VmOptions,
  main: string,
  args: string[],
): Settings {
  const maxHeapSize = isGiven(flags, "MaxHeapSize") ? heap.maxSize : DEFAULT_SETTINGS.maxHeapSize;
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
