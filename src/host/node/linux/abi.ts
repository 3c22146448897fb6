// 64-bit Linux's constants and structures, as glibc and musl have them on x86-64 and AArch64. A layout gives byte offsets.
// What the class library shares with Linux is part of the `Host`: `errno`, readiness, modes and socket options.

const isX64 = process.arch === "x64";

/** The largest page size of the architecture. */
export const PAGE_SIZE = isX64 ? 4096 : 65536;
/** A write of at most this many bytes to a pipe is never split. */
export const PIPE_BUF = 4096;

export const Open = { nonBlocking: 0o4000, direct: isX64 ? 0o40000 : 0o200000, closeOnExec: 0o2000000 };
export const At = { workingDirectory: -100, noFollow: 0x100, emptyPath: 0x1000 };
export const PATH_MAX = 4096;
/** A time is 64 bits of seconds and 32 of nanoseconds; a device is a major and a minor number. */
export const Statx = {
  nlink: 16,
  uid: 20,
  gid: 24,
  mode: 28,
  ino: 32,
  size: 40,
  atime: 64,
  birthtime: 80,
  ctime: 96,
  mtime: 112,
  rdev: 128,
  dev: 136,
  end: 256,
};
export const STATX_WANTED = 0xfff;
export const SYS_GETDENTS64 = isX64 ? 217 : 61;
export const Dirent = { length: 16, name: 19 };
export const Seek = { set: 0, current: 1 };
export const Fcntl = { getFlags: 3, setFlags: 4, duplicate: 1030 };
/** Such a lock belongs to the open file, so it also holds between two VMs in one process. */
export const F_OFD_SETLK = 37;
export const LockType = { shared: 0, exclusive: 1, none: 2 };
/** Its other fields are 0. */
export const Flock = { type: 0, start: 8, length: 16, size: 32 };
export const Ioctl = { unacknowledged: 0x5411, readable: 0x541b, setNonBlocking: 0x5421 };
export const SPLICE_F_NONBLOCK = 2;

export const PROT_READ_WRITE = 0x3;
export const PROT_READ_EXECUTE = 0x5;
export const MapFlag = { shared: 0x1, private: 0x2, fixed: 0x10, anonymous: 0x20, noReserve: 0x4000 };
export const RemapFlag = { mayMove: 1, fixed: 2, dontUnmap: 4 };
export const MS_SYNC = 0x4;
export const Advice = { dontNeed: 4, largePages: 14 };

/** A `struct group` has the first two fields in the same places. */
export const Passwd = { name: 0, id: 16, home: 32 };
export const Tm = { utcOffset: 40, size: 56 };

export const PollFd = { fd: 0, interest: 4, readiness: 6, size: 8 };
export const EpollEvent = isX64 ? { events: 0, data: 4, size: 12 } : { events: 0, data: 8, size: 16 };
export const EPOLLET = 1 << 31;

export const AddressFamily = { unspecified: 0, unix: 1, ipv4: 2, ipv6: 10 };
export const SocketType = { stream: 1, datagram: 2, raw: 3 };
export const Icmp = { ipv4: 1, ipv6: 58 };
export const Message = { urgent: 0x1, peek: 0x2, dontWait: 0x40, noSignal: 0x4000 };
export const Shut = { input: 0, output: 1 };
/** Every `sockaddr` starts with its family. Only a port and an IP address are big-endian. */
export const SockAddr = {
  ipv4: { port: 2, address: 4, size: 16 },
  ipv6: { port: 2, address: 8, scopeId: 24, size: 28 },
  unix: { path: 2, size: 110 },
};
/** A level and a number, for the options that `SOCKET_OPTIONS` leaves to the host. */
export const HostOption = {
  type: [1, 3],
  error: [1, 4],
  peerCredentials: [1, 17],
  family: [1, 39],
  multicastInterface: [0, 32],
  multicastAll: [0, 49],
  multicastInterface6: [41, 17],
  v6Only: [41, 26],
  multicastAll6: [41, 29],
} as const;
/** The options that change a membership: without a source, and with one. */
export const Multicast = {
  ipv4: { level: 0, join: [35, 39], drop: [36, 40], block: [38, 38], unblock: [37, 37] },
  ipv6: { level: 41, join: [42, 46], drop: [45, 47], block: [43, 43], unblock: [44, 44] },
};
export const IpMreqSource = { group: 0, via: 4, source: 8, size: 12 };
export const GroupSourceReq = { index: 0, group: 8, source: 136, size: 264 };
export const IF_NAMESIZE = 16;
export const IfAddrs = { next: 0, name: 8, address: 24, mask: 32, broadcast: 40 };
export const InterfaceFlag = { loopback: 0x8, pointToPoint: 0x10, multicast: 0x1000 };

/** Room for a `posix_spawn_file_actions_t` or a `posix_spawnattr_t`, which are opaque. */
export const SPAWN_STRUCT_SIZE = 512;
export const SpawnFlag = { defaultSignals: 0x4, signalMask: 0x8 };
export const SYS_PIDFD_OPEN = 434;
export const Wait = { forPid: 1, noHang: 0x1, exited: 0x4 };
export const CLD_EXITED = 1;

/** Those that machine code makes. */
export const SystemCall = isX64
  ? { write: 1, futex: 202, mmap: 9, mremap: 25 }
  : { write: 64, futex: 98, mmap: 222, mremap: 216 };
/** Within one process. */
export const Futex = { wait: 128, wake: 129 };

export const Signal = { hangUp: 1, interrupt: 2, quit: 3, bus: 7, pipe: 13, fileSize: 25 };
export const SIGSET_SIZE = 128;
export const SignalHandler = { default: 0, ignore: 1 };
export const SigInfo = { code: 8, pid: 16, address: 16, status: 24, size: 128 };
export const SigAction = { handler: 0, flags: 136, size: 152 };
/** The C library adds `restorer` to every action that it sets, where the architecture needs it. */
export const SigActionFlag = { withInfo: 0x4, restorer: isX64 ? 0x4000000 : null };
