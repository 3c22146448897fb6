import type { FaultListener } from "../../file-system.js";
import type { Libc } from "../libc.js";
import {
  MapFlag,
  PAGE_SIZE,
  PROT_READ_WRITE,
  RemapFlag,
  SigAction,
  SigActionFlag,
  SigInfo,
  Signal,
  SignalHandler,
} from "./abi.js";

/** Pages of a mapping that lie elsewhere for the moment. */
interface Hole {
  readonly start: number;
  readonly length: number;
  readonly parked: number;
}

interface Guarded {
  readonly start: number;
  readonly end: number;
  /** The lowest comes last. */
  readonly holes: Hole[];
  readonly report: FaultListener;
}

/**
 * Touching a mapped page that its file no longer has raises `SIGBUS`. The handler puts ordinary memory there, so that the
 * access ends, and reports it; the VM has the file's pages put back as it throws.
 *
 * The handler is JavaScript that interrupts other code, whose frames V8 cannot see meanwhile. A collection of V8's would
 * miss them, so it allocates next to nothing.
 */
export class MappingFaults {
  private readonly guarded = new Set<Guarded>();
  private isInstalled = false;

  constructor(private readonly libc: Libc) {}

  /** Until the returned function is called, which must be before the pages are unmapped. */
  guard(start: number, length: number, report: FaultListener): () => void {
    if (!this.isInstalled) this.install();
    const mapping = { start, end: start + length, holes: [], report };
    this.guarded.add(mapping);
    return () => {
      this.repair(mapping);
      this.guarded.delete(mapping);
    };
  }

  private install(): void {
    const { koffi, c } = this.libc;
    const type = koffi.pointer(koffi.proto("void", ["int", "void *", "int64"]));
    const handler = (_signal: number, info: bigint) =>
      this.handle(koffi.decode(info, SigInfo.address, "int64") as number);
    const action = new DataView(new ArrayBuffer(SigAction.size));
    action.setBigUint64(SigAction.handler, koffi.register(handler, type), true);
    action.setInt32(SigAction.flags, SigActionFlag.withInfo, true);
    // Binding a function allocates.
    void [c.mremap, c.mmap, c.signal];
    this.libc.call("sigaction", Signal.bus, new Uint8Array(action.buffer), null);
    this.isInstalled = true;
  }

  private handle(address: number): void {
    const page = address - (address % PAGE_SIZE);
    for (const mapping of this.guarded) {
      if (address < mapping.start || address >= mapping.end) continue;
      // The pages after it are most likely gone too.
      const end = mapping.holes.findLast((hole) => hole.start > page)?.start ?? mapping.end;
      if (this.park(mapping, page, end - page) || this.park(mapping, page, PAGE_SIZE))
        return mapping.report(() => this.repair(mapping));
    }
    // The access is made again, and ends the process.
    this.libc.c.signal(Signal.bus, SignalHandler.default);
  }

  private park(mapping: Guarded, start: number, length: number): boolean {
    const { c } = this.libc;
    const parked = c.mremap(start, length, length, RemapFlag.mayMove | RemapFlag.dontUnmap, 0);
    if (parked === -1) return false;
    mapping.holes.push({ start, length, parked });
    const flags = MapFlag.private | MapFlag.anonymous | MapFlag.fixed | MapFlag.noReserve;
    return c.mmap(start, length, PROT_READ_WRITE, flags, -1, 0) !== -1;
  }

  private repair({ holes }: Guarded): void {
    for (const { start, length, parked } of holes.splice(0))
      this.libc.call("mremap", parked, length, length, RemapFlag.mayMove | RemapFlag.fixed, start);
  }
}
