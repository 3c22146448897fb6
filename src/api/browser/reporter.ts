import type { CommonOptions } from "../options.js";
import type { Output, Report } from "./messages.js";

const BATCH_MS = 20;

/** A worker's way to its page. Output goes in batches, since a message for each write could keep the page busy. */
export class Reporter {
  readonly listeners: Pick<CommonOptions, "onStdout" | "onStderr"> = {
    onStdout: (_text, bytes) => this.write(1, bytes),
    onStderr: (_text, bytes) => this.write(2, bytes),
  };
  private batch: { fd: 1 | 2; parts: Uint8Array[] }[] = [];
  private lastSentMs = -Infinity;

  send(report: Report): void {
    this.flush();
    postMessage(report);
  }

  private write(fd: 1 | 2, bytes: Uint8Array): void {
    if (this.batch.length === 0) queueMicrotask(() => this.flush());
    if (this.batch.at(-1)?.fd !== fd) this.batch.push({ fd, parts: [] });
    this.batch.at(-1)!.parts.push(bytes);
    if (performance.now() - this.lastSentMs >= BATCH_MS) this.flush();
  }

  private flush(): void {
    if (this.batch.length === 0) return;
    const output = this.batch.splice(0).map(({ fd, parts }): Output => [fd, join(parts)]);
    postMessage({ kind: "output", output } satisfies Report);
    this.lastSentMs = performance.now();
  }
}

function join(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
