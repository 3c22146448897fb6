import type { BootClassFile } from "../classes/method-area.js";
import type { Host } from "../host/host.js";
import type { RuntimeImage } from "../host/runtime-image.js";
import { ZipArchive } from "../host/zip-archive.js";
import type { VmOptions } from "./options.js";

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
  read(module: string | null, className: string): BootClassFile | null {
    const file = `${className}.class`;
    if (module === null) return this.search(this.options.bootClassPath, file);
    const patched = this.search(this.options.modulePatches.get(module) ?? [], file);
    if (patched) return patched;
    const bytes = this.image.read(module, file);
    return bytes && { bytes, source: `jrt:/${module}`, isFromImage: true };
  }

  private search(paths: readonly string[], file: string): BootClassFile | null {
    for (const source of paths) {
      const jar = this.jarAt(source);
      const bytes = jar ? jar.read(file) : this.host.readFile(`${source}/${file}`);
      if (bytes) return { bytes, source, isFromImage: false };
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
