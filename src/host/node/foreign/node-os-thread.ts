import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import type { Descriptor } from "../../descriptor.js";
import type { CCallback, CEvent, CResult, CSignature, CValue, OsThread } from "../../foreign-code.js";
import { HostError } from "../../host-error.js";
import { Mailbox, Message, Side } from "./mailbox.js";

/** What the build makes of `os-thread-worker.ts`, beside the VM's own bundle. */
export const OS_THREAD_BUNDLE = "os-thread.cjs";

const START_LIMIT_MS = 60_000;
const SEARCHED_STACK_BYTES = 128 * 1024;

export interface ThreadSettings {
  readonly buffer: SharedArrayBuffer;
  /** An event. */
  readonly bell: number;
  readonly callbacks: readonly CSignature[];
}

/** A thread that runs C on Windows: a worker, with callbacks of its own. */
export class NodeOsThread implements OsThread {
  readonly callbacks: readonly number[] | null;
  private readonly mailbox = new Mailbox(Side.vm);
  private readonly worker: Worker;
  /** The numbers by which the worker knows functions. */
  private readonly functions = new Map<CSignature, Map<number, number>>();
  private functionCount = 0;
  /** Where the frames of its calls begin. */
  private readonly top: number;
  private readonly bottom: number;

  constructor(
    readonly bell: Descriptor,
    private readonly originals: readonly CCallback[],
    private readonly host: { view(address: number, length: number): ArrayBuffer | null; threads: Set<NodeOsThread> },
  ) {
    const { mailbox } = this;
    const callbacks = originals.map(({ signature }) => signature);
    const workerData: ThreadSettings = { buffer: mailbox.buffer, bell: bell.fd!, callbacks };
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    // Without streams of its own, it would have Node open the process's.
    const options = { workerData, stdout: true, stderr: true, execArgv: [], env: {}, trackUnmanagedFds: false };
    this.worker = new Worker(join(import.meta.dirname, OS_THREAD_BUNDLE), options);
    this.worker.unref();
    if (!mailbox.receive(START_LIMIT_MS) || mailbox.kind === Message.failed) throw new HostError("EAGAIN");
    const [bottom, top, ...addresses] = mailbox.values as number[];
    this.bottom = bottom;
    this.top = top;
    this.callbacks = addresses.length > 0 ? addresses : null;
  }

  isCaller(variable: number, words: readonly CValue[]): boolean {
    if (this.bottom <= variable && variable < this.top) return true;
    const frames = Buffer.from(
      this.host.view(this.top - SEARCHED_STACK_BYTES, SEARCHED_STACK_BYTES + 8 * words.length)!,
    );
    return frames.lastIndexOf(Buffer.from(BigInt64Array.from(words, BigInt).buffer)) >= 0;
  }

  call(address: number, signature: CSignature, args: readonly CValue[], errno: number): void {
    const known = this.functions.get(signature) ?? this.functions.set(signature, new Map()).get(signature)!;
    if (!known.has(address)) {
      known.set(address, this.functionCount++);
      this.mailbox.text = JSON.stringify([address, signature]);
    }
    this.mailbox.post(Message.call, known.get(address)!, args, errno);
  }

  answer(result: CResult): void {
    this.mailbox.post(Message.answer, 0, [result].flat());
  }

  next(ms: number): CEvent | null {
    const { mailbox } = this;
    if (!mailbox.receive(ms)) {
      mailbox.exchangeWantsBell(true);
      if (!mailbox.receive(0)) return null;
    }
    if (mailbox.kind === Message.failed) throw new Error("a thread that runs C has failed");
    const { values } = mailbox;
    if (mailbox.kind === Message.callback)
      return { kind: "callback", address: this.originals[mailbox.subject].address, args: values };
    return { kind: "return", result: values.length === 1 ? values[0] : values, errno: mailbox.errno };
  }

  close(): void {
    this.host.threads.delete(this);
    void this.worker.terminate().then(() => this.bell.close());
  }
}
