import type { FileSystem } from "./file-system.js";

/** The same files, for a program whose working directory is not its process's. */
export function relocated(files: FileSystem, at: (path: string) => string): FileSystem {
  return {
    pageSize: files.pageSize,
    hasStablePaths: files.hasStablePaths,
    open: (path, ...rest) => files.open(at(path), ...rest),
    status: (path, ...rest) => files.status(at(path), ...rest),
    access: (path, ...rest) => files.access(at(path), ...rest),
    realPath: (path, ...rest) => files.realPath(at(path), ...rest),
    readLink: (path, ...rest) => files.readLink(at(path), ...rest),
    list: (path, ...rest) => files.list(at(path), ...rest),
    space: (path, ...rest) => files.space(at(path), ...rest),
    makeDirectory: (path, ...rest) => files.makeDirectory(at(path), ...rest),
    makeNode: (path, ...rest) => files.makeNode(at(path), ...rest),
    unlink: (path, ...rest) => files.unlink(at(path), ...rest),
    removeDirectory: (path, ...rest) => files.removeDirectory(at(path), ...rest),
    setMode: (path, ...rest) => files.setMode(at(path), ...rest),
    setOwner: (path, ...rest) => files.setOwner(at(path), ...rest),
    setTimes: (path, ...rest) => files.setTimes(at(path), ...rest),
    watch: (path, ...rest) => files.watch(at(path), ...rest),
    link: (existing, path) => files.link(at(existing), at(path)),
    symlink: (target, path) => files.symlink(target, at(path)),
    rename: (from, to) => files.rename(at(from), at(to)),
  };
}
