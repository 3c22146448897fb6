import { Registers } from "../../memory/globals.js";
import { LockEntry } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import type { Monitors } from "../../threads/monitors.js";
import { load } from "../../wasm/expression.js";
import { nonNull } from "../instructions/builder.js";
import { helper, importedHelper } from "../stubs/helper.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";

const holdsLock = helper("holdsLock", "A>I", "reads", (f, object) => {
  const slot = f.let(load(Registers.lockTop));
  f.while(load(slot), () => {
    f.returnIf(load(slot).and(~LockEntry.flags).eq(object), 1);
    f.set(slot, slot.sub(WORD));
  });
  f.return(0);
});

const notifyWaiters = importedHelper("notifyWaiters", "AI>", "writes");

export function monitorImports(monitors: Monitors): Record<string, (object: number, count: number) => void> {
  return { notifyWaiters: (object, count) => monitors.notifyWaiters(object >>> 0, count) };
}

export const MONITOR_HELPERS = [holdsLock];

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
