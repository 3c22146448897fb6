import { isJavaException } from "../../classes/objects/exceptions.js";
import { throwableOf } from "../../classes/static-calls.js";
import type { CallRequest, Routine } from "../../control/routine.js";
import type { JavaThread } from "../../threads/java-thread.js";
import type { Session } from "./session.js";
import { reportThrowable } from "./throwable-reports.js";

export type Outcome = { readonly value: unknown } | { readonly failure: unknown };

/** Work that JavaScript has for a Java thread. */
export abstract class Job {
  /** Set when it starts. */
  thread: JavaThread | null = null;
  outcome: Outcome | null = null;

  constructor(protected readonly session: Session) {}

  /** A routine, or else one call of a Java method, which needs no generator of its own. */
  abstract start(): Routine<unknown> | CallRequest;

  succeed(value: unknown): void {
    this.settle({ value });
  }

  *fail(error: unknown): Routine {
    this.settle({ failure: isJavaException(error) ? yield* this.report(error) : error });
  }

  protected settle(outcome: Outcome): void {
    this.outcome = outcome;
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

export class RoutineJob extends Job {
  constructor(
    session: Session,
    readonly start: () => Routine<unknown>,
    private readonly onSettled?: (outcome: Outcome) => void,
  ) {
    super(session);
  }

  protected override settle(outcome: Outcome): void {
    super.settle(outcome);
    this.onSettled?.(outcome);
  }
}
