// Tells Java2D which loops there are. For any other pair of surfaces it converts through `IntArgb`, or uses its loops in Java.
import { initialize } from "../../../../classes/initialization.js";
import { callStatic, construct } from "../../../../classes/static-calls.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import type { PixelFormat } from "../pixel-formats.js";
import { Java2d } from "../surface.js";

type Loop = readonly [primitive: string, source: string, composite: string, target: string];

const PACKAGE = "sun/java2d/loops";
const CONSTRUCTOR = `(JL${PACKAGE}/SurfaceType;L${PACKAGE}/CompositeType;L${PACKAGE}/SurfaceType;)V`;
/** Java2D only tests this pointer for null. The surfaces and the composite of a call say what to do. */
const NATIVE = 1n;

function loopsFor(allFormats: readonly PixelFormat[]): Loop[] {
  const loops = new Map<string, Loop>();
  const add = (primitives: string, sources: readonly string[], composites: string, targets: readonly string[]) => {
    for (const primitive of primitives.split(" "))
      for (const source of sources)
        for (const composite of composites.split(" "))
          for (const target of targets)
            loops.set(primitive + source + composite + target, [primitive, source, composite, target]);
  };
  const formats = allFormats.filter(({ name }) => !name.startsWith("Any"));
  const named = (test: (format: PixelFormat) => boolean) => formats.filter(test).map(({ name }) => name);
  const [all, wholeBytes, binary] = [named(() => true), named(({ bits }) => bits >= 8), named(({ bits }) => bits < 8)];
  const color = ["AnyColor"];

  const storages = ["AnyInt", "AnyShort", "AnyByte", "Any3Byte", "Any4Byte"];
  const solid = "FillRect FillSpans FillPath DrawLine DrawRect DrawPolygons DrawPath DrawGlyphList";
  add(solid, color, "SrcNoEa Xor", [...storages, ...binary]);
  add("FillParallelogram DrawParallelogram", color, "SrcNoEa", storages);
  add("MaskFill", color, "AnyAlpha", all);
  add("DrawGlyphListAA", color, "SrcNoEa", all);
  add(
    "DrawGlyphListLCD",
    color,
    "SrcNoEa",
    named(({ isGray, isIndexed, name }) => !isGray && !isIndexed && name !== "UshortGray"),
  );

  const common = ["IntArgb", "IntRgb", "ThreeByteBgr", "ByteGray", "ByteIndexed"];
  for (const [primitive, types] of [
    ["Blit", all],
    ["ScaledBlit", wholeBytes],
  ] as const) {
    add(primitive, common, "SrcNoEa", types);
    add(primitive, types, "SrcNoEa", ["IntArgb"]);
    for (const type of types) add(primitive, [type], "SrcNoEa", [type]);
  }
  add("Blit", ["IntArgb"], "Xor", all);
  add("ScaledBlit", ["ByteIndexedBm"], "SrcOverNoEa", wholeBytes);
  add("MaskBlit", ["IntArgb", "FourByteAbgr"], "AnyAlpha", all);
  add("MaskBlit", ["IntArgbPre", "IntRgb"], "AnyAlpha", wholeBytes);
  add(
    "TransformHelper",
    named(({ channelBytes }) => channelBytes !== undefined),
    "SrcNoEa",
    ["IntArgbPre"],
  );
  return [...loops.values()];
}

function* registerLoops(env: NativeEnv): Routine {
  const { area, objects } = env;
  const [surfaceTypes, compositeTypes] = ["SurfaceType", "CompositeType"].map((name) =>
    area.bootClass(`${PACKAGE}/${name}`),
  );
  yield* initialize(surfaceTypes);
  yield* initialize(compositeTypes);
  // `SunGraphics2D` looks hints up by number, and relies on native code to have had them made.
  yield* initialize(area.bootClass("sun/awt/SunHints"));
  const loops = loopsFor(env.state(Java2d).formats);
  const primitives = objects.newArray(`[L${PACKAGE}/GraphicsPrimitive;`, loops.length);
  for (const [index, [primitive, source, composite, target]] of loops.entries()) {
    const fields = [surfaceTypes.field(source), compositeTypes.field(composite), surfaceTypes.field(target)];
    const types = fields.map(({ offset }) => objects.handleAt(offset));
    primitives.setElement(
      index,
      yield* construct(area.bootClass(`${PACKAGE}/${primitive}`), CONSTRUCTOR, NATIVE, ...types),
    );
  }
  const manager = area.bootClass(`${PACKAGE}/GraphicsPrimitiveMgr`);
  yield* callStatic(manager, `register([L${PACKAGE}/GraphicsPrimitive;)V`, primitives);
}

export const registrationNatives = () => [
  nativesOf(`${PACKAGE}/GraphicsPrimitiveMgr`, { "static registerNativeLoops()V": registerLoops }),
];
