import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { ClassFile } from "../../classfile/class-file.js";
import { checkClassFile } from "../../classfile/format-check.js";
import { parseClassFile } from "../../classfile/parser.js";
import { majorVersionOf } from "../../classfile/version.js";
import { JavaError } from "../../control/java-error.js";
import type { RuntimeImage } from "../../host/runtime-image.js";
import { ZipArchive } from "../../host/zip-archive.js";
import { expandEntry } from "../../installation/class-path.js";
import { launcherError } from "../../vm/arguments/refusal.js";

const SUFFIX = ".class";

export const packageOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf("/")));

/** The class files of a class path and of the JDK. No class is loaded, so none of their code runs. */
export class ClassSource {
  /** The classes that the entries hold, in internal form. */
  readonly given: string[];
  private readonly files = new Map<string, ClassFile | null>();

  /** An entry is a jar, a folder of classes, `folder/*`, or one of the JDK's packages. */
  constructor(
    private readonly image: RuntimeImage,
    entries: readonly string[],
  ) {
    this.given = [...new Set(entries.flatMap(expandEntry).flatMap((entry) => this.add(entry)))].sort();
  }

  find(name: string): ClassFile | null {
    if (!this.files.has(name)) {
      const module = this.image.moduleOf(packageOf(name));
      const bytes = module === undefined ? null : this.image.read(module, name + SUFFIX);
      this.files.set(name, bytes && parseClassFile(bytes));
    }
    return this.files.get(name)!;
  }

  private add(entry: string): string[] {
    if (!existsSync(entry)) return this.classesOfPackage(entry);
    const archive = statSync(entry).isDirectory() ? null : new ZipArchive(new Uint8Array(readFileSync(entry)));
    if (archive?.isEmpty) throw launcherError(`Invalid or corrupt jarfile ${entry}`);
    const paths = archive?.names ?? readdirSync(entry, { recursive: true, encoding: "utf8" });
    return paths.filter(isClassPath).flatMap((path) => {
      const name = path.replaceAll("\\", "/").slice(0, -SUFFIX.length);
      const file = parsed(
        archive ? archive.read(path) : new Uint8Array(readFileSync(join(entry, path))),
        `${path} in ${entry}`,
        majorVersionOf(this.image.featureVersion),
      );
      // A class that is not where its name says cannot be loaded, and the first of one name hides the others.
      if (file.name !== name) return [];
      if (!this.find(name)) this.files.set(name, file);
      return name;
    });
  }

  private classesOfPackage(name: string): string[] {
    const folder = name.replaceAll(".", "/");
    const module = this.image.moduleOf(folder);
    if (module === undefined) throw launcherError(`${name} is not a jar, a folder or a package of the JDK`);
    const paths = this.image.list(module).filter((path) => isClassPath(path) && packageOf(path) === folder);
    return paths.map((path) => path.slice(0, -SUFFIX.length));
  }
}

const isClassPath = (path: string) =>
  path.endsWith(SUFFIX) && !path.startsWith("META-INF") && !basename(path).endsWith(`-info${SUFFIX}`);

function parsed(bytes: Uint8Array | null, where: string, maxMajorVersion: number): ClassFile {
  try {
    return checkClassFile(bytes ?? new Uint8Array(0), { name: null, maxMajorVersion, previewEnabled: true });
  } catch (error) {
    throw error instanceof JavaError ? launcherError(`Cannot read ${where}: ${error.message}`) : error;
  }
}
