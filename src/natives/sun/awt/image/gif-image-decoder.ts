// The toolkit reads a GIF's structure in Java, and leaves it to a native method to expand a frame. ImageIO has its own reader.
import { callVirtual } from "../../../../classes/calls.js";
import { nativesOf } from "../../../native-method.js";

const MAX_CODE_BITS = 12;
const MAX_CODES = 1 << MAX_CODE_BITS;

/** GIF89a, appendix F. A code stands for the string of its prefix code and then one more index. */
class Expander {
  hasEnded = false;
  private readonly prefixes = new Uint16Array(MAX_CODES);
  private readonly suffixes = new Uint8Array(MAX_CODES);
  private readonly clearCode: number;
  private nextCode: number;
  private previous = -1;
  private bits = 0;
  private bitCount = 0;

  constructor(rootBits: number) {
    this.clearCode = 1 << rootBits;
    this.nextCode = this.clearCode + 2;
  }

  /** The indices of the codes that `block` completes. A code that cannot be there ends the frame. */
  expand(block: Uint8Array): number[] {
    const indices: number[] = [];
    for (const byte of block) {
      this.bits |= byte << this.bitCount;
      this.bitCount += 8;
      while (!this.hasEnded) {
        const size = Math.min(32 - Math.clz32(this.nextCode), MAX_CODE_BITS);
        if (this.bitCount < size) break;
        this.accept(this.bits & ((1 << size) - 1), indices);
        this.bits >>>= size;
        this.bitCount -= size;
      }
    }
    return indices;
  }

  private accept(code: number, indices: number[]): void {
    const { prefixes, suffixes, clearCode, previous } = this;
    const isNew = code === this.nextCode;
    if (code === clearCode) [this.nextCode, this.previous] = [clearCode + 2, -1];
    else if (code === clearCode + 1 || code > this.nextCode || (isNew && previous < 0)) this.hasEnded = true;
    else {
      const string = [];
      let root = isNew ? previous : code;
      for (; root > clearCode; root = prefixes[root]) string.push(suffixes[root]);
      indices.push(root, ...string.reverse());
      if (isNew) indices.push(root);
      if (previous >= 0 && this.nextCode < MAX_CODES) {
        prefixes[this.nextCode] = previous;
        suffixes[this.nextCode++] = root;
      }
      this.previous = code;
    }
  }
}

/** In the order of the file: each row, and how many rows it stands for until later passes fill them in. */
function* rowsOf(height: number, isInterlaced: boolean): Generator<[y: number, rows: number], void> {
  const passes = isInterlaced
    ? [
        [0, 8, 8],
        [4, 8, 4],
        [2, 4, 2],
        [1, 2, 1],
      ]
    : [[0, 1, 1]];
  for (const [first, step, rows] of passes) for (let y = first; y < height; y += step) yield [y, rows];
}

export const gifDecoderNatives = () => [
  nativesOf("sun/awt/image/GifImageDecoder", {
    /** False once nobody wants the pixels. */
    *"parseImage(IIIIZI[B[BLjava/awt/image/IndexColorModel;)Z"(
      _env,
      self,
      left,
      top,
      width,
      height,
      isInterlaced,
      rootBits,
      block,
      line,
      model,
    ) {
      if (rootBits + 1 >= MAX_CODE_BITS) return false;
      const expander = new Expander(rootBits);
      const rows = rowsOf(width > 0 ? height : 0, isInterlaced);
      const read = (count: number) => callVirtual(self, "readBytes([BII)I", block, 0, count);
      const send = ([y, count]: [number, number]) =>
        callVirtual(self, "sendPixels(IIII[BLjava/awt/image/ColorModel;)I", left, top + y, width, count, line, model);
      let [row, filled] = [rows.next(), 0];
      while ((yield* read(1)) === 0 && block.bytes()[0] > 0) {
        const size = block.bytes()[0];
        const missing = yield* read(size);
        const indices = row.done ? [] : expander.expand(block.bytes(0, size - missing));
        for (let at = 0; at < indices.length && !row.done;) {
          const part = indices.slice(at, (at += width - filled));
          line.bytes().set(part, filled);
          filled = (filled + part.length) % width;
          if (filled > 0) break;
          if ((yield* send(row.value)) <= 0) return false;
          row = rows.next();
        }
      }
      if (filled > 0 && !row.done) yield* send(row.value);
      return true;
    },
  }),
];
