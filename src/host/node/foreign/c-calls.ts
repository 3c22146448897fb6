import type * as Koffi from "koffi";
import type { CResult, CSignature, CType, CValue } from "../../foreign-code.js";

/** How many words of arguments a variadic callback receives on Windows. */
export const WINDOWS_PLACES = 32;

const nameOf = (type: CType) => (type === "pointer" ? "int64" : type);

/** Calls and callbacks through one thread's koffi. */
export class CCalls {
  /** koffi never frees a type, so each signature gets only one. */
  private readonly prototypes = new Map<string, Koffi.TypeObject>();

  constructor(private readonly koffi: typeof Koffi) {}

  functionAt(address: number, signature: CSignature): (...args: CValue[]) => CResult {
    const spare = process.platform === "win32" ? WINDOWS_PLACES - signature.parameters.length : 0;
    if (spare > 0) {
      // A variadic callback reads all its places, which must not reach past the top of koffi's stack.
      const zeros = new Array<number>(spare).fill(0);
      const parameters = [...signature.parameters, ...zeros.map((): CType => "int64")];
      const padded = this.functionAt(address, { ...signature, parameters });
      return (...args) => padded(...args, ...zeros);
    }
    const call = this.koffi.decode(BigInt(address), this.prototypeOf(signature)) as (...args: CValue[]) => never;
    return typeof signature.result === "string" ? call : (...args) => Object.values<CValue>(call(...args));
  }

  /** 0 if koffi has none left: it has a fixed number for the whole process. */
  callback(signature: CSignature, body: (...args: CValue[]) => CResult): number {
    const type = this.koffi.pointer(this.prototypeOf(signature));
    const asStructure = (...args: CValue[]) => membersOf(body(...args) as CValue[]);
    try {
      return Number(this.koffi.register(typeof signature.result === "string" ? body : asStructure, type));
    } catch {
      return 0;
    }
  }

  freeCallback(address: number): void {
    this.koffi.unregister(BigInt(address));
  }

  private prototypeOf({ result, parameters }: CSignature): Koffi.TypeObject {
    const key = `${String(result)}(${parameters.join()})`;
    if (!this.prototypes.has(key)) {
      const returned = typeof result === "string" ? nameOf(result) : this.koffi.struct(membersOf(result.map(nameOf)));
      this.prototypes.set(key, this.koffi.proto(returned, parameters.map(nameOf)));
    }
    return this.prototypes.get(key)!;
  }
}

function membersOf<Member>(list: readonly Member[]): Record<string, Member> {
  return Object.fromEntries(list.map((member, index) => [`member${index}`, member]));
}
