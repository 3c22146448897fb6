// `ConvolveOp`, `AffineTransformOp` and `LookupOp`. A result of 0 tells the library that the images are of a kind that is not handled.
import { callVirtual } from "../../../../classes/calls.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { transform } from "./affine-transformation.js";
import { convolve } from "./convolution.js";
import { SampleRows } from "./sample-rows.js";

type Pair = [source: SampleRows, target: SampleRows];

/** `DataBuffer.TYPE_INT`. The types after it are of floating point. */
const TYPE_INT = 3;
const NEAREST_NEIGHBOR = 1;

const isIndexed = (env: NativeEnv, image: Handle) =>
  image.getObject("colorModel").isInstanceOf(env.area.bootClass("java/awt/image/IndexColorModel"));

function* sampleSizes(raster: Handle): Routine<number[]> {
  const model = raster.getObject("sampleModel");
  const sizes = [...(yield* callVirtual(model, "getSampleSize()[I")).ints()];
  return model.getInt("dataType") > TYPE_INT ? sizes.fill(Infinity) : sizes;
}

function* rasterPair(env: NativeEnv, source: Handle, target: Handle): Routine<Pair | null> {
  const [from, to] = [yield* sampleSizes(source), yield* sampleSizes(target)];
  const size = Math.max(...from, ...to);
  if (from.length !== to.length || size > 16) return null;
  const bits = size > 8 ? 16 : 8;
  const shifts = [from, to].map((sizes) => (sizes.length > 1 ? sizes.map((each) => bits - each) : []));
  return [source, target].map((raster, i) => new SampleRows(env, raster, bits, null, shifts[i])) as Pair;
}

/** Images of one kind meet as their samples, and any others as ARGB. */
function* imagePair(env: NativeEnv, source: Handle, target: Handle, keepsIndices = false): Routine<Pair> {
  const rasters = [source, target].map((image) => image.getObject("raster"));
  const [from, to] = [yield* sampleSizes(rasters[0]), yield* sampleSizes(rasters[1])];
  const isDirect = !isIndexed(env, source) && !isIndexed(env, target);
  const isWhole = [8, 16].some((bits) => [...from, ...to].every((size) => size === bits));
  const isAlike = isWhole
    ? from.length === to.length
    : from.join() === to.join() && from.length > 1 && Math.max(...from) <= 8;
  if (keepsIndices || (isDirect && isAlike)) return (yield* rasterPair(env, rasters[0], rasters[1]))!;
  return [source, target].map((image, i) => new SampleRows(env, rasters[i], 8, image)) as Pair;
}

function* transformImage(
  env: NativeEnv,
  source: Handle,
  target: Handle,
  matrix: Handle,
  interpolation: number,
): Routine<number> {
  const [from, to] = [source, target].map((image) => image.getObject("colorModel"));
  const hasIndices = isIndexed(env, target);
  const keepsIndices =
    hasIndices && interpolation === NEAREST_NEIGHBOR && (yield* callVirtual(to, "equals(Ljava/lang/Object;)Z", from));
  const background = keepsIndices ? Math.max(to.getInt("transparent_index"), 0) : hasIndices ? 0 : null;
  const pair = yield* imagePair(env, source, target, keepsIndices);
  return Number(yield* transform(...pair, [...matrix.doubles()], interpolation, background));
}

/** One table serves every colour band. A band without a table is copied. */
function* lookUp(pair: Pair | null, tableArray: Handle, colorBands: number): Routine<number> {
  const tables = tableArray.elements.map((table) => table.bytes().slice());
  if (pair?.[0].bits !== 8 || tables.some(({ length }) => length < 256)) return 0;
  const [source, target] = pair;
  if (source.width !== target.width || source.height !== target.height) return 0;
  for (let y = 0; y < source.height; y++) {
    yield* source.read(y);
    const { row } = target;
    row.set(source.row);
    for (let band = 0; band < source.bands; band++) {
      const table = tables.at(tables.length === 1 && band < colorBands ? 0 : band);
      for (let at = band; table && at < row.length; at += source.bands) row[at] = table[row[at]];
    }
    yield* target.write(y);
  }
  return 1;
}

export const imagingLibNatives = () => [
  nativesOf("sun/awt/image/ImagingLib", {
    "static init()Z": () => true,

    *"static convolveBI(Ljava/awt/image/BufferedImage;Ljava/awt/image/BufferedImage;Ljava/awt/image/Kernel;I)I"(
      env,
      source,
      target,
      kernel,
      edge,
    ) {
      return Number(yield* convolve(...(yield* imagePair(env, source, target)), kernel, edge));
    },
    *"static convolveRaster(Ljava/awt/image/Raster;Ljava/awt/image/Raster;Ljava/awt/image/Kernel;I)I"(
      env,
      source,
      target,
      kernel,
      edge,
    ) {
      const pair = yield* rasterPair(env, source, target);
      return Number(pair !== null && (yield* convolve(...pair, kernel, edge)));
    },

    "static transformBI(Ljava/awt/image/BufferedImage;Ljava/awt/image/BufferedImage;[DI)I": transformImage,
    *"static transformRaster(Ljava/awt/image/Raster;Ljava/awt/image/Raster;[DI)I"(
      env,
      source,
      target,
      matrix,
      interpolation,
    ) {
      const pair = yield* rasterPair(env, source, target);
      return Number(pair !== null && (yield* transform(...pair, [...matrix.doubles()], interpolation, 0)));
    },

    *"static lookupByteBI(Ljava/awt/image/BufferedImage;Ljava/awt/image/BufferedImage;[[B)I"(
      env,
      source,
      target,
      tables,
    ) {
      const pair = yield* imagePair(env, source, target);
      const colorBands = pair[0].bands === 4 ? 3 : source.getObject("colorModel").getInt("numColorComponents");
      return yield* lookUp(pair, tables, colorBands);
    },
    *"static lookupByteRaster(Ljava/awt/image/Raster;Ljava/awt/image/Raster;[[B)I"(env, source, target, tables) {
      return yield* lookUp(yield* rasterPair(env, source, target), tables, Infinity);
    },
  }),
];
