import type { Host } from "../../host/host.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import type { Builder, Helper } from "../instructions/builder.js";
import { importedHelper } from "../stubs/helper.js";
import { intrinsicsOf } from "./intrinsic.js";

/** They count as writing, so that no reading of a clock is moved past the work that it times. */
const monotonicMs = importedHelper("monotonicMs", ">D", "writes");
const epochMs = importedHelper("epochMs", ">D", "writes");

export function clockImports(host: Host): Record<string, () => number> {
  return { monotonicMs: () => host.monotonicMs(), epochMs: () => host.epochMs() };
}

/** `Instant.now` picks a new origin when the clock is this many seconds from the old one. */
const MAX_ADJUSTMENT_SECONDS = 2 ** 32;

function ticksOf(b: Builder, clock: Helper, ticksInMillisecond: number): Value {
  const ticks = b.call(clock).mul(b.constant(ValueType.f64, ticksInMillisecond));
  return ticks.unary("floor").apply("i64.trunc_sat_f64_s");
}

export const CLOCK_INTRINSICS = [
  ...intrinsicsOf("java/lang/System", {
    "static currentTimeMillis()J": (b) => ticksOf(b, epochMs, 1),
    "static nanoTime()J": (b) => ticksOf(b, monotonicMs, 1e6),
  }),
  ...intrinsicsOf("jdk/internal/misc/VM", {
    /** Nanoseconds since the given second of the epoch, or -1. A double holds today's time to the microsecond. */
    "static getNanoTimeAdjustment(J)J"(b, originSeconds) {
      const microseconds = ticksOf(b, epochMs, 1e3);
      const distance = microseconds.binary("div_s", 1e6).sub(originSeconds);
      const isNear = distance.lt(MAX_ADJUSTMENT_SECONDS).and(distance.gt(-MAX_ADJUSTMENT_SECONDS));
      return isNear.select(microseconds.mul(1e3).sub(originSeconds.mul(1e9)), -1);
    },
  }),
];
