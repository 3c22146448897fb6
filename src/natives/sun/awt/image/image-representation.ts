// Where the toolkit's image loading stores indexed pixels.
import type { Handle } from "../../../../classes/objects/handle.js";
import { nativesOf } from "../../../native-method.js";

type Area = readonly [x: number, y: number, width: number, height: number];

/** Writes the entry of `table` for each pixel to the one band of a component raster. */
function store(
  [x, y, width, height]: Area,
  pixels: Handle,
  offset: number,
  stride: number,
  table: ArrayLike<number>,
  raster: Handle,
  data: Uint8Array | Int32Array,
): void {
  const [rowStep, step] = [raster.getInt("scanlineStride"), raster.getInt("pixelStride")];
  const start = raster.getObject("dataOffsets").ints()[0] + y * rowStep + x * step;
  for (let row = 0; row < height; row++) {
    const indices = pixels.bytes(offset + row * stride, width);
    for (let i = 0; i < width; i++) data[start + row * rowStep + i * step] = table[indices[i]];
  }
}

export const imageRepresentationNatives = () => [
  nativesOf("sun/awt/image/ImageRepresentation", {
    "setICMpixels(IIII[I[BIILsun/awt/image/IntegerComponentRaster;)Z"(
      _env,
      _self,
      x,
      y,
      width,
      height,
      colors,
      pixels,
      offset,
      stride,
      raster,
    ) {
      store([x, y, width, height], pixels, offset, stride, colors.ints(), raster, raster.getObject("data").ints());
      return true;
    },

    /** Adds the colours of another model to the image's own. False if they do not fit. */
    "setDiffICM(IIII[IIILjava/awt/image/IndexColorModel;[BIILsun/awt/image/ByteComponentRaster;I)Z"(
      _env,
      self,
      x,
      y,
      width,
      height,
      ownColors,
      transparent,
      count,
      model,
      pixels,
      offset,
      stride,
      raster,
    ) {
      const colors = [...ownColors.ints().subarray(0, count)];
      const indices = [...model.getObject("rgb").ints().subarray(0, model.getInt("map_size"))].map((color, index) => {
        if (colors[index] === color) return index;
        if (color >>> 24 === 0) return transparent < 0 ? (transparent = colors.push(color) - 1) : transparent;
        return colors.includes(color) ? colors.indexOf(color) : colors.push(color) - 1;
      });
      if (colors.length > Math.min(ownColors.length, 256)) return false;
      ownColors.ints().set(colors);
      self.setInt("numSrcLUT", colors.length);
      self.setInt("srcLUTtransIndex", transparent);
      store([x, y, width, height], pixels, offset, stride, indices, raster, raster.getObject("data").bytes());
      return true;
    },
  }),
];
