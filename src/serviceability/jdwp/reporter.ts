import type { Suspension } from "../../debugging/suspension.js";
import type { Traps } from "../../debugging/traps.js";
import type { Connection } from "../connection.js";
import { CodeEvents } from "./code-events.js";
import { EventKind, SuspendPolicy } from "./constants.js";
import { EventRequest, type Occurrence } from "./event-request.js";
import type { PacketReader } from "./packet-reader.js";
import { PacketWriter } from "./packet-writer.js";
import type { Registry } from "./registry.js";

/** The set and the number of `Event.Composite`. */
const COMPOSITE = (64 << 8) | 100;
/** Events of these kinds need traps. */
const IN_CODE: readonly number[] = [
  EventKind.step,
  EventKind.breakpoint,
  EventKind.fieldAccess,
  EventKind.fieldModification,
  EventKind.methodEntry,
  EventKind.methodExit,
  EventKind.methodExitWithValue,
];

/** Holds a debugger's requests, sends it the events that they accept, and suspends what they say. */
export class Reporter {
  readonly requests = new Map<number, EventRequest>();
  /** While the debugger holds events back. */
  held: Uint8Array[] | null = null;
  private readonly codeEvents: CodeEvents;
  private areTrapsStale = true;
  private lastRequestId = 0;
  private lastPacketId = 0;

  constructor(
    private readonly connection: Connection,
    private readonly registry: Registry,
    readonly suspension: Suspension,
    private readonly traps: Traps,
  ) {
    this.codeEvents = new CodeEvents(registry.env, this);
  }

  get isOwnThread(): boolean {
    return this.registry.env.thread === this.suspension.exempt;
  }

  /** The debugger's own thread has no events in code. */
  isAskedFor(kind: number): boolean {
    return !this.isOwnThread && [...this.requests.values()].some((request) => request.kind === kind);
  }

  add(input: PacketReader): number {
    const request = new EventRequest(++this.lastRequestId, input, this.registry);
    this.requests.set(request.id, request);
    this.areTrapsStale ||= IN_CODE.includes(request.kind);
    return request.id;
  }

  remove(test: (request: EventRequest) => boolean): void {
    for (const request of [...this.requests.values()].filter(test)) {
      this.requests.delete(request.id);
      this.areTrapsStale ||= IN_CODE.includes(request.kind);
    }
  }

  /** Brings the traps up to date, and says whether they were not. */
  settle(mustRefresh = false): boolean {
    const steps = [...this.requests.values()].flatMap(({ step }) => step ?? []);
    if (!mustRefresh && !this.areTrapsStale && !steps.some(({ needsTraps }) => needsTraps)) return false;
    this.areTrapsStale = false;
    for (const step of steps) step.needsTraps = false;
    this.traps.refresh(this.codeEvents);
    return true;
  }

  /**
   * Sends one set of events, and says whether the running thread must now wait. `unasked` is the policy for an occurrence
   * that is sent whether or not a request accepts it.
   */
  report(occurrences: readonly Occurrence[], unasked?: number): boolean {
    const requests = [...this.requests.values()];
    const events = occurrences.flatMap((occurrence) => [
      ...requests
        .filter((request) => request.accepts(occurrence))
        .map(({ id, policy }) => ({ occurrence, id, policy })),
      ...(unasked === undefined ? [] : [{ occurrence, id: 0, policy: unasked }]),
    ]);
    const policy = Math.max(SuspendPolicy.none, ...events.map((event) => event.policy));
    if (events.length > 0) this.send(policy, events);
    if (policy === SuspendPolicy.all) this.suspension.changeAll(1);
    else if (policy === SuspendPolicy.thread) this.suspension.change(this.registry.env.thread, 1);
    this.remove(({ isSpent }) => isSpent);
    // Classes are unloaded in the middle of a collection.
    const hasNewTraps = occurrences.some(({ frame }) => frame) && this.settle();
    return hasNewTraps || policy !== SuspendPolicy.none;
  }

  private send(policy: number, events: readonly { occurrence: Occurrence; id: number }[]): void {
    const out = new PacketWriter(this.registry, false).byte(policy);
    out.list(events, ({ occurrence, id }) => occurrence.write(out.byte(occurrence.kind).int(id)));
    const packet = out.finish(++this.lastPacketId, COMPOSITE);
    if (this.held) this.held.push(packet);
    else this.connection.send(packet);
  }
}
