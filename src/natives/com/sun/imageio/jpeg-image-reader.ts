import { callVirtual } from "../../../../classes/calls.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError, javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { Decompressor, type JpegInput } from "../../../graphics/jpeg/decompressor.js";
import { LibJpeg } from "../../../graphics/jpeg/libjpeg.js";
import { nativesOf } from "../../../native-method.js";
import { PointerTable } from "../../../os/c-memory.js";

const IIO_EXCEPTION = "javax/imageio/IIOException";
const WARNING_NO_EOI = 0;
const READ_BYTES = 16384;
const ICC_SIGNATURE = "ICC_PROFILE\0";

class Reader {
  isAborted = false;
  private opened: Decompressor | undefined;

  constructor(private readonly env: NativeEnv) {}

  /** Made late, since a reader is often made only to be asked about. */
  get decompressor(): Decompressor {
    return (this.opened ??= new Decompressor(this.env.state(LibJpeg), IIO_EXCEPTION));
  }

  rewind(): void {
    this.opened?.abort();
    this.opened?.dropInput();
  }

  /** Forgets the tables too. */
  reset(): void {
    this.opened?.close();
    this.opened = undefined;
  }
}

class Readers extends PointerTable<Reader> {}

function readerAt(env: NativeEnv, pointer: bigint): Reader {
  if (pointer === 0n) throw javaLang("IllegalStateException", "Attempting to use reader after dispose()");
  return env.state(Readers).get(pointer);
}

function inputOf({ objects }: NativeEnv, self: Handle): JpegInput {
  const buffer = objects.newArray("[B", READ_BYTES);
  return {
    *read() {
      const count = yield* callVirtual(self, "readInputData([BII)I", buffer, 0, READ_BYTES);
      return count > 0 ? buffer.bytes(0, count) : null;
    },
    warn: (message) =>
      message === null
        ? callVirtual(self, "warningOccurred(I)V", WARNING_NO_EOI)
        : callVirtual(self, "warningWithMessage(Ljava/lang/String;)V", message),
  };
}

/** Leaves the stream just after what was used of it. */
function* pushBack(self: Handle, decompressor: Decompressor): Routine {
  const count = decompressor.dropInput();
  if (count > 0) yield* callVirtual(self, "pushBack(I)V", count);
}

/** ICC.1, annex B.4: a profile comes in numbered pieces. */
function profileOf({ savedSegments }: Decompressor): Uint8Array | null {
  const [NUMBER, COUNT, DATA] = [0, 1, 2].map((offset) => ICC_SIGNATURE.length + offset);
  const pieces = savedSegments.filter(
    (bytes) => bytes.length >= DATA && String.fromCharCode(...bytes.subarray(0, NUMBER)) === ICC_SIGNATURE,
  );
  const count = pieces.at(0)?.[COUNT] ?? 0;
  if (count === 0) return null;
  pieces.sort((a, b) => a[NUMBER] - b[NUMBER]);
  const faults = {
    "inconsistent num_markers fields": pieces.some((piece) => piece[COUNT] !== count),
    "bad sequence number": pieces.some((piece) => piece[NUMBER] > count),
    "duplicate sequence numbers": new Set(pieces.map((piece) => piece[NUMBER])).size < pieces.length,
    "invalid number of icc markers": pieces.length !== count,
    "missing sequence number": pieces.some((piece, i) => piece[NUMBER] !== pieces[0][NUMBER] + i),
    "found only empty markers": pieces.every(({ length }) => length === DATA),
  };
  for (const [fault, isFound] of Object.entries(faults))
    if (isFound) throw new JavaError(IIO_EXCEPTION, `Invalid icc profile: ${fault}`);
  return Uint8Array.from(pieces.flatMap((piece) => [...piece.subarray(DATA)]));
}

/** The part of the image that is wanted: every so many rows and columns of a rectangle, and some bands in some order. */
interface Selection {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly stepX: number;
  readonly stepY: number;
  readonly bands: readonly number[];
}

function select(row: Uint8Array, { x, width, stepX, bands }: Selection, into: Uint8Array): void {
  const size = bands.length;
  if (stepX === 1 && bands.every((band, i) => band === i))
    return into.set(row.subarray(x * size, x * size + Math.min(width * size, into.length)));
  for (let column = x, at = 0; column < x + width; column += stepX)
    for (const band of bands) into[at++] = row[column * size + band];
}

