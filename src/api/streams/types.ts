// As much of Node's and the web's streams as the options need, so that neither's declarations are.

export interface NodeStream {
  on(event: "error" | "close", listener: (error?: unknown) => void): unknown;
  off(event: "error" | "close", listener: (error?: unknown) => void): unknown;
}

interface NodeWritable extends NodeStream {
  write(bytes: Uint8Array, callback: (error?: Error | null) => void): unknown;
}

interface WebReadable {
  getReader(): { read(): Promise<{ done: boolean; value?: string | Uint8Array }>; cancel(): Promise<void> };
}

interface WebWritable {
  getWriter(): { write(bytes: Uint8Array): Promise<void>; releaseLock(): void };
}

/** The data itself, a Node or web stream, or any other asynchronous iterable. */
export type Input = string | Uint8Array | AsyncIterable<string | Uint8Array> | WebReadable;

/** A Node or web stream. */
export type OutputTarget = NodeWritable | WebWritable;
