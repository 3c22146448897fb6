import { isJavaException } from "../../classes/objects/exceptions.js";
import { throwableOf } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { crashed, DalgonaError, timedOut } from "../errors.js";
import { setDeadline } from "../guest.js";
import type { Job } from "./callers.js";
import { reportThrowable, toError } from "./java-exception.js";
import type { Session } from "./session.js";

/**
 * Nothing shows which thread would end a wait that has no time limit. So a synchronous call gives up on one when no Java
 * would have run for this long: while some thread waits for the event loop, and otherwise.
 */
const PATIENCE_MS = { waitingForHost: 1000, otherwise: 10_000 };

type Outcome<Result> = { readonly value: Result } | { readonly failure: unknown };

export const exited = (status: number) => new DalgonaError("EXITED", `Java has exited with status ${status}`);

/** Runs routines for JavaScript, and waits for them in either way. */
export class Runner {
  private readonly pending = new Set<(reason: unknown) => void>();
  private ended: { readonly reason: unknown } | null = null;
  /** That of the outermost synchronous call. */
  private deadline = Infinity;

  constructor(
    private readonly session: Session,
    private readonly timeoutMs: number,
    private readonly sleep: (ms: number) => void,
  ) {}

  run<Result>(routine: () => Routine<Result>): Result {
    const { vm, callers, link } = this.session;
    if (vm.scheduler.isInTurn) throw new TypeError("Java cannot be called synchronously from an output listener");
    let outcome: Outcome<Result> | undefined;
    const job = this.jobFor(routine, (result) => (outcome = result));
    callers.postSynchronous(job);
    const outerDeadline = this.deadline;
    if (this.timeoutMs !== Infinity) this.deadline = Math.min(outerDeadline, vm.host.monotonicMs() + this.timeoutMs);
    try {
      this.drive(job, () => outcome !== undefined);
    } catch (error) {
      link.end(crashed(error));
    }
    this.deadline = outerDeadline;
    if (this.ended) throw this.ended.reason;
    if (!outcome) {
      const problem = "This call cannot end until the event loop runs, and goes on in the background";
      throw new DalgonaError("WOULD_BLOCK", `${problem}. Make it with jvm.async instead`);
    }
    if ("failure" in outcome) throw toError(outcome.failure);
    return outcome.value;
  }

  runAsync<Result>(routine: () => Routine<Result>): Promise<Result> {
    const { callers, link } = this.session;
    return new Promise((resolve, reject) => {
      const settle = (outcome: Outcome<Result>) => {
        cancelDeadline();
        this.pending.delete(fail);
        if ("failure" in outcome) reject(toError(outcome.failure));
        else resolve(outcome.value);
      };
      const fail = (failure: unknown) => settle({ failure });
      callers.post(this.jobFor(routine, settle));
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
  private drive(job: Job, isDone: () => boolean): void {
    const { vm, link, guest } = this.session;
    const { scheduler, host } = vm;
    for (let waitedMs = 0; ;) {
      const turnsBefore = job.thread?.statistics.cpuMs;
      const pause = scheduler.runReady(isDone, this.deadline);
      if (scheduler.exitStatus !== null) return link.end(guest.stopped?.reason ?? exited(scheduler.exitStatus));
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

  private jobFor<Result>(routine: () => Routine<Result>, settle: (outcome: Outcome<Result>) => void): Job {
    return { run: () => this.settling(routine, settle) };
  }

  private *settling<Result>(routine: () => Routine<Result>, settle: (outcome: Outcome<Result>) => void): Routine {
    try {
      settle({ value: yield* routine() });
    } catch (error) {
      settle({ failure: isJavaException(error) ? yield* this.report(error) : error });
    }
  }

  private *report(error: unknown): Routine<unknown> {
    const { session } = this;
    try {
      return yield* reportThrowable(session, yield* throwableOf(session.vm.area, error));
    } catch (second) {
      // There was no room to make the exception, and Java has thrown one that it had ready.
      return yield* reportThrowable(session, yield* throwableOf(session.vm.area, second));
    }
  }
}
