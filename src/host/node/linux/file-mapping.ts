import type { FaultListener, Mapping, MappingKind } from "../../file-system.js";
import { MapFlag, MS_SYNC, PAGE_SIZE, PROT_READ_WRITE } from "./abi.js";
import type { Kernel } from "./kernel.js";

/**
 * Maps a file over pages of the VM's linear memory. They are always writable, so that a stray `Unsafe` store cannot end
 * the process; a private page shows other writers' changes until it is itself written.
 */
export function mapFile(
  { libc, faults }: Kernel,
  fd: number,
  kind: MappingKind,
  pages: Uint8Array,
  position: number,
  onFault: FaultListener,
): Mapping {
  const mapOver = (flags: number, source: number, offset: number) =>
    libc.call("mmap", pages, pages.length, PROT_READ_WRITE, flags | MapFlag.fixed | MapFlag.noReserve, source, offset);
  const pagesOf = (offset: number, length: number) => pages.subarray(offset - (offset % PAGE_SIZE), offset + length);
  // `munmap` would leave a hole in the linear memory.
  const unmap = () => void mapOver(MapFlag.private | MapFlag.anonymous, -1, 0);
  try {
    mapOver(MapFlag[kind], fd, position);
  } catch (error) {
    // A fixed mapping that fails may already have removed the old one.
    if (libc.isAvailable) unmap();
    throw error;
  }
  const unguard = faults?.guard(pages, onFault);
  return {
    unmap() {
      unguard?.();
      unmap();
    },
    sync(offset, length) {
      const range = pagesOf(offset, length);
      libc.call("msync", range, range.length, MS_SYNC);
    },
    isResident(offset, length) {
      const range = pagesOf(offset, length);
      const flags = new Uint8Array(Math.ceil(range.length / 4096)).fill(1);
      libc.call("mincore", range, range.length, flags);
      return flags.every((flag) => flag & 1);
    },
  };
}
