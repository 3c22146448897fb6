import { KB } from "../../memory/address-map.js";
import type { OutputListener } from "../options.js";
import { ByteQueue } from "./bytes.js";
import { Change } from "./change.js";

/** As much as a pipe holds on Linux. */
const ROOM = 64 * KB;

export interface OutputReader {
  /** All that has come since the last call, or null at the end. After the last bytes of a run that failed, it rejects. */
  read(): Promise<Uint8Array | null>;
  /** Later output is dropped. */
  cancel(): void;
}

/** One of a guest's two output streams. It goes to the listener, or else is kept until a reader comes, who sets the pace. */
export class Output {
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private readonly queue = new ByteQueue();
  private readonly change = new Change();
  private state: "kept" | "read" | "dropped" = "kept";
  private ending: { readonly failure?: unknown } | null = null;

  constructor(private readonly listener?: OutputListener) {}

  get keptText(): string {
    return this.state === "kept" ? this.decoder.decode(this.queue.contents) : "";
  }

  get congestion(): Promise<void> | null {
    return this.state === "read" && this.queue.length >= ROOM ? this.change.next : null;
  }

  write(bytes: Uint8Array): void {
    if (this.listener) return this.listener(this.decoder.decode(bytes, { stream: true }), bytes.slice());
    if (this.state !== "dropped") this.queue.add(bytes);
    this.change.announce();
  }

  end(ending: { readonly failure?: unknown }): void {
    this.ending ??= ending;
    this.change.announce();
    // Output may end in the middle of a character.
    const rest = this.decoder.decode();
    if (rest !== "") this.listener?.(rest, new Uint8Array(0));
  }

  reader(): OutputReader {
    this.state = "read";
    const take = () => {
      this.change.announce();
      return this.queue.take();
    };
    return {
      read: async () => {
        while (this.queue.length === 0 && !this.ending) await this.change.next;
        if (this.queue.length > 0) return take();
        if ("failure" in this.ending!) throw this.ending.failure;
        return null;
      },
      cancel: () => {
        this.state = "dropped";
        take();
      },
    };
  }
}
