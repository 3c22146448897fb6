import { Descriptor, POLLIN, WOULD_BLOCK } from "../../descriptor.js";
import type { HostError } from "../../host-error.js";
import { toHostError } from "../node-errors.js";

/** Standard input through the runtime's stream, where `DirectInput` cannot serve. It reads only on demand, to leave a child its share. */
export class NodeInput extends Descriptor {
  private unread: Uint8Array = new Uint8Array(0);
  private isListening = false;
  private hasEnded = false;
  private failure: HostError | null = null;

  override read(into: Uint8Array): number {
    const count = Math.min(into.length, this.available());
    if (count === 0 && this.failure !== null) throw this.failure;
    if (count === 0) return this.hasEnded ? 0 : WOULD_BLOCK;
    into.set(this.unread.subarray(0, count));
    this.unread = this.unread.subarray(count);
    return count;
  }

  override available(): number {
    if (this.unread.length === 0 && !this.hasEnded) this.requestInput();
    return this.unread.length;
  }

  override readiness(interest: number): number {
    return this.available() > 0 || this.hasEnded ? interest & POLLIN : 0;
  }

  private requestInput(): void {
    process.stdin.resume();
    if (this.isListening) return;
    this.isListening = true;
    const end = (error?: Error) => {
      this.hasEnded = true;
      this.failure = error === undefined ? null : toHostError(error);
      this.notifyWatchers();
    };
    process.stdin.on("end", end).on("error", end);
    process.stdin.on("data", (chunk: Buffer) => {
      process.stdin.pause();
      this.unread = this.unread.length === 0 ? chunk : Buffer.concat([this.unread, chunk]);
      this.notifyWatchers();
    });
  }
}
