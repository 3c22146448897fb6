import { Descriptor, POLLIN, WOULD_BLOCK } from "../../host/descriptor.js";
import type { Clock } from "../../host/event-loop.js";
import { SandboxHost } from "../../host/sandbox/sandbox-host.js";
import { sandboxSystem } from "../../host/sandbox/sandbox-system.js";
import type { Transcript } from "./logs/transcript.js";
import { Journal } from "./journal.js";

/** Time as the journal has it, and after its end the real time, less the pauses. Its timers fire only in `fireTimers`. */
class JournalClock implements Clock {
  private position = 0;
  private last = 0;
  /** Null when the real clock has run on without the program. */
  private offset: number | null = null;
  private timers: { readonly due: number; readonly callback: () => void }[] = [];

  constructor(
    public journal: Journal,
    private readonly real: Clock,
  ) {}

  get isReplaying(): boolean {
    return this.position < this.journal.readings.length;
  }

  get msToNextTimer(): number {
    return Math.min(...this.timers.map(({ due }) => due - this.last));
  }

  monotonicMs(): number {
    const { journal } = this;
    if (this.isReplaying) return (this.last = journal.readings[this.position++]);
    this.catchUp();
    this.last = Math.max(this.last, this.real.monotonicMs() + this.offset!);
    if (!journal.isFull) this.position = journal.readings.push(this.last);
    return this.last;
  }

  epochMs(): number {
    return this.journal.epochMs + this.monotonicMs();
  }

  setTimer(ms: number, callback: () => void): () => void {
    const timer = { due: this.monotonicMs() + ms, callback };
    this.timers.push(timer);
    return () => (this.timers = this.timers.filter((other) => other !== timer));
  }

  fireTimers(): void {
    const now = this.monotonicMs();
    const due = this.timers.filter((timer) => timer.due <= now);
    this.timers = this.timers.filter((timer) => timer.due > now);
    for (const { callback } of due) callback();
  }

  stop(): void {
    this.offset = null;
  }

  /** Time passes from now on. */
  catchUp(): void {
    this.offset ??= this.last - this.real.monotonicMs();
  }
}

class TypedInput extends Descriptor {
  private unread = new Uint8Array(0);
  private hasEnded = false;
  /** How many threads wait for more. */
  readers = 0;

  override watch(watcher: () => void): () => void {
    const stop = super.watch(watcher);
    this.readers++;
    return () => (this.readers--, stop());
  }

  add(text: string | null): void {
    this.hasEnded ||= text === null;
    if (!this.hasEnded) this.unread = Uint8Array.from([...this.unread, ...new TextEncoder().encode(text!)]);
    this.notifyWatchers();
  }

  override read(into: Uint8Array): number {
    const part = this.unread.subarray(0, into.length);
    into.set(part);
    this.unread = this.unread.subarray(part.length);
    return part.length > 0 || this.hasEnded ? part.length : WOULD_BLOCK;
  }

  override available(): number {
    return this.unread.length;
  }

  override readiness(interest: number): number {
    return this.unread.length > 0 || this.hasEnded ? interest & POLLIN : 0;
  }
}

export interface IdleListener {
  /** The scheduler is idling, as it does at the same points of every replay. `ms` is how long the real wait may be. */
  idling(ms: number): void | Promise<void>;
}

/** The sandbox, with all that is not deterministic going through a journal. Nothing reaches the VM but in `idle`. */
export class JournalHost extends SandboxHost {
  listener: IdleListener | undefined;
  /** False during a replay, which must see only what the first run saw. */
  acceptsInput = false;
  private readonly time: JournalClock;
  private readonly stdin = new TypedInput();
  private idlings = 0;
  private inputsRead = 0;
  private entropyRead = 0;
  private isWoken = false;
  private endWait: (() => void) | null = null;

  constructor(
    private readonly journal: Journal,
    private readonly real: Clock,
    private readonly transcript: Transcript,
    memorySize: number,
  ) {
    const clock = new JournalClock(journal, real);
    super({ clock, streams: transcript, memorySize });
    this.time = clock;
    this.descriptors.replace(0, this.stdin);
    const { fillRandom } = sandboxSystem(real, memorySize);
    this.system.fillRandom = (bytes) => {
      fillRandom(bytes);
      const known = journal.entropy.slice(this.entropyRead, (this.entropyRead += bytes.length));
      bytes.set(known);
      if (!journal.isFull) for (const byte of bytes.subarray(known.length)) journal.entropy.push(byte);
    };
  }

  /** The program's clock stands still until it is next read. */
  stopClock(): void {
    this.time.stop();
  }

  get wantsInput(): boolean {
    return this.stdin.readers > 0;
  }

  /** Input that going back has undone is not read again. */
  forgetLaterInput(): void {
    this.journal.input.length = this.inputsRead;
  }

  /** The VM is being stopped, and the journal belongs to its successor. */
  detach(): void {
    this.listener = undefined;
    this.acceptsInput = false;
    this.time.journal = new Journal();
  }

  type(text: string | null): void {
    this.journal.typedAhead.push(text);
    this.endWait?.();
  }

  override async idle(ms: number): Promise<void> {
    const { journal, time } = this;
    this.isWoken = false;
    await this.wait(0);
    const mustWait = this.acceptsInput && !time.isReplaying && !this.isWoken && journal.typedAhead.length === 0;
    const waitMs = mustWait ? Math.min(ms, time.msToNextTimer) : 0;
    await this.listener?.idling(waitMs);
    if (waitMs > 0) {
      time.catchUp();
      await this.wait(waitMs);
    }

    const idling = ++this.idlings;
    if (this.acceptsInput) journal.input.push(...journal.typedAhead.splice(0).map((text) => ({ idling, text })));
    while (journal.input[this.inputsRead]?.idling === idling) {
      const { text } = journal.input[this.inputsRead++];
      this.transcript.add("stdin", text ?? "");
      this.stdin.add(text);
    }
    time.fireTimers();
    // Lets the promises settle that all this has resolved.
    await this.wait(0);
  }

  override wake(): void {
    this.isWoken = true;
    this.endWait?.();
  }

  private wait(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        this.endWait = null;
        cancel();
        resolve();
      };
      const cancel = this.real.setTimer(ms, end);
      if (ms > 0) this.endWait = end;
    });
  }
}
