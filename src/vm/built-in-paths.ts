import { InflatedClasses } from "../cache/inflated-classes.js";
import type { JavaClass } from "../classes/java-class.js";
import type { DirectSource, FoundBytes } from "../classes/loading/direct-loading.js";
import type { Handle } from "../classes/objects/handle.js";
import { orElse } from "../host/host-error.js";
import { ABSENT, ZipDirectory } from "../host/zip-directory.js";
import type { NativeEnv } from "../natives/env.js";
import { hostPathOf } from "../natives/windows/paths.js";
import { OpenJar } from "./open-jar.js";
import type { VmOptions } from "./options.js";

/** Names that mean the same in a URL, a jar and a file system, whatever their encodings. */
const PLAIN_NAME = /^[\w$-]+(?:\/[\w$-]+)*$/;

/** An entry of the class path: a folder's path or a jar, and the root slot of the URL that its classes' code source has. */
interface PathEntry {
  readonly place: string | OpenJar;
  readonly urlSlot: number;
}

/** Reads from the built-in loaders' own modules, folders and open jars, so that it sees the very files that they would. */
export class BuiltInPaths implements DirectSource {
  /** The entries that the library has opened so far. It only ever adds to them. Null for one of another kind. */
  private readonly entries: (PathEntry | null)[] = [];
  /** The entry that each precedent came from. */
  private readonly origins = new Map<JavaClass, PathEntry>();
  private inflated: InflatedClasses | null = null;
  private readonly hasOwnModules: boolean;

  constructor(private readonly env: NativeEnv & { readonly options: VmOptions }) {
    const { modulePatches, properties } = env.options;
    this.hasOwnModules = modulePatches.size > 0 || properties.has("jdk.module.upgrade.path");
  }

  /** The inspector shows each loader's part, a transformer runs within it, and a security manager is asked about each package. */
  get isUsable(): boolean {
    const { area } = this.env;
    const { loaderAsked, classFileRead } = area.events;
    return !loaderAsked && !classFileRead && !area.packageAccess.hasManager;
  }

  readFromModule(name: string, { module, source }: JavaClass): FoundBytes | null {
    const isInImage = !this.hasOwnModules && module.location === `jrt:/${module.name}` && source === module.location;
    return found(isInImage ? this.env.image.read(module.name!, `${name}.class`) : null);
  }

  readFromClassPath(name: string, precedent: JavaClass): FoundBytes | null {
    if (!PLAIN_NAME.test(name)) return null;
    const { host } = this.env;
    const file = `${name}.class`;
    const hash = ZipDirectory.hashOf(file);
    for (let index = 0; ; index++) {
      const entry = index < this.entries.length ? this.entries[index] : this.nextEntry(precedent);
      if (!entry) return null;
      const { place } = entry;
      if (typeof place === "string") {
        if (!orElse(() => host.files.status(`${place}/${file}`, true), null)) continue;
        return this.comesFrom(precedent, entry) ? found(host.readFile(`${place}/${file}`)) : null;
      }
      const offset = place.directory.find(hash);
      if (offset === ABSENT) continue;
      const isPlain = offset >= 0 && !place.isSigned && place.isNamed(offset, file);
      return isPlain && this.comesFrom(precedent, entry) ? this.readFromJar(place, offset) : null;
    }
  }

  private comesFrom(precedent: JavaClass, entry: PathEntry): boolean {
    if (this.origins.has(precedent)) return this.origins.get(precedent) === entry;
    const url = precedent.mirror.getObject("protectionDomain").getObject("codesource").getObject("location");
    if (url.address === this.env.memory.word(entry.urlSlot)) this.origins.set(precedent, entry);
    return this.origins.has(precedent);
  }

  private readFromJar(jar: OpenJar, offset: number): FoundBytes | null {
    const { services, passedChecks } = this.env.area;
    const key = passedChecks?.isOpen ? jar.keyOf(offset) : null;
    if (!key) return found(jar.read(offset));
    return (this.inflated ??= new InflatedClasses(services.cache!)).obtain(key, () => jar.read(offset));
  }

  /** Null if the library has opened no more. */
  private nextEntry({ area, loader }: JavaClass): PathEntry | null {
    const loaders = area.loaderObject(loader).getObject("ucp").getObject("loaders");
    if (this.entries.length === loaders.getInt("size")) return null;
    this.entries.push(this.describe(loaders.getObject("elementData").getElement(this.entries.length)));
    return this.entries[this.entries.length - 1];
  }

  /** `loader` is a `URLClassPath.Loader`. */
  private describe(loader: Handle): PathEntry | null {
    const slotOf = (field: string) => this.env.area.bootLoader.arena.allocateRoot(loader.getObject(field).address);
    const { name } = loader.class;
    if (name === "jdk/internal/loader/URLClassPath$FileLoader")
      return { place: hostPathOf(this.env, loader.getObject("dir").getObject("path").text), urlSlot: slotOf("base") };
    if (name !== "jdk/internal/loader/URLClassPath$JarLoader" || loader.getObject("jar").isNull) return null;
    // Until Java 21, a jar's index could lead to other jars.
    if (loader.class.findField("index") && !loader.getObject("index").isNull) return null;
    const source = loader.getObject("jar").getObject("res").getObject("zsrc");
    const place = source.isNull ? null : orElse(() => new OpenJar(this.env, source), null);
    return place && { place, urlSlot: slotOf("csu") };
  }
}

function found(bytes: Uint8Array | null): FoundBytes | null {
  return bytes && { bytes, digest: undefined };
}
