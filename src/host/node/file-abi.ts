// What file locks and mappings need of a system. They are the part of the C library that the host uses beyond Linux too.
import { DARWIN } from "./darwin/abi.js";
import * as linux from "./linux/abi.js";

export const IS_DARWIN = process.platform === "darwin";

export const { F_OFD_SETLK, Flock, LockType, MapFlag, MS_SYNC, PAGE_SIZE, PROT_READ_WRITE } = IS_DARWIN
  ? DARWIN
  : {
      F_OFD_SETLK: linux.F_OFD_SETLK,
      Flock: linux.Flock,
      LockType: linux.LockType,
      MapFlag: linux.MapFlag,
      MS_SYNC: linux.MS_SYNC,
      PAGE_SIZE: linux.PAGE_SIZE,
      PROT_READ_WRITE: linux.PROT_READ_WRITE,
    };

/** Their prototypes are the same on both. */
export const FILE_FUNCTIONS: ReadonlySet<string> = new Set(["fcntl", "mincore", "mmap", "msync", "munmap"]);
