import type { Monitors } from "../../threads/monitors.js";
import { nonNull } from "../instructions/builder.js";
import { importedHelper } from "../stubs/helper.js";
import { holdsLock } from "../stubs/locking.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";

const notifyWaiters = importedHelper("notifyWaiters", "AI>", "writes");

export function monitorImports(monitors: Monitors): Record<string, (object: number, count: number) => void> {
  return { notifyWaiters: (object, count) => monitors.notifyWaiters(object >>> 0, count) };
}

const notify =
  (count: number): IntrinsicMeaning =>
  (b, object) => {
    deferIf(b, b.call(holdsLock, object).isZero());
    b.call(notifyWaiters, object, b.int(count));
  };

export const MONITOR_INTRINSICS = [
  ...intrinsicsOf("java/lang/Object", { "notify()V": notify(1), "notifyAll()V": notify(2 ** 31 - 1) }),
  ...intrinsicsOf("java/lang/Thread", {
    "static holdsLock(Ljava/lang/Object;)Z": (b, object) => b.call(holdsLock, nonNull(b, object)),
  }),
];
