import { closeSync, openSync, readSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { HostError, orElse } from "../host-error.js";
import { systemCall } from "./node-errors.js";
import type { Mount, MountedStatus } from "../sandbox/mount.js";

/** Enough for the class library's image to stay open beside whatever else is being read. */
const MAX_OPEN_FILES = 4;

/** One of this machine's files or folders. It shows regular files and folders only. */
export class NodeMount implements Mount {
  private readonly root: string;
  private readonly descriptors = new Map<string, number>();

  constructor(
    root: string,
    /** Whether links may lead out of it, as they do in a JDK that a Linux distribution has packaged. */
    private readonly trustsLinks = false,
  ) {
    this.root = realpathSync.native(root);
  }

  stat(path: string): MountedStatus | null {
    const stats = orElse(() => systemCall(() => statSync(this.resolve(path))), null);
    if (!stats?.isFile() && !stats?.isDirectory()) return null;
    return { isDirectory: stats.isDirectory(), size: stats.size, modifiedMs: stats.mtimeMs };
  }

  list(path: string): string[] {
    return systemCall(() => readdirSync(this.resolve(path)));
  }

  read(path: string, into: Uint8Array, position: number): void {
    systemCall(() => {
      if (!this.descriptors.has(path)) {
        if (this.descriptors.size === MAX_OPEN_FILES) this.release();
        this.descriptors.set(path, openSync(this.resolve(path), "r"));
      }
      if (readSync(this.descriptors.get(path)!, into, 0, into.length, position) < into.length)
        throw new HostError("EIO");
    });
  }

  release(): void {
    for (const fd of this.descriptors.values()) closeSync(fd);
    this.descriptors.clear();
  }

  private resolve(path: string): string {
    if (sep !== "/" && path.includes(sep)) throw new HostError("ENOENT");
    const real = realpathSync.native(join(this.root, path));
    if (this.trustsLinks || real === this.root || real.startsWith(join(this.root, sep))) return real;
    throw new HostError("ENOENT");
  }
}
