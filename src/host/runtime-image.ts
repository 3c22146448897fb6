import { OpenFile } from "./file-system.js";
import { HostError, orElse } from "./host-error.js";
import type { Host } from "./host.js";

const IMAGE_MAGIC = 0xcafedada;
const IMAGE_VERSION = 0x0001_0000;
export const Header = { tableLength: 16, locationsSize: 20, stringsSize: 24, size: 28 };
const HASH_MULTIPLIER = 0x01000193;

/** The kinds of attribute in a resource's location. The first four are offsets of strings. */
export const enum Attribute {
  Module = 1,
  Parent,
  Base,
  Extension,
  Offset,
  CompressedSize,
  Size,
}

/** Each layer of compression starts with a header. Its sizes have 64 bits; the method and its settings are strings. */
export const COMPRESSED_MAGIC = 0xcafefafa;
export const Compressed = { size: 4, originalSize: 12, method: 20, settings: 24, isLastLayer: 28, headerSize: 29 };
const ZLIB_HEADER_SIZE = 2;

interface Tables {
  readonly index: Uint8Array;
  readonly redirects: Int32Array;
  readonly locationOffsets: Int32Array;
  readonly locations: Uint8Array;
  readonly strings: Uint8Array;
}

/** A file that a library may have where the image's index is slow to get, as over a network. It has a `ShortIndex` as JSON. */
export const SHORT_INDEX = "lib/short-index.json";

/** What a start would look up in the index. */
interface ShortIndex {
  /** The module of every package. */
  readonly modules: Readonly<Record<string, string>>;
  /** Where the file has some resources that are not compressed. */
  readonly places: Readonly<Record<string, readonly [start: number, length: number]>>;
}

/** A folder is no usable JDK. The message is for the user. */
export class RuntimeImageError extends Error {}

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** `name` has a character for each byte. */
function hash(name: string, seed: number): number {
  for (let i = 0; i < name.length; i++) seed = Math.imul(seed, HASH_MULTIPLIER) ^ name.charCodeAt(i);
  return seed & 0x7fffffff;
}

/** A character for each byte of the text's UTF-8. */
function asBytes(text: string): string {
  return /^[ -~]*$/.test(text)
    ? text
    : Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}

/** Each attribute is a byte of kind and length, then a big-endian value. Kind 0 ends the list. */
export function decodeLocation(locations: Uint8Array, offset: number): number[] {
  const location = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let tag = locations[offset++]; tag >>> 3 !== 0; tag = locations[offset++]) {
    let value = 0;
    for (let left = tag & 7; left >= 0; left--) value = value * 256 + locations[offset++];
    location[tag >>> 3] = value;
  }
  return location;
}

/**
 * A JDK's class library: the jimage file `lib/modules`. Only its index is held in memory:
 *
 *   header | redirect table | offsets of locations | locations | strings
 *
 * The two tables are a perfect hash of names such as `/java.base/java/lang/Object.class`.
 */
export class RuntimeImage {
  readonly path: string;
  /** The keys and values of the JDK's `release` file. */
  readonly release = new Map<string, string>();
  readonly featureVersion: number;
  /** Whether this is the library for Windows, and not that for Linux. */
  readonly isWindows: boolean;
  private readonly file: OpenFile;
  private readonly sizes: { readonly table: number; readonly locations: number; readonly strings: number };
  private knownTables: Tables | undefined;
  private knownShortIndex: ShortIndex | null | undefined;
  private readonly modulesByPackage = new Map<string, string | undefined>();
  private readonly decoder = new TextDecoder();

