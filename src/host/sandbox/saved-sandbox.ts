// A sandbox's files and descriptors as plain data, for a checkpoint. Its mounts are the embedder's to make again.
import { hasType, type OpenOptions, S_IFCHR, S_IFDIR, S_IFLNK } from "../file-system.js";
import { orElse } from "../host-error.js";
import { Token } from "../windows/token.js";
import { SandboxFile } from "./sandbox-file.js";
import type { SandboxHost } from "./sandbox-host.js";

const LAST_STANDARD_STREAM = 2;

interface SavedEntry {
  readonly path: string;
  readonly mode: number;
  readonly size: number;
  readonly modified: string;
  /** That of a symbolic link. */
  readonly target?: string;
  /** An earlier name of the same file. */
  readonly sameAs?: string;
}

interface SavedDescriptor {
  readonly fd: number;
  readonly path: string;
  readonly options: OpenOptions;
  readonly position: number;
}

export interface SavedSandbox {
  /** A directory comes before its entries. */
  readonly entries: readonly SavedEntry[];
  readonly descriptors: readonly SavedDescriptor[];
  readonly tokens: readonly { readonly fd: number; readonly token: number }[];
}

/** `contents` are those of the regular files, in order. Gives a description instead if something is open that cannot be saved. */
export function saveSandbox({
  files,
  descriptors,
}: SandboxHost): { saved: SavedSandbox; contents: Uint8Array[] } | string {
  const open: SavedDescriptor[] = [];
  const tokens = [];
  for (const [fd, file] of descriptors.all) {
    if (!(file instanceof SandboxFile)) {
      if (file instanceof Token) tokens.push({ fd, token: Number(file.token) });
      else if (fd > LAST_STANDARD_STREAM) return "a pipe or a selector is open";
      continue;
    }
    const {
      stablePath: path,
      options: { read, write, append },
    } = file;
    if (orElse(() => files.status(path, false), null)?.ino !== file.status().ino)
      return `${path} is open, but has been renamed or deleted`;
    open.push({ fd, path, options: { read, write, append }, position: file.position() });
  }

  const entries: SavedEntry[] = [];
  const contents: Uint8Array[] = [];
  const firstNames = new Map<bigint, string>();
  for (const [path, inode] of files.changeableEntries()) {
    const status = inode.status();
    if (hasType(status, S_IFCHR)) continue;
    const entry = { path, mode: status.mode, size: status.size, modified: String(inode.mtime) };
    if (hasType(status, S_IFLNK)) entries.push({ ...entry, target: files.readLink(path) });
    else entries.push({ ...entry, sameAs: firstNames.get(status.ino) });
    if (!hasType(status, S_IFLNK) && !hasType(status, S_IFDIR) && !firstNames.has(status.ino)) {
      firstNames.set(status.ino, path);
      contents.push(new Uint8Array(status.size));
      inode.readAt(contents.at(-1)!, 0);
    }
  }
  return { saved: { entries, descriptors: open, tokens }, contents };
}

/** `take` gives the next bytes of the files' contents. */
export function restoreSandbox(
  { files, descriptors }: SandboxHost,
  saved: SavedSandbox,
  take: (length: number) => Uint8Array,
): void {
  for (const { path, mode, size, target, sameAs } of saved.entries) {
    if (target !== undefined) files.symlink(target, path);
    else if (sameAs !== undefined) files.link(sameAs, path);
    else if (!hasType({ mode }, S_IFDIR)) files.writeFile(path, take(size));
    else if (!files.status(path, false)) files.makeDirectory(path, 0o777);
  }
  for (const { fd, path, options, position } of saved.descriptors) {
    const file = files.open(path, options);
    file.seek(position);
    descriptors.replace(fd, file);
  }
  for (const { fd, token } of saved.tokens) descriptors.replace(fd, new Token(BigInt(token)));
  // Last, as they may forbid the above.
  for (const { path, mode, modified, target } of saved.entries) {
    if (target === undefined) files.setMode(path, mode);
    files.setTimes(path, BigInt(modified), BigInt(modified), false);
  }
}
