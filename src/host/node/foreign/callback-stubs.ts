import type { CResult, CValue } from "../../foreign-code.js";
import { orElse } from "../../host-error.js";
import type { Libc } from "../libc.js";
import { install } from "../machine-code/install.js";
import type { CLibrary } from "./c-library.js";
import type { Placings } from "./thread-record.js";

const STUBS_AT_A_TIME = 256;

interface Stub {
  readonly address: number;
  readonly cell: number;
}

export interface Callback extends Stub {
  readonly placings: Placings;
  readonly body: (...args: CValue[]) => CResult;
}

/** The C functions that lead to the VM. Each only names its own cell, and goes on to the routine `callback`. */
export class CallbackStubs {
  readonly byCell = new Map<number, Callback>();
  private readonly byAddress = new Map<number, Stub>();
  private readonly unused: Stub[] = [];

  constructor(
    private readonly libc: Libc,
    private readonly c: CLibrary,
    private readonly routine: number,
  ) {}

  /** 0 if there is no memory. */
  add(placings: Placings, body: Callback["body"], refusal: number): number {
    if (this.unused.length === 0) orElse(() => this.makeMore(), undefined);
    const stub = this.unused.pop();
    if (!stub) return 0;
    this.c.copyOut(stub.cell, BigInt64Array.of(BigInt(refusal)), 8);
    this.byCell.set(stub.cell, { ...stub, placings, body });
    this.byAddress.set(stub.address, stub);
    return stub.address;
  }

  remove(address: number): void {
    const stub = this.byAddress.get(address)!;
    this.byAddress.delete(address);
    this.byCell.delete(stub.cell);
    this.unused.push(stub);
  }

  private makeMore(): void {
    const first = this.c.calloc(STUBS_AT_A_TIME, 8);
    if (first === 0) return;
    const cells = Array.from({ length: STUBS_AT_A_TIME }, (_, index) => first + 8 * index);
    const addressOf = install(this.libc, (code) => {
      const { scratch } = code.registers;
      for (const cell of cells) {
        code.label(`${cell}`);
        code.constant(scratch[0], cell);
        code.jump("on");
      }
      code.label("on");
      code.constant(scratch[1], this.routine);
      code.jumpToRegister(scratch[1]);
    });
    for (const cell of cells) this.unused.push({ address: addressOf(`${cell}`), cell });
  }
}
