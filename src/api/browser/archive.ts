import { BLOCK_SIZE, blockName, type Pack, packName } from "./manifest.js";

/** A stretch of the archive, and where a piece has it. */
interface Extent {
  readonly start: number;
  readonly end: number;
  readonly piece: string;
  readonly offset: number;
}

/** Reads the archive (see `manifest.ts`) from packs where they have it, and otherwise from blocks. */
export class Archive {
  /** In the archive's order. */
  private readonly packed: Extent[] = [];

  constructor(
    packs: readonly Pack[],
    private readonly contentsOf: (piece: string) => Uint8Array,
  ) {
    for (const [index, { spans }] of packs.entries()) {
      let offset = 0;
      for (const [start, length] of spans) {
        this.packed.push({ start, end: start + length, piece: packName(index), offset });
        offset += length;
      }
    }
    this.packed.sort((one, other) => one.start - other.start);
  }

  /** Fills `into`, which must not reach beyond the archive's end. */
  read(into: Uint8Array, position: number): void {
    for (let done = 0; done < into.length;) {
      const at = position + done;
      const { start, end, piece, offset } = this.packedAt(at) ?? blockAt(at);
      const length = Math.min(end - at, into.length - done);
      const from = offset + at - start;
      into.set(this.contentsOf(piece).subarray(from, from + length), done);
      done += length;
    }
  }

  private packedAt(position: number): Extent | undefined {
    for (let low = 0, high = this.packed.length; low < high;) {
      const middle = (low + high) >>> 1;
      const extent = this.packed[middle];
      if (position < extent.start) high = middle;
      else if (position >= extent.end) low = middle + 1;
      else return extent;
    }
    return undefined;
  }
}

function blockAt(position: number): Extent {
  const index = Math.floor(position / BLOCK_SIZE);
  return { start: index * BLOCK_SIZE, end: (index + 1) * BLOCK_SIZE, piece: blockName(index), offset: 0 };
}
