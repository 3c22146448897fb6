// The toolkit's own loading of JPEG files.
import { callVirtual } from "../../../../classes/calls.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { Decompressor, type JpegInput } from "../../../graphics/jpeg/decompressor.js";
import { ColorSpace, LibJpeg } from "../../../graphics/jpeg/libjpeg.js";
import { nativesOf } from "../../../native-method.js";

function* decode({ objects }: NativeEnv, self: Handle, decompressor: Decompressor, input: JpegInput): Routine {
  yield* decompressor.readHeader(input, true);
  const { width, height, hasManyScans } = decompressor;
  const isGray = decompressor.outputColorSpace === ColorSpace.gray;
  if (!(yield* callVirtual(self, "sendHeaderInfo(IIZZZ)Z", width, height, isGray, false, hasManyScans))) return;
  if (!isGray) decompressor.outputColorSpace = ColorSpace.rgb;
  const type = isGray ? "[B" : "[I";
  const pixels = objects.newArray(type, width);
  yield* decompressor.start(input, false);
  for (let y = 0; y < height; y++) {
    const row = yield* decompressor.readRow(input);
    if (isGray) pixels.bytes().set(row);
    else
      for (let x = 0, rgb = pixels.ints(); x < width; x++)
        rgb[x] = (row[3 * x] << 16) | (row[3 * x + 1] << 8) | row[3 * x + 2];
    if (!(yield* callVirtual(self, `sendPixels(${type}I)Z`, pixels, y))) return;
  }
}

export const jpegDecoderNatives = () => [
  nativesOf("sun/awt/image/JPEGImageDecoder", {
    *"readImage(Ljava/io/InputStream;[B)V"(env, self, stream, buffer) {
      const decompressor = new Decompressor(env.state(LibJpeg), "sun/awt/image/ImageFormatException");
      try {
        yield* decode(env, self, decompressor, {
          *read() {
            const count = yield* callVirtual(stream, "read([BII)I", buffer, 0, buffer.length);
            return count > 0 ? buffer.bytes(0, count) : null;
          },
          *warn(message) {
            env.host.print(2, `${message ?? "Premature end of JPEG file"}\n`);
          },
        });
      } finally {
        decompressor.close();
      }
    },
  }),
];
