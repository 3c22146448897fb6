import type * as Koffi from "koffi";
import { HostError } from "../host-error.js";
import { encodeSystemText } from "../system-text.js";

/** The system calls that Node lacks. Their constants and structures, here and in the callers, are 64-bit Linux's. */
const PROTOTYPES = {
  close: "int close(int fd)",
  fcntl: "int fcntl(int fd, int command, void *argument)",
  fgetxattr: "long fgetxattr(int fd, void *name, void *value, size_t size)",
  flistxattr: "long flistxattr(int fd, void *names, size_t size)",
  fremovexattr: "int fremovexattr(int fd, void *name)",
  fsetxattr: "int fsetxattr(int fd, void *name, void *value, size_t size, int flags)",
  futimens: "int futimens(int fd, void *times)",
  getsockopt: "int getsockopt(int fd, int level, int name, void *value, void *size)",
  localtime_r: "long localtime_r(void *seconds, void *fields)",
  lseek: "long lseek(int fd, long offset, int whence)",
  madvise: "int madvise(void *address, size_t length, int advice)",
  mincore: "int mincore(void *address, size_t length, void *pages)",
  mknod: "int mknod(void *path, unsigned int mode, uint64_t device)",
  mmap: "long mmap(void *address, size_t length, int protection, int flags, int fd, long offset)",
  msync: "int msync(void *address, size_t length, int flags)",
  pipe2: "int pipe2(void *fds, int flags)",
  send: "long send(int fd, void *bytes, size_t length, int flags)",
  setsockopt: "int setsockopt(int fd, int level, int name, void *value, unsigned int size)",
  socket: "int socket(int family, int type, int protocol)",
  utimensat: "int utimensat(int directory, void *path, void *times, int flags)",
};

export const KOFFI_REQUIREMENT = "64-bit Linux and the npm package koffi";

type FunctionName = keyof typeof PROTOTYPES;
/** A typed array is passed as the address of its own bytes, and a string as a C string. */
type Argument = number | bigint | string | ArrayBufferView;
type ForeignFunction = (...args: Argument[]) => number | bigint;

/** The C library, through the optional package koffi, which is loaded at the first call. */
export class Libc {
  private loaded: { koffi: typeof Koffi; library: Koffi.LibraryHandle } | null | undefined;
  private readonly functions = new Map<FunctionName, ForeignFunction>();

  get isAvailable(): boolean {
    return this.load() !== null;
  }

  /** Throws the call's `errno` if it returns -1. */
  call(name: FunctionName, ...args: Argument[]): number {
    const loaded = this.load();
    if (loaded === null) throw new HostError("ENOSYS", `${name} needs ${KOFFI_REQUIREMENT}`);
    if (!this.functions.has(name)) this.functions.set(name, loaded.library.func(PROTOTYPES[name]));
    const values = args.map((value) => (typeof value === "string" ? encodeSystemText(`${value}\0`) : value));
    const result = Number(this.functions.get(name)!(...values));
    if (result === -1) throw HostError.ofErrno(loaded.koffi.errno());
    return result;
  }

  /** Null without koffi. */
  load() {
    if (this.loaded !== undefined) return this.loaded;
    this.loaded = null;
    if (process.platform !== "linux" || !["x64", "arm64"].includes(process.arch)) return null;
    try {
      const koffi = process.getBuiltinModule("node:module").createRequire(import.meta.url)("koffi") as typeof Koffi;
      this.loaded = { koffi, library: koffi.load(null) };
    } catch {
      // It is not installed, or not for this machine. Each call that needs it says so.
    }
    return this.loaded;
  }
}
