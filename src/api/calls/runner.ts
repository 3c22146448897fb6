import type { Routine } from "../../control/routine.js";
import { ImmediateExit } from "../../vm/out-of-memory.js";
import { crashed, DalgonaError, timedOut } from "../errors.js";
import { setDeadline } from "../deadline.js";
import { toError } from "./java-exception.js";
import { type Job, type Outcome, RoutineJob } from "./job.js";
import type { Session } from "./session.js";

/**
 * Nothing shows which thread would end a wait that has no time limit. So a synchronous call gives up on one when no Java
 * would have run for this long: while some thread waits for the event loop, and otherwise.
 */
const PATIENCE_MS = { waitingForHost: 1000, otherwise: 10_000 };

export const exited = (status: number) => new DalgonaError("EXITED", `Java has exited with status ${status}`);

/** Runs routines for JavaScript, and waits for them in either way. */
export class Runner {
  private readonly pending = new Set<(reason: unknown) => void>();
  private ended: { readonly reason: unknown } | null = null;
  /** That of the outermost synchronous call. */
  private deadline = Infinity;
  private depth = 0;

  constructor(
    private readonly session: Session,
    private readonly timeoutMs: number,
    private readonly sleep: (ms: number) => void,
  ) {}

  /** Whether a synchronous call is in progress. */
  get isInCall(): boolean {
    return this.depth > 0;
  }

  run<Result>(routine: () => Routine<Result>): Result {
    return this.runJob(new RoutineJob(this.session, routine)) as Result;
  }

  runJob(job: Job): unknown {
    const { vm, callers, link } = this.session;
    if (vm.scheduler.isInTurn) throw new TypeError("Java cannot be called synchronously from an output listener");
    callers.postSynchronous(job);
    const outerDeadline = this.deadline;
    if (this.timeoutMs !== Infinity) this.deadline = Math.min(outerDeadline, vm.host.monotonicMs() + this.timeoutMs);
    this.depth++;
    try {
      this.drive(job);
    } catch (error) {
      link.end(error instanceof ImmediateExit ? exited(error.status) : crashed(error));
    }
    this.depth--;
    this.deadline = outerDeadline;
    if (this.ended) throw this.ended.reason;
    const { outcome } = job;
    if (!outcome) {
      const problem = "This call cannot end until the event loop runs, and goes on in the background";
      throw new DalgonaError("WOULD_BLOCK", `${problem}. Make it with jvm.async instead`);
    }
    if ("failure" in outcome) throw toError(outcome.failure);
    return outcome.value;
  }

  runAsync<Result>(routine: () => Routine<Result>): Promise<Result> {
    return this.awaiting((post) => post(routine));
  }

  /** The call is in progress from now on, though its routine is yet to come. */
  runLater<Result>(routine: Promise<() => Routine<Result>>): Promise<Result> {
    return this.awaiting((post, fail) => void routine.then(post).catch(fail));
  }

  private awaiting<Result>(
    start: (post: (routine: () => Routine<Result>) => void, fail: (failure: unknown) => void) => void,
  ): Promise<Result> {
    const { callers, link } = this.session;
    return new Promise((resolve, reject) => {
      const settle = (outcome: Outcome) => {
        cancelDeadline();
        this.pending.delete(fail);
        if ("failure" in outcome) reject(toError(outcome.failure));
        else resolve(outcome.value as Result);
      };
      const fail = (failure: unknown) => settle({ failure });
      start((routine) => this.ended || callers.post(new RoutineJob(this.session, routine, settle)), fail);
      const cancelDeadline = setDeadline(this.timeoutMs, () => link.end(timedOut(this.timeoutMs)));
      this.pending.add(fail);
    });
  }

  /** Fails the calls that are in progress. */
  end(reason: unknown): void {
    this.ended = { reason };
    for (const fail of this.pending) fail(reason);
  }

  /** Runs Java until the job is done, the VM ends, or waiting is of no use. */
  private drive(job: Job): void {
    const isDone = () => job.outcome !== null;
    const { vm, link } = this.session;
    const { scheduler, host } = vm;
    for (let waitedMs = 0; ;) {
      const turnsBefore = job.thread?.statistics.cpuMs;
      const pause = scheduler.runReady(isDone, this.deadline);
      if (scheduler.exitStatus !== null) return link.end(exited(scheduler.exitStatus));
      if (isDone()) return;
      const leftMs = this.deadline - host.monotonicMs();
      if (leftMs <= 0) return link.end(timedOut(this.timeoutMs));
      if (job.thread?.waitsForHost) return;
      if (job.thread?.statistics.cpuMs !== turnsBefore) waitedMs = 0;
      if ((job.thread?.deadline ?? Infinity) === Infinity) waitedMs += pause;
      if (waitedMs > PATIENCE_MS[scheduler.hasHostWaits ? "waitingForHost" : "otherwise"]) return;
      this.sleep(Math.min(pause, leftMs));
    }
  }
}
