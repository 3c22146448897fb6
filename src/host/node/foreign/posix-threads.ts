import { type Descriptor, POLLIN } from "../../descriptor.js";
import type { CResult, CValue, OsThread } from "../../foreign-code.js";
import { HostError } from "../../host-error.js";
import { KernelEvents } from "../linux/kernel-events.js";
import type { Kernel } from "../linux/kernel.js";
import { install } from "../machine-code/install.js";
import { CCalls } from "./c-calls.js";
import { type CLibrary, cString, RTLD_DEFAULT } from "./c-library.js";
import { type Callback, CallbackStubs } from "./callback-stubs.js";
import { type IncomingCall, PosixThread } from "./posix-thread.js";
import { Field, type Placings, ThreadRecord, Wake } from "./thread-record.js";
import { HAS_ENDED, writeThreadRoutines } from "./thread-routines.js";

/** How long the VM's end waits for the destructors of its companions' variables. */
const FAREWELL_MS = 1000;

/** The threads that run C, and the calls between them and the VM's own. Each is known by its record. */
export class PosixThreads {
  readonly stubs: CallbackStubs;
  /** An address in koffi. */
  readonly receiver: number;
  /** Whose identity the next call in place has. */
  identity: ThreadRecord;
  errno = 0;
  onCall: ((thread: OsThread) => void) | undefined;
  private readonly own: ThreadRecord;
  /** Whose identity the VM's own thread has when C is running on it. */
  private current: ThreadRecord;
  private readonly threads = new Map<number, PosixThread>();
  private readonly bell: Descriptor;
  private readonly rings = new BigUint64Array(64);
  private readonly routineOfCompanions: number;
  private readonly lend: (record: number) => unknown;

  constructor(
    private readonly kernel: Kernel,
    private readonly c: CLibrary,
  ) {
    const calls = new CCalls(kernel.libc.koffi);
    const { source, sink } = new KernelEvents(kernel).pipe();
    kernel.setBlocking(sink.fd!, true);
    this.bell = source;
    const own = (this.own = this.current = this.identity = this.newRecord());
    own.set(Field.bell, sink.fd!);
    own.set(Field.isLent, 1);
    const key = c.calloc(1, 8);
    const receive = (this.receiver = calls.callback({ result: "void", parameters: [] }, () => this.receive()));
    const symbol = (name: string) => c.dlsym(RTLD_DEFAULT, cString(name));
    const addressOf = install(kernel.libc, (code) =>
      writeThreadRoutines(code, { own: own.address, key, receive, symbol }),
    );
    if (receive === 0 || c.createKey(key, addressOf("farewell")) !== 0) throw new HostError("EAGAIN");
    const routine = (name: string) => calls.functionAt(addressOf(name), { result: "void", parameters: ["pointer"] });
    routine("introduce")(own.address);
    this.lend = routine("lend");
    this.routineOfCompanions = addressOf("companion");
    this.stubs = new CallbackStubs(kernel.libc, c, addressOf("callback"));
    source.watch(() => this.answerBell());
  }

  start(): PosixThread {
    const record = this.newRecord();
    record.set(Field.wake, Wake.none);
    const id = new BigUint64Array(1);
    if (this.c.createThread(id, 0, this.routineOfCompanions, record.address) !== 0) {
      this.c.free(record.address);
      throw new HostError("EAGAIN");
    }
    this.c.detachThread(id[0]);
    const thread = this.add(record, true);
    thread.receive(Infinity);
    return thread;
  }

  /** The thread that `identity` is of must be waiting for the VM. */
  callInPlace(address: number, placings: Placings, args: readonly CValue[]): CResult {
    const { identity: record, current, own } = this;
    const wasLent = record.get(Field.isLent);
    record.putCall(address, placings, args, this.errno);
    record.set(Field.isLent, 1);
    this.current = record;
    this.identity = own;
    this.lend(record.address);
    this.current = current;
    record.set(Field.isLent, wasLent);
    this.errno = record.get(Field.errno);
    return record.result(placings);
  }

  /** The VM has ended. The bell stays open for as long as a thread that it knows could ring it. */
  close(): void {
    const { own, threads, kernel } = this;
    if (own.get(Field.hasVmEnded) === 1) return;
    own.set(Field.hasVmEnded, 1);
    this.onCall = undefined;
    for (const thread of threads.values()) {
      thread.watcher = null;
      thread.close();
    }
    const deadline = performance.now() + FAREWELL_MS;
    while ([...threads.values()].some((thread) => thread.isEnding) && performance.now() < deadline) {
      kernel.readiness(this.bell.fd!, POLLIN, FAREWELL_MS);
      this.answerBell();
    }
    const sink = own.get(Field.bell);
    own.set(Field.bell, -1);
    if (threads.size > 0) return;
    this.bell.close();
    kernel.libc.c.close(sink);
  }

  private receive(): number {
    const record = this.current;
    const callback = this.callbackOf(record);
    const args = this.argumentsOf(record, callback);
    this.current = this.own;
    const result = callback.body(...args);
    this.current = record;
    // The thread itself may have been given a call meanwhile.
    record.set(Field.isLent, 1);
    record.putResult(callback.placings, result);
    return 0;
  }

  private readonly decode = (record: ThreadRecord): IncomingCall => {
    const callback = this.callbackOf(record);
    return { address: callback.address, args: this.argumentsOf(record, callback), placings: callback.placings };
  };

  private callbackOf(record: ThreadRecord): Callback {
    const callback = this.stubs.byCell.get(record.pointer(Field.subject));
    if (!callback) throw new Error("C has called an upcall stub that was freed");
    return callback;
  }

  private argumentsOf(record: ThreadRecord, { placings: { parameters } }: Callback): CValue[] {
    if (parameters.stackWords > 0)
      this.c.copy(record.address + Field.stack, record.pointer(Field.callerStack), 8 * parameters.stackWords);
    return record.readAll(parameters);
  }

  private answerBell(): void {
    const { rings, threads } = this;
    for (let bytes; (bytes = this.bell.read(new Uint8Array(rings.buffer))) > 0;) {
      for (const ring of Array.from(rings.subarray(0, bytes / 8), Number)) {
        const hasEnded = ring % 2 === HAS_ENDED;
        const address = hasEnded ? ring - HAS_ENDED : ring;
        const thread = threads.get(address) ?? this.add(this.recordAt(address), false);
        if (hasEnded) {
          thread.hasEnded = true;
          threads.delete(address);
          this.c.free(address);
        }
        if (thread.watcher) thread.watcher();
        else this.onCall?.(thread);
      }
    }
  }

  private add(record: ThreadRecord, isCompanion: boolean): PosixThread {
    const thread = new PosixThread(record, isCompanion, this.kernel.libc, this.decode);
    this.threads.set(record.address, thread);
    return thread;
  }

  private newRecord(): ThreadRecord {
    const address = this.c.calloc(1, Field.end);
    if (address === 0) throw new HostError("ENOMEM");
    return this.recordAt(address);
  }

  private recordAt(address: number): ThreadRecord {
    return new ThreadRecord(address, this.kernel.libc.koffi.view(BigInt(address), Field.end));
  }
}
