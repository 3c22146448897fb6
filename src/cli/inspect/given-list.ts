import { readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { LIMITS } from "../../inspector/project.js";
import { pathOfSource } from "../../inspector/source-paths.js";
import { checkedFile, checkSize, isJar, manifestValue } from "../../inspector/work.js";
import { listFolder } from "../../installation/class-path.js";
import { launcherError } from "../../vm/arguments/refusal.js";
import { MB } from "../../memory/address-map.js";

export interface GivenFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** A folder is searched no further than this many entries. */
const MAX_ENTRIES = 10 * LIMITS.files;
const ADVICE = "Name a smaller class path with -cp.";

export const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** The files of a program. It refuses at the first that is one too many, or is not what its name says. */
export class GivenList {
  /** As in `GivenProgram`. */
  readonly files: GivenFile[] = [];
  readonly extras: GivenFile[] = [];
  readonly modules: GivenFile[] = [];
  private readonly resources: { path: string; name: string }[] = [];
  private readonly visited = new Set<string>();
  private readonly sourcePaths = new Set<string>();
  private readonly manifestEntries: string[] = [];
  private count = 0;
  private size = 0;

  /** Gives the name that the page knows it by. */
  add(path: string, suffix: ".java" | ".class" | ".jar", list = this.files): string {
    const name = basename(path).replace(new RegExp(`(\\${suffix})?$`), suffix);
    const { bytes, file } = refusing(() => read(path, name));
    this.visited.add(resolve(path));
    if ("text" in file) {
      const place = pathOfSource(file);
      if (this.sourcePaths.has(place))
        throw launcherError(`The inspector cannot take two files that are both ${place}`);
      this.sourcePaths.add(place);
      return this.keep(list, name, bytes);
    }
    if (suffix === ".jar") this.manifestEntries.push(...classPathOf(path, bytes));
    const isTaken = [...this.files, ...this.extras].some((each) => each.name === file.name);
    return this.keep(list, isTaken ? `${this.count}-${file.name}` : file.name, bytes);
  }

  addEntry(entry: string, hasResources: boolean, list = this.files): void {
    if (isFile(entry)) return void this.add(entry, ".jar", list);
    for (const name of filesUnder(entry, hasResources)) {
      const path = join(entry, name);
      if (name.endsWith(".class")) this.addIfLoadable(path, name, list);
      else if (hasResources && !name.endsWith(".java") && !isJar(name)) this.resources.push({ path, name });
    }
  }

  /** An entry of the module path is a module, or a folder of them. */
  addModules(entry: string): void {
    const isModule = (path: string) => (isFile(path) ? isJar(path) : isFile(join(path, "module-info.class")));
    const paths = isModule(entry) ? [entry] : listFolder(entry).map((name) => join(entry, name));
    for (const path of paths.filter(isModule)) {
      // An automatic module is named after its jar.
      if (isFile(path)) this.keep(this.modules, basename(path), readFileSync(path));
      const folder = `${this.count}`;
      for (const name of filesUnder(path, true))
        this.keep(this.modules, `${folder}/${name}`, readFileSync(join(path, name)));
    }
  }

  /** Adds what manifests name, then the resources as far as there is room. Gives the paths of those that are left out. */
  complete(): string[] {
    // An array's iterator also visits what is added on the way.
    for (const entry of this.manifestEntries) {
      if (this.visited.has(resolve(entry)) || (isFile(entry) && !isJar(entry))) continue;
      this.visited.add(resolve(entry));
      this.addEntry(entry, true, this.extras);
    }
    return this.resources.flatMap(({ path, name }) => {
      if (this.count >= LIMITS.files || this.size + statSync(path).size > LIMITS.binaryBytes) return path;
      this.keep(
        this.extras,
        name,
        refusing(() => readFileSync(path)),
      );
      return [];
    });
  }

  /** A loader would refuse a class file that is damaged, or lies elsewhere than its name says. */
  private addIfLoadable(path: string, wantedName: string, list: GivenFile[]): void {
    let found;
    try {
      found = read(path, wantedName);
    } catch {
      return;
    }
    if (found.file.name === wantedName) this.keep(list, wantedName, found.bytes);
  }

  private keep(list: GivenFile[], name: string, bytes: Uint8Array): string {
    if (++this.count > LIMITS.files || (this.size += bytes.length) > LIMITS.binaryBytes)
      throw launcherError(
        `The inspector takes at most ${LIMITS.files} files and ${LIMITS.binaryBytes / MB} MB. ${ADVICE}`,
      );
    list.push({ name, bytes });
    return name;
  }
}

/** Hidden files and folders are passed over. A package's name has no dot, but a folder of resources may. */
function filesUnder(root: string, hasResources: boolean): string[] {
  const [folders, files]: string[][] = [[""], []];
  let entries = 0;
  for (const folder of folders) {
    for (const name of listFolder(join(root, folder)).filter((each) => !each.startsWith("."))) {
      if (++entries > MAX_ENTRIES) throw launcherError(`The folder ${root} is too large to search. ${ADVICE}`);
      if (isFile(join(root, folder, name))) files.push(folder + name);
      else if (hasResources || !name.includes(".")) folders.push(`${folder}${name}/`);
    }
  }
  return files;
}

/** The paths in a jar's `Class-Path`, which are URLs relative to it. Java ignores one that is malformed. */
function classPathOf(path: string, jar: Uint8Array): string[] {
  return (manifestValue(jar, "Class-Path")?.match(/\S+/g) ?? []).flatMap((entry) => {
    try {
      return fileURLToPath(new URL(entry, pathToFileURL(path)));
    } catch {
      return [];
    }
  });
}

function read(path: string, name: string) {
  checkSize(name, statSync(path).size);
  const bytes = readFileSync(path);
  return { bytes, file: checkedFile(name, bytes) };
}

function refusing<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw launcherError((error as Error).message);
  }
}