  constructor(
    private readonly host: Host,
    private readonly javaHome: string,
  ) {
    this.path = `${javaHome}/lib/modules`;
    const file = orElse(() => host.files.open(this.path, { read: true }), null);
    const release = host.readFile(`${javaHome}/release`);
    if (!(file instanceof OpenFile) || release === null) {
      throw new RuntimeImageError(`${javaHome} is not a Java home: it needs the files lib/modules and release`);
    }
    this.file = file;
    for (const [, key, value] of this.decoder.decode(release).matchAll(/^(\w+)="?(.*?)"?$/gm)) {
      this.release.set(key, value);
    }
    this.featureVersion = parseInt(this.release.get("JAVA_VERSION") ?? "");
    if (Number.isNaN(this.featureVersion)) throw new RuntimeImageError(`${javaHome}/release gives no JAVA_VERSION`);

    const [magic, version, , , tableLength, locationsSize, stringsSize] = new Uint32Array(
      this.readRange(0, Header.size).buffer,
    );
    if (magic !== IMAGE_MAGIC || version !== IMAGE_VERSION) {
      throw new RuntimeImageError(`${this.path} is not a little-endian jimage file of version 1.0`);
    }
    this.sizes = { table: tableLength, locations: locationsSize, strings: stringsSize };
    if (file.status().size < Header.size + 8 * tableLength + locationsSize + stringsSize)
      throw new RuntimeImageError(`${this.path} is cut short`);
    // An image made by jlink does not name its system.
    const system = this.release.get("OS_NAME");
    this.isWindows = system ? system === "Windows" : this.read("java.base", "java/io/WinNTFileSystem.class") !== null;
  }

  /** The start of the file, up to the first resource. */
  get index(): Uint8Array {
    return this.tables.index;
  }

  /** A short run finds all its classes in a snapshot, and never reads these. */
  private get tables(): Tables {
    if (this.knownTables) return this.knownTables;
    const { table, locations, strings } = this.sizes;
    const locationsStart = Header.size + 8 * table;
    const index = this.readRange(0, locationsStart + locations + strings);
    return (this.knownTables = {
      index,
      redirects: new Int32Array(index.buffer, Header.size, table),
      locationOffsets: new Int32Array(index.buffer, Header.size + 4 * table, table),
      locations: index.subarray(locationsStart, locationsStart + locations),
      strings: index.subarray(locationsStart + locations),
    });
  }

  private get shortIndex(): ShortIndex | null {
    if (this.knownShortIndex !== undefined) return this.knownShortIndex;
    const bytes = this.host.readFile(`${this.javaHome}/${SHORT_INDEX}`);
    return (this.knownShortIndex = bytes && (JSON.parse(this.decoder.decode(bytes)) as ShortIndex));
  }

  /** The content of a `SHORT_INDEX` for the resources that begin at these positions of the file. */
  shortIndexOf(starts: ReadonlySet<number>): string {
    const packages = this.list("packages").map((name) => name.replaceAll(".", "/"));
    const places = this.locations().flatMap((location) => {
      const start = this.index.length + location[Attribute.Offset];
      const isWanted = starts.has(start) && location[Attribute.CompressedSize] === 0;
      return isWanted ? [[this.nameOf(location), [start, location[Attribute.Size]]] as const] : [];
    });
    const modules = packages.sort().map((name) => [name, this.moduleOf(name)] as const);
    return JSON.stringify({ modules: Object.fromEntries(modules), places: Object.fromEntries(places.sort()) });
  }

  close(): void {
    this.file.close();
  }

  /** The module that has classes in a package, such as `java/lang`. */
  moduleOf(packageName: string): string | undefined {
    if (!this.modulesByPackage.has(packageName)) this.modulesByPackage.set(packageName, this.findModule(packageName));
    return this.modulesByPackage.get(packageName);
  }

  /** A resource, such as `java/lang/Object.class` of `java.base`. */
  read(module: string, path: string): Uint8Array | null {
    const name = `/${module}/${path}`;
    const place = this.shortIndex?.places[name];
    if (place) return this.readRange(...place);
    const location = this.locate(name);
    if (location === null) return null;
    const start = this.index.length + location[Attribute.Offset];
    const compressedSize = location[Attribute.CompressedSize];
    if (compressedSize === 0) return this.readRange(start, location[Attribute.Size]);
    return this.decompress(this.readRange(start, compressedSize));
  }

