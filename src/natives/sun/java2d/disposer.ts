import type { Handle } from "../../../classes/objects/handle.js";
import { callStatic } from "../../../classes/static-calls.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { PointerTable } from "../../os/c-memory.js";

class Disposals extends PointerTable<() => void> {}

/** Has Java2D's disposer thread call `dispose` once `owner` is unreachable. */
export function disposeWith(env: NativeEnv, owner: Handle, dispose: () => void): Routine {
  const disposer = env.area.bootClass("sun/java2d/Disposer");
  return callStatic(disposer, "addRecord(Ljava/lang/Object;JJ)V", owner, env.state(Disposals).add(dispose), 0n);
}

export const disposerNatives = () => [
  nativesOf("sun/java2d/DefaultDisposerRecord", {
    "static invokeNativeDispose(JJ)V": (env, disposal) => env.state(Disposals).remove(disposal)(),
  }),
];
