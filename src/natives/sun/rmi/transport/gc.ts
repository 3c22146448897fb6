import { nativesOf } from "../../../native-method.js";
import { wholeMilliseconds } from "../../management/vm-management-impl.js";

export const rmiGcNatives = nativesOf("sun/rmi/transport/GC", {
  /** The time since every object was last examined, which only a full collection does. */
  "static maxObjectInspectionAge()J": ({ heap, host, started }) =>
    wholeMilliseconds(host.monotonicMs() - started.monotonicMs - (heap.collectors[1].last?.endTime ?? 0)),
});
