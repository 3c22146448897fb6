// macOS's constants and structures, from XNU's <sys/fcntl.h> and <sys/mman.h>. `linux/abi.ts` explains them.

export const DARWIN = {
  PAGE_SIZE: process.arch === "x64" ? 4096 : 16384,

  F_OFD_SETLK: 90,
  LockType: { shared: 1, exclusive: 3, none: 2 },
  Flock: { start: 0, length: 8, type: 20, size: 24 },

  PROT_READ_WRITE: 0x3,
  MapFlag: { shared: 0x1, private: 0x2, fixed: 0x10, anonymous: 0x1000, noReserve: 0x40 },
  MS_SYNC: 0x10,
};