  /** The paths of a module's resources, in no order. */
  list(module: string): string[] {
    const prefix = `/${module}/`;
    const names = this.locations().map((location) => this.nameOf(location));
    return names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  }

  private locations(): number[][] {
    return Array.from(this.tables.locationOffsets, (offset) => decodeLocation(this.tables.locations, offset));
  }

  /** `/packages/java.lang` lists the modules with such a folder, as pairs: whether it is empty, and the module's name. */
  private findModule(packageName: string): string | undefined {
    const modules = this.shortIndex?.modules;
    if (modules) return Object.hasOwn(modules, packageName) ? modules[packageName] : undefined;
    const entries = packageName.includes(".") ? null : this.read("packages", packageName.replaceAll("/", "."));
    if (entries === null) return undefined;
    const view = viewOf(entries);
    for (let at = 0; at < entries.length; at += 8) {
      if (view.getUint32(at, true) === 0) return this.string(view.getUint32(at + 4, true));
    }
    return undefined;
  }

  private locate(name: string): number[] | null {
    const bytes = asBytes(name);
    const { length } = this.tables.redirects;
    const redirect = this.tables.redirects[hash(bytes, HASH_MULTIPLIER) % length];
    if (redirect === 0) return null;
    const slot = redirect < 0 ? -1 - redirect : hash(bytes, redirect) % length;
    const location = decodeLocation(this.tables.locations, this.tables.locationOffsets[slot]);
    // A perfect hash sends an absent name to some other name's slot.
    let at = this.skipPart(bytes, 0, "/", location[Attribute.Module], "/");
    at = this.skipPart(bytes, at, "", location[Attribute.Parent], "/");
    at = this.skipPart(bytes, at, "", location[Attribute.Base], "");
    return this.skipPart(bytes, at, ".", location[Attribute.Extension], "") === bytes.length ? location : null;
  }

  /** Steps over the string at `offset` and the marks around it, as `nameOf` joins them. -1 if `name` does not go on so. */
  private skipPart(name: string, at: number, before: string, offset: number, after: string): number {
    const { strings } = this.tables;
    if (at < 0 || strings[offset] === 0) return at;
    if (before !== "" && name[at++] !== before) return -1;
    while (strings[offset] !== 0) if (name.charCodeAt(at++) !== strings[offset++]) return -1;
    return after !== "" && name[at++] !== after ? -1 : at;
  }

  private nameOf(location: number[]): string {
    const module = this.string(location[Attribute.Module]);
    const parent = this.string(location[Attribute.Parent]);
    const base = this.string(location[Attribute.Base]);
    const extension = this.string(location[Attribute.Extension]);
    return (module && `/${module}/`) + (parent && `${parent}/`) + base + (extension && `.${extension}`);
  }

  private string(offset: number): string {
    return this.decoder.decode(this.tables.strings.subarray(offset, this.tables.strings.indexOf(0, offset)));
  }

  private decompress(bytes: Uint8Array): Uint8Array {
    while (bytes.length >= Compressed.headerSize && viewOf(bytes).getUint32(0, true) === COMPRESSED_MAGIC) {
      const method = this.string(viewOf(bytes).getUint32(Compressed.method, true));
      if (method !== "zip") {
        throw new RuntimeImageError(`${this.path} is compressed with "${method}"; only "zip" is supported`);
      }
      const size = viewOf(bytes).getUint32(Compressed.originalSize, true);
      const inflated = this.host.inflate(bytes.subarray(Compressed.headerSize + ZLIB_HEADER_SIZE), size);
      if (inflated?.length !== size) throw new RuntimeImageError(`${this.path} is damaged`);
      bytes = inflated;
    }
    return bytes;
  }

  private readRange(start: number, length: number): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(length);
    try {
      if (this.file.readAt(bytes, start) === length) return bytes;
    } catch (error) {
      throw error instanceof HostError ? new RuntimeImageError(`${this.path}: ${error.message}`) : error;
    }
    throw new RuntimeImageError(`${this.path} is cut short`);
  }
}
