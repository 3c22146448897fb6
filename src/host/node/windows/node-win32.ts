import type { Descriptor } from "../../descriptor.js";
import { FileFlag } from "../../windows/constants.js";
import type { CreateOptions, Win32 } from "../../windows/win32.js";
import { DirectoryChanges } from "./overlapped.js";
import { SystemLibraries } from "./system-libraries.js";
import { WindowsFile } from "./windows-file.js";
import { adapters } from "./windows-interfaces.js";

/** Windows itself. */
export class NodeWin32 extends SystemLibraries implements Win32 {
  createFile(path: string, { access, share, disposition, flags, security, append }: CreateOptions): Descriptor {
    // Only a folder's changes are overlapped. A file's transfers are made at once.
    if (!(flags & FileFlag.backupSemantics)) flags &= ~FileFlag.overlapped;
    const handle = this.call("CreateFileW", path, access, share, security ?? null, disposition, flags, 0);
    return new WindowsFile(this, handle, append);
  }

  changesOf(directory: Descriptor, withSubtree: boolean, filter: number): Descriptor {
    return new DirectoryChanges(this, (directory as WindowsFile).handle, withSubtree, filter);
  }

  resolverSettings() {
    const running = adapters(this).filter(({ isUp }) => isUp);
    return { servers: running.flatMap(({ servers }) => servers), domains: running.map(({ domain }) => domain) };
  }
}
