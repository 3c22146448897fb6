import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import type { Descriptor } from "../../descriptor.js";
import type { AddressRange, CEvent, CSignature, CValue, OsThread } from "../../foreign-code.js";
import { HostError } from "../../host-error.js";
import { PAGE_SIZE } from "../linux/abi.js";
import { Mailbox, Message, Side } from "./mailbox.js";

/** What the build makes of `os-thread-worker.ts`, beside the VM's own bundle. */
export const OS_THREAD_BUNDLE = "os-thread.cjs";

const START_LIMIT_MS = 60_000;
const SEARCHED_STACK_BYTES = 128 * 1024;
/** No thread's stack has a larger guard below it. */
const LARGEST_GUARD = 16 * PAGE_SIZE;

export interface ThreadSettings {
  readonly buffer: SharedArrayBuffer;
  /** An eventfd, or on Windows an event. */
  readonly bell: number;
  readonly role: "caller" | "proxy";
  readonly callbacks: readonly CSignature[];
}

/** The regions that lie just above a guard. */
export function threadStacks(): AddressRange[] {
  if (process.platform === "win32") return [];
  const regions = readFileSync("/proc/self/maps", "latin1").matchAll(
    /^(\w+)-(\w+) ---p 0+ 00:00.*\n\2-(\w+) rw.p 0+ 00:00/gm,
  );
  return Array.from(regions, ([, ...bounds]) => bounds.map((bound) => parseInt(bound, 16)))
    .filter(([guard, start]) => start - guard <= LARGEST_GUARD)
    .map(([, start, end]) => ({ start, end }));
}

/** A worker, as only JavaScript can tell a thread what to call. */
export class NodeOsThread implements OsThread {
  readonly callbacks: readonly number[] | null;
  readonly stacks: readonly AddressRange[];
  private readonly mailbox = new Mailbox(Side.vm);
  private readonly worker: Worker;
  /** The numbers by which the worker knows functions. */
  private readonly functions = new Map<CSignature, Map<number, number>>();
  private functionCount = 0;
  /** Where the frames of its calls begin. */
  private readonly top: number;

  constructor(
    readonly bell: Descriptor,
    role: ThreadSettings["role"],
    callbacks: readonly CSignature[],
    private readonly host: { view(address: number, length: number): ArrayBuffer | null; threads: Set<NodeOsThread> },
  ) {
    const { mailbox } = this;
    const workerData: ThreadSettings = { buffer: mailbox.buffer, bell: bell.fd!, role, callbacks };
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    // Without streams of its own, it would have Node open the process's.
    const options = { workerData, stdout: true, stderr: true, execArgv: [], env: {}, trackUnmanagedFds: false };
    this.worker = new Worker(join(import.meta.dirname, OS_THREAD_BUNDLE), options);
    this.worker.unref();
    if (!mailbox.receive(START_LIMIT_MS) || mailbox.kind === Message.failed) throw new HostError("EAGAIN");
    const [start, end, self, ...addresses] = mailbox.values as number[];
    this.top = end;
    this.callbacks = addresses.length === callbacks.length ? addresses : null;
    this.stacks = [
      { start, end: end + PAGE_SIZE },
      ...threadStacks().filter((each) => each.start <= self && self < each.end),
    ];
    if (role === "proxy") this.answer(0);
  }

  hasOnStack(words: readonly CValue[]): boolean {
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

  answer(result: CValue): void {
    this.mailbox.post(Message.answer, 0, [result]);
  }

  next(ms: number): CEvent | null {
    const { mailbox } = this;
    if (!mailbox.receive(ms)) {
      mailbox.exchangeWantsBell(true);
      if (!mailbox.receive(0)) return null;
    }
    if (mailbox.kind === Message.failed) throw new Error("a thread that runs C has failed");
    const { values } = mailbox;
    if (mailbox.kind === Message.callback) return { kind: "callback", index: mailbox.subject, args: values };
    return { kind: "return", result: values.length === 1 ? values[0] : values, errno: mailbox.errno };
  }

  close(): void {
    this.host.threads.delete(this);
    void this.worker.terminate().then(() => this.bell.close());
  }
}
