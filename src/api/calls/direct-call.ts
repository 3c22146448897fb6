import type { Method } from "../../classes/method.js";
import type { Value } from "../../classes/objects/values.js";
import { isReferenceType } from "../../classfile/descriptors.js";
import type { Argument, CallRequest } from "../../control/routine.js";
import { toPrimitive } from "./conversions.js";
import { Job } from "./job.js";
import type { Session } from "./session.js";

/** A call whose method is known, and whose arguments are primitives, strings, handles or null, each as its parameter has it. */
export class DirectCall extends Job {
  constructor(
    session: Session,
    private readonly method: Method,
    private readonly target: unknown,
    private readonly args: readonly unknown[],
  ) {
    super(session);
  }

  start(): CallRequest {
    const { method, args } = this;
    const { parameterTypes } = method;
    const first = method.isStatic ? 0 : 1;
    const passed = new Array<Argument>(first + args.length);
    if (first > 0) passed[0] = this.toReference(this.target);
    for (let index = 0; index < args.length; index++) {
      const type = parameterTypes[index];
      passed[first + index] = isReferenceType(type) ? this.toReference(args[index]) : toPrimitive(type, args[index]);
    }
    return { kind: "call", method: method.address, args: passed };
  }

  override succeed(value: unknown): void {
    super.succeed(this.session.conversions.toJavaScript(this.method.resultType, value as Value | undefined));
  }

  private toReference(value: unknown): Argument {
    const { vm, typing } = this.session;
    return typeof value === "string" ? vm.objects.newString(value) : (typing.objectOf(value) ?? null);
  }
}
