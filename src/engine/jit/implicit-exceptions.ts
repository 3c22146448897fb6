import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { JavaError } from "../../control/java-error.js";
import { IMPLICIT_EXCEPTIONS, type Service } from "../linkage.js";

/** HotSpot's optimising compiler never sees a method that has run less often than this. */
export const FREQUENT_THROWS = 5000;

/**
 * HotSpot's `OmitStackTraceInFastThrow`. Where a null, bounds, cast or divisor check fails all the time, compiled code
 * throws one exception again and again, which has no message and no stack trace.
 */
export class ImplicitExceptions {
  private readonly counts = new WeakMap<Method, Map<number, number>>();
  private readonly rootSlots = new Map<Service, number>();

  constructor(private readonly area: MethodArea) {}

  /** The interpreter is about to throw. Returns whether that has just become frequent. */
  count(method: Method, bci: number, service: Service): boolean {
    const counts = this.counts.get(method) ?? this.counts.set(method, new Map()).get(method)!;
    const count = (counts.get(keyOf(bci, service)) ?? 0) + 1;
    counts.set(keyOf(bci, service), count);
    return count === FREQUENT_THROWS;
  }

  /** The root slot of the exception for a check, or 0 if the check has not failed often. */
  preallocated(method: Method, bci: number, service: Service): number {
    const { area, rootSlots } = this;
    if ((this.counts.get(method)?.get(keyOf(bci, service)) ?? 0) < FREQUENT_THROWS) return 0;
    try {
      // With every field null, a throwable ignores attempts to change it.
      const create = (): number =>
        area.objects.newInstance(area.bootClass(`java/lang/${IMPLICIT_EXCEPTIONS[service]!}`)).address;
      if (!rootSlots.has(service)) rootSlots.set(service, area.bootLoader.arena.allocateRoot(create()));
    } catch (error) {
      if (!(error instanceof JavaError)) throw error;
    }
    return rootSlots.get(service) ?? 0;
  }
}

const keyOf = (bci: number, service: Service): number => (bci << 8) | service;
