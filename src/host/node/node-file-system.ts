import * as fs from "node:fs";
import type { Descriptor } from "../descriptor.js";
import type { FileStatus, FileSystem, OpenOptions } from "../file-system.js";
import { systemCall } from "./node-errors.js";
import { NodeFile, toFileStatus } from "./node-file.js";

function openFlags(options: OpenOptions): number {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_APPEND, O_CREAT, O_EXCL, O_TRUNC, O_NOFOLLOW, O_SYNC, O_DSYNC } = fs.constants;
  let flags = options.write ? (options.read ? O_RDWR : O_WRONLY) : O_RDONLY;
  if (options.append) flags |= O_APPEND;
  if (options.create) flags |= O_CREAT;
  if (options.exclusive) flags |= O_EXCL;
  if (options.truncate) flags |= O_TRUNC;
  if (options.noFollow) flags |= O_NOFOLLOW;
  if (options.sync) flags |= options.sync === "all" ? O_SYNC : O_DSYNC;
  return flags;
}

export class NodeFileSystem implements FileSystem {
  open(path: string, options: OpenOptions): Descriptor {
    return new NodeFile(systemCall(() => fs.openSync(path, openFlags(options), options.mode)));
  }

  status(path: string, followLinks: boolean): FileStatus | null {
    const stat = followLinks ? fs.statSync : fs.lstatSync;
    const stats = systemCall(() => stat(path, { bigint: true, throwIfNoEntry: false }));
    return stats === undefined ? null : toFileStatus(stats);
  }
}
