import type { JavaClass } from "../classes/java-class.js";
import type { DirectSource } from "../classes/loading/direct-loading.js";
import type { Handle } from "../classes/objects/handle.js";
import { orElse } from "../host/host-error.js";
import { readEntry } from "../host/zip-archive.js";
import { ABSENT, isNamed, ZipDirectory } from "../host/zip-directory.js";
import type { NativeEnv } from "../natives/env.js";
import { fileOf } from "../natives/os/descriptors.js";
import type { VmOptions } from "./options.js";

/** Names that mean the same in a URL, a jar and a file system, whatever their encodings. */
const PLAIN_NAME = /^[\w$-]+(?:\/[\w$-]+)*$/;

/** An entry of the class path. `slot` is the root slot of its `URLClassPath.Loader`. */
type PathEntry =
  | { readonly kind: "folder"; readonly slot: number; readonly path: string }
  | { readonly kind: "jar"; readonly slot: number; readonly directory: ZipDirectory }
  | { readonly kind: "other" };

/** Reads from the built-in loaders' own modules, folders and open jars, so that it sees the very files that they would. */
export class BuiltInPaths implements DirectSource {
  /** The entries that the library has opened so far. It only ever adds to them. */
  private readonly entries: PathEntry[] = [];
  private readonly hasOwnModules: boolean;

  constructor(private readonly env: NativeEnv & { readonly options: VmOptions }) {
    const { modulePatches, properties } = env.options;
    this.hasOwnModules = modulePatches.size > 0 || properties.has("jdk.module.upgrade.path");
  }

  /** The inspector shows each loader's part, and a security manager is asked about each package. */
  get isUsable(): boolean {
    const { area, memory } = this.env;
    const manager = area.bootClass("java/lang/System").findField("security");
    return !area.observer && (!manager || memory.word(manager.offset) === 0);
  }

  readFromModule(name: string, { module, source }: JavaClass): Uint8Array | null {
    const isInImage = !this.hasOwnModules && module.location === `jrt:/${module.name}` && source === module.location;
    return isInImage ? this.env.image.read(module.name!, `${name}.class`) : null;
  }

  readFromClassPath(name: string, precedent: JavaClass): Uint8Array | null {
    if (!PLAIN_NAME.test(name)) return null;
    const { area, host } = this.env;
    const file = `${name}.class`;
    const hash = ZipDirectory.hashOf(file);
    const loaders = area.loaderObject(precedent.loader).getObject("ucp").getObject("loaders");
    for (let index = 0, count = loaders.getInt("size"); index < count; index++) {
      const entry = (this.entries[index] ??= this.describe(loaders.getObject("elementData").getElement(index)));
      if (entry.kind === "other") return null;
      if (entry.kind === "folder") {
        const path = `${entry.path}/${file}`;
        if (!orElse(() => host.files.status(path, true), null)) continue;
        return this.comesFrom(precedent, entry.slot, "base") ? host.readFile(path) : null;
      }
      const offset = entry.directory.find(hash);
      if (offset === ABSENT) continue;
      return offset >= 0 && this.comesFrom(precedent, entry.slot, "csu")
        ? this.readFromJar(entry.slot, offset, file)
        : null;
    }
    return null;
  }

  private comesFrom(type: JavaClass, loaderSlot: number, urlField: string): boolean {
    const source = type.mirror.getObject("protectionDomain").getObject("codesource");
    const url = this.env.objects.handleAt(loaderSlot).getObject(urlField);
    return source.getObject("location").address === url.address;
  }

  private readFromJar(loaderSlot: number, offset: number, file: string): Uint8Array | null {
    const { env } = this;
    const source = zipSourceOf(env.objects.handleAt(loaderSlot));
    // A signed jar's entries are checked as they are read.
    if (source.isNull || !source.getObject("signatureMetaNames").isNull) return null;
    const directory = source.getObject("cen").bytes();
    if (!isNamed(directory, offset, file)) return null;
    const [descriptor, start] = [source.getObject("zfile").getObject("fd"), Number(source.getLong("locpos"))];
    return orElse(() => readEntry(env.host, fileOf(env, descriptor), start, directory.subarray(offset)), null);
  }

  private describe(loader: Handle): PathEntry {
    const slot = this.env.area.bootLoader.arena.allocateRoot(loader.address);
    const { name } = loader.class;
    if (name === "jdk/internal/loader/URLClassPath$FileLoader")
      return { kind: "folder", slot, path: loader.getObject("dir").getObject("path").text };
    // Until Java 21, a jar's index could lead to other jars.
    const isPlainJar =
      name === "jdk/internal/loader/URLClassPath$JarLoader" &&
      (!loader.class.findField("index") || loader.getObject("index").isNull);
    const source = isPlainJar ? zipSourceOf(loader) : null;
    if (!source || source.isNull) return { kind: "other" };
    return { kind: "jar", slot, directory: new ZipDirectory(source.getObject("cen").bytes(), source.getInt("total")) };
  }
}

/** The `ZipFile.Source` of a jar's loader; null unless the jar is open. */
function zipSourceOf(loader: Handle): Handle {
  const jar = loader.getObject("jar");
  return jar.isNull ? jar : jar.getObject("res").getObject("zsrc");
}