function* readPass(
  self: Handle,
  reader: Reader,
  input: JpegInput,
  selection: Selection,
  buffer: Handle,
  inPasses: boolean,
): Routine {
  const { decompressor } = reader;
  while (!reader.isAborted && decompressor.nextRow < Math.min(selection.y + selection.height, decompressor.height)) {
    const line = (decompressor.nextRow - selection.y) / selection.stepY;
    const row = yield* decompressor.readRow(input);
    if (line < 0 || !Number.isInteger(line)) continue;
    select(row, selection, buffer.bytes());
    yield* callVirtual(self, "acceptPixels(IZ)V", line, inPasses);
  }
}

export const jpegReaderNatives = () => [
  nativesOf("com/sun/imageio/plugins/jpeg/JPEGImageReader", {
    "initJPEGImageReader()J": (env) => env.state(Readers).add(new Reader(env)),
    "setSource(J)V": (env, _self, pointer) => readerAt(env, pointer).rewind(),
    "resetLibraryState(J)V": (env, _self, pointer) => readerAt(env, pointer).decompressor.abort(),
    "resetReader(J)V": (env, _self, pointer) => readerAt(env, pointer).reset(),
    "static disposeReader(J)V": (env, pointer) => env.state(Readers).remove(pointer).reset(),
    "abortRead(J)V": (env, _self, pointer) => void (readerAt(env, pointer).isAborted = true),
    "clearNativeReadAbortFlag(J)V": (env, _self, pointer) => void (readerAt(env, pointer).isAborted = false),
    "setOutColorSpace(JI)V": (env, _self, pointer, space) =>
      void (readerAt(env, pointer).decompressor.outputColorSpace = space),

    /** True if there are only tables. */
    *"readImageHeader(JZZ)Z"(env, self, pointer, hasSeeked, resets) {
      const { decompressor } = readerAt(env, pointer);
      if (hasSeeked) decompressor.dropInput();
      if (!(yield* decompressor.readHeader(inputOf(env, self), false))) {
        yield* pushBack(self, decompressor);
        return true;
      }
      decompressor.guessColorSpace();
      const profile = profileOf(decompressor);
      const { width, height, colorSpace, outputColorSpace, components } = decompressor;
      const profileArray = profile && env.objects.newBytes(profile);
      yield* callVirtual(
        self,
        "setImageData(IIIII[B)V",
        width,
        height,
        colorSpace,
        outputColorSpace,
        components,
        profileArray,
      );
      if (resets) decompressor.abort();
      return false;
    },

    /** True if it was aborted. */
    *"readImage(IJ[BI[I[IIIIIII[Ljavax/imageio/plugins/jpeg/JPEGQTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;IIZ)Z"(
      env,
      self,
      index,
      pointer,
      buffer,
      bandCount,
      bands,
      _bandSizes,
      x,
      y,
      width,
      height,
      stepX,
      stepY,
      quantization,
      dc,
      ac,
      firstPass,
      lastPass,
      wantsUpdates,
    ) {
      const reader = readerAt(env, pointer);
      const { decompressor } = reader;
      const input = inputOf(env, self);
      const selection = { x, y, width, height, stepX, stepY, bands: [...bands.ints().subarray(0, bandCount)] };
      // If nobody looks at the passes before the last, they are not made.
      const inPasses = decompressor.hasManyScans && (wantsUpdates || lastPass < 2 ** 31 - 1);
      decompressor.offerTables(quantization, dc, ac);
      yield* decompressor.start(input, inPasses);
      if (bandCount !== decompressor.outputComponents)
        throw new JavaError(IIO_EXCEPTION, "Invalid argument to native readImage");
      if (inPasses) yield* decompressor.skipToScan(input, firstPass + 1);
      do {
        if (inPasses) decompressor.startPass();
        if (wantsUpdates) yield* callVirtual(self, "passStarted(I)V", inPasses ? decompressor.scan - 1 : 0);
        yield* readPass(self, reader, input, selection, buffer, inPasses);
        if (inPasses) yield* decompressor.finishPass(input);
        if (wantsUpdates) yield* callVirtual(self, "passComplete()V");
      } while (inPasses && !reader.isAborted && !decompressor.hasEnded && decompressor.scan <= lastPass + 1);

      if (reader.isAborted || decompressor.nextRow < decompressor.height) decompressor.abort();
      else if (inPasses && !decompressor.hasEnded) {
        reader.rewind();
        yield* callVirtual(self, "skipPastImage(I)V", index);
      } else {
        yield* decompressor.finish(input);
        yield* pushBack(self, decompressor);
      }
      return reader.isAborted;
    },
  }),
];
