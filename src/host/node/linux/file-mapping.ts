import type { FaultAlarm, Mapping, MappingKind } from "../../file-system.js";
import { IS_DARWIN, MapFlag, MS_SYNC, PAGE_SIZE, PROT_READ_WRITE } from "../file-abi.js";
import type { Libc } from "../libc.js";
import { mappingFaults } from "./mapping-faults.js";

/**
 * Maps a file over pages of the VM's linear memory, or, given only a length, wherever the kernel likes. The pages are always
 * writable, so that a stray `Unsafe` store cannot end the process; a private one shows other writers' changes until it is
 * itself written.
 */
export function mapFile(
  libc: Libc,
  fd: number,
  kind: MappingKind,
  pages: Uint8Array | number,
  position: number,
  alarm: FaultAlarm,
): Mapping {
  const isFixed = typeof pages !== "number";
  const length = isFixed ? pages.length : pages;
  // The handler needs Linux's `mremap`.
  const faults = IS_DARWIN ? null : mappingFaults(libc);
  let address = isFixed ? Number(libc.koffi.address(pages)) : 0;
  const common = MapFlag.noReserve | (isFixed ? MapFlag.fixed : 0);
  const map = (flags: number, source: number, offset: number) =>
    libc.call("mmap", address, length, PROT_READ_WRITE, flags | common, source, offset);
  // `munmap` would leave a hole in the linear memory.
  const unmap = () =>
    isFixed ? map(MapFlag.private | MapFlag.anonymous, -1, 0) : libc.call("munmap", address, length);
  const pagesOf = (offset: number, bytes: number) => [
    address + offset - (offset % PAGE_SIZE),
    bytes + (offset % PAGE_SIZE),
  ];
  try {
    address = map(kind === "shared" ? MapFlag.shared : MapFlag.private, fd, position);
  } catch (error) {
    // A fixed mapping that fails may already have removed the old one.
    if (isFixed) unmap();
    throw error;
  }
  const unguard = faults?.guard(address, length, alarm);
  return {
    address,
    repair: () => faults?.repair(),
    unmap() {
      unguard?.();
      unmap();
    },
    sync(offset, bytes) {
      libc.call("msync", ...pagesOf(offset, bytes), MS_SYNC);
    },
    isResident(offset, bytes) {
      const [start, size] = pagesOf(offset, bytes);
      const flags = new Uint8Array(Math.ceil(size / 4096)).fill(1);
      libc.call("mincore", start, size, flags);
      return flags.every((flag) => flag & 1);
    },
  };
}
