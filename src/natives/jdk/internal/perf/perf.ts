import type { Handle } from "../../../../classes/objects/handle.js";
import { callStatic } from "../../../../classes/static-calls.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { nanoseconds } from "../../../java/lang/system.js";
import { nativesOf } from "../../../native-method.js";

/** The library's counters work, but no file shares them with other processes, as under `-XX:+PerfDisableSharedMem`. */
export const perfNatives = nativesOf("jdk/internal/perf/Perf", {
  "static registerNatives()V"() {},
  "highResCounter()J": (env) => nanoseconds(env.host.monotonicMs() - env.started.monotonicMs),
  "highResFrequency()J": () => nanoseconds(1000),

  "createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;": (env, _self, _name, _variability, _units, value) =>
    newCounter(env, new Uint8Array(BigInt64Array.of(value).buffer)),

  "createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;"(
    env,
    _self,
    _name,
    _variability,
    _units,
    value,
    maxLength,
  ) {
    const text = new Uint8Array(maxLength + 1);
    text.set(value.bytes().subarray(0, maxLength));
    return newCounter(env, text);
  },
});

/** Boot makes some counters, and a snapshot can hold no address. So they lie in the heap. */
function newCounter({ area, objects }: NativeEnv, contents: Uint8Array): Routine<Handle> {
  return callStatic(area.bootClass("java/nio/ByteBuffer"), "wrap([B)Ljava/nio/ByteBuffer;", objects.newBytes(contents));
}
