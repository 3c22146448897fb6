import type { Conduct, CResult, CSignature, CValue, ForeignCode } from "../host/foreign-code.js";

/** A C function that Java calls, and what is known of it. */
export class CFunction {
  readonly conduct: Conduct;
  /** Calls it on the VM's own thread. */
  readonly run: (...args: CValue[]) => CResult;
  /** How many calls in a row have returned soon. */
  quickCalls = 0;

  /** One that `isCritical` has promised to return soon, and may be given addresses in the heap. */
  constructor(
    code: ForeignCode,
    readonly address: number,
    readonly signature: CSignature,
    readonly isCritical = false,
  ) {
    this.conduct = code.conductOf(address);
    this.run = code.functionAt(address, signature);
  }
}
