// The parts of 64-bit ELF that dynamic linking needs. A layout gives byte offsets.

export const DYNAMIC_ENTRY_SIZE = 16;
export const Tag = {
  needed: 1,
  callRelocationsSize: 2,
  hash: 4,
  strings: 5,
  symbols: 6,
  relocations: 7,
  relocationsSize: 8,
  stringsSize: 10,
  symbolSize: 11,
  name: 14,
  callRelocations: 23,
  gnuHash: 0x6ffffef5,
  symbolVersions: 0x6ffffff0,
  versions: 0x6ffffffc,
  versionCount: 0x6ffffffd,
};
export const ElfSymbol = { name: 0, section: 6, value: 8, size: 24 };
export const Relocation = { offset: 0, symbol: 12, size: 24 };
/** Versions with names are numbered from here. */
export const FIRST_VERSION = 2;
