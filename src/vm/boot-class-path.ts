import type { Host } from "../host/host.js";
import type { RuntimeImage } from "../host/runtime-image.js";
import { ZipArchive } from "../host/zip-archive.js";
import type { VmOptions } from "./options.js";

interface Found {
  readonly bytes: Uint8Array;
  readonly source: string;
}

/** Where the bootstrap loader looks for class files. */
export class BootClassPath {
  /** Null for a path that is no file, and so may be a folder. */
  private readonly jars = new Map<string, ZipArchive | null>();

  constructor(
    private readonly host: Host,
    private readonly image: RuntimeImage,
    private readonly options: Pick<VmOptions, "bootClassPath" | "modulePatches">,
  ) {}

  /** A named module's classes are in its patches or the image, and all others on the appended path. */
  read(module: string | null, className: string): Found | null {
    const file = `${className}.class`;
    if (module === null) return this.search(this.options.bootClassPath, file);
    const patched = this.search(this.options.modulePatches.get(module) ?? [], file);
    if (patched) return patched;
    const bytes = this.image.read(module, file);
    return bytes && { bytes, source: `jrt:/${module}` };
  }

  private search(paths: readonly string[], file: string): Found | null {
    for (const source of paths) {
      const jar = this.jarAt(source);
      const bytes = jar ? jar.read(file) : this.host.readFile(`${source}/${file}`);
      if (bytes) return { bytes, source };
    }
    return null;
  }

  private jarAt(path: string): ZipArchive | null {
    if (!this.jars.has(path)) {
      const bytes = this.host.readFile(path);
      this.jars.set(path, bytes && new ZipArchive(bytes));
    }
    return this.jars.get(path)!;
  }
}
