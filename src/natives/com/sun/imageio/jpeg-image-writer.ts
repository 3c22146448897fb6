import { callVirtual } from "../../../../classes/calls.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError, javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { Compressor } from "../../../graphics/jpeg/compressor.js";
import { ColorSpace, LibJpeg } from "../../../graphics/jpeg/libjpeg.js";
import { nativesOf } from "../../../native-method.js";
import { PointerTable } from "../../../os/c-memory.js";

const Marker = { startOfImage: 0xd8, endOfImage: 0xd9, huffman: 0xc4, quantization: 0xdb } as const;

class Writers extends PointerTable<{ isAborted: boolean }> {}

function writerAt(env: NativeEnv, pointer: bigint) {
  if (pointer === 0n) throw javaLang("IllegalStateException", "Attempting to use writer after dispose()");
  return env.state(Writers).get(pointer);
}

function* write({ objects }: NativeEnv, self: Handle, pieces: readonly Uint8Array[]): Routine {
  const mark = objects.handles.length;
  for (const bytes of pieces) {
    yield* callVirtual(self, "writeOutputData([BII)V", objects.newBytes(bytes), 0, bytes.length);
    objects.releaseHandles(mark);
  }
}

/** A stream of tables without an image (ITU-T T.81, §B.5). */
function tablesOnly(quantization: Handle, dc: Handle, ac: Handle): Uint8Array {
  const u16 = (value: number) => [value >> 8, value & 255];
  const segment = (marker: number, content: number[]) => [0xff, marker, ...u16(content.length + 2), ...content];
  const tablesIn = (array: Handle) => (array.isNull ? [] : array.elements.slice(0, 4));
  const diagonal = (at: number) => (at >> 3) + (at & 7);
  const zigzag = [...Array(64).keys()].sort((a, b) => diagonal(a) - diagonal(b) || (diagonal(a) & 1 ? a - b : b - a));
  const quantizationSegments = tablesIn(quantization).map((table, i) => {
    const values = zigzag.map((at) => table.getObject("qTable").ints()[at]);
    return segment(
      Marker.quantization,
      values.some((value) => value > 255) ? [0x10 | i, ...values.flatMap(u16)] : [i, ...values],
    );
  });
  const huffmanSegments = [0, 1, 2, 3].flatMap((i) =>
    [tablesIn(dc), tablesIn(ac)].flatMap((tables, kind) => {
      if (i >= tables.length) return [];
      const counts = Array.from({ length: 16 }, (_, bits) => tables[i].getObject("lengths").chars().at(bits) ?? 0);
      return segment(Marker.huffman, [(kind << 4) | i, ...counts, ...tables[i].getObject("values").chars()]);
    }),
  );
  return Uint8Array.from([
    0xff,
    Marker.startOfImage,
    ...quantizationSegments.flat(),
    ...huffmanSegments,
    0xff,
    Marker.endOfImage,
  ]);
}

/** Takes every `step`th pixel, and stretches bands of fewer than 8 bits. */
function resample(source: Uint8Array, step: number, bandBits: readonly number[], row: Uint8Array): Uint8Array {
  const bands = bandBits.length;
  if (step === 1 && bandBits.every((bits) => bits === 8)) return source.subarray(0, row.length);
  bandBits.forEach((bits, band) => {
    const max = (1 << bits) - 1;
    for (let at = band, from = band; at < row.length; at += bands, from += bands * step)
      row[at] = (source[from] * 255 + (max >> 1)) / max;
  });
  return row;
}

export const jpegWriterNatives = () => [
  nativesOf("com/sun/imageio/plugins/jpeg/JPEGImageWriter", {
    "initJPEGImageWriter()J": (env) => env.state(Writers).add({ isAborted: false }),
    "setDest(J)V": (env, _self, pointer) => void (writerAt(env, pointer).isAborted = false),
    "resetWriter(J)V": (env, _self, pointer) => void (writerAt(env, pointer).isAborted = false),
    "abortWrite(J)V": (env, _self, pointer) => void (writerAt(env, pointer).isAborted = true),
    "static disposeWriter(J)V": (env, pointer) => void env.state(Writers).remove(pointer),

    "writeTables(J[Ljavax/imageio/plugins/jpeg/JPEGQTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;)V":
      (env, self, _pointer, quantization, dc, ac) => write(env, self, [tablesOnly(quantization, dc, ac)]),

    /** True if it was aborted. */
    *"writeImage(J[BIII[IIIIII[Ljavax/imageio/plugins/jpeg/JPEGQTable;Z[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;[Ljavax/imageio/plugins/jpeg/JPEGHuffmanTable;ZZZI[I[I[I[I[IZI)Z"(
      env,
      self,
      pointer,
      buffer,
      inputColorSpace,
      colorSpace,
      bands,
      bandSizes,
      _sourceWidth,
      width,
      height,
      stepX,
      stepY,
      quantization,
      writesQuantization,
      dc,
      ac,
      writesHuffman,
      optimizes,
      isProgressive,
      scanCount,
      scans,
      ids,
      across,
      down,
      selectors,
      hasMetadata,
      restartInterval,
    ) {
      const writer = writerAt(env, pointer);
      const bandBits = [...bandSizes.ints().subarray(0, bands)];
      const isKnown = (space: number) => space >= 0 && space <= ColorSpace.ycck;
      if (!isKnown(inputColorSpace) || !isKnown(colorSpace) || bands < 1 || bands > 4)
        throw new JavaError("javax/imageio/IIOException", "Invalid argument to native writeImage");
      if (bandBits.some((bits) => bits < 1 || bits > 8))
        throw new JavaError("javax/imageio/IIOException", "Invalid Image");
      const components = bandBits.map((_, i) => ({
        id: ids.ints()[i],
        across: across.ints()[i],
        down: down.ints()[i],
        quantization: selectors.ints()[i],
      }));
      const script = !isProgressive ? null : scanCount > 0 ? [...scans.ints()] : [];

      const compressor = new Compressor(env.state(LibJpeg));
      try {
        compressor.setQuantizationTables(quantization, writesQuantization);
        if (!optimizes) compressor.setHuffmanTables(dc, ac, writesHuffman);
        compressor.start({ width, height, inputColorSpace, colorSpace, components, restartInterval, scans: script });
        yield* write(env, self, compressor.takeOutput());
        if (hasMetadata) yield* callVirtual(self, "writeMetadata()V");
        const row = new Uint8Array(width * bands);
        for (let y = 0; y < height; y++) {
          if (writer.isAborted) return true;
          yield* callVirtual(self, "grabPixels(I)V", y * stepY);
          compressor.writeRow(resample(buffer.bytes(), stepX, bandBits, row));
          if (compressor.hasOutput) yield* write(env, self, compressor.takeOutput());
        }
        compressor.finish();
        yield* write(env, self, compressor.takeOutput());
        return writer.isAborted;
      } finally {
        compressor.close();
      }
    },
  }),
];
