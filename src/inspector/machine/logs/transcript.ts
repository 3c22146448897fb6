import type { MemoryStreams } from "../../../host/memory-streams.js";
import type { ConsolePart } from "../../view.js";

/** Older text is dropped. */
const MAX_CHARACTERS = 200_000;
const MAX_PARTS = 1000;

/** The end of what the program has written, and of what was typed to it. */
export class Transcript implements MemoryStreams {
  readonly input = new Uint8Array(0);
  readonly parts: ConsolePart[] = [];
  private readonly decoders = [new TextDecoder(), new TextDecoder()];
  private length = 0;

  output(fd: 1 | 2, bytes: Uint8Array): void {
    this.add(fd === 1 ? "stdout" : "stderr", this.decoders[fd - 1].decode(bytes, { stream: true }));
  }

  add(stream: ConsolePart["stream"], text: string): void {
    const { parts } = this;
    const last = parts.at(-1);
    const isContinued = last?.stream === stream && last.text.length < MAX_CHARACTERS / 10;
    const added = text.slice(-MAX_CHARACTERS);
    parts.push({ stream, text: isContinued ? parts.pop()!.text + added : added });
    this.length += added.length;
    while (this.length > MAX_CHARACTERS || parts.length > MAX_PARTS) this.length -= parts.shift()!.text.length;
  }
}
