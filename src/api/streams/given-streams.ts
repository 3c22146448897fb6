// The caller's own streams, Node's or the web's, behind one shape for each direction.
import { describeValue } from "../errors.js";
import { isData } from "../options.js";
import { toBytes } from "./bytes.js";
import type { Input, NodeStream, OutputTarget } from "./types.js";

export interface Source {
  /** Null at the end. */
  read(): Promise<Uint8Array | null>;
  close(): void;
}

export interface Sink {
  write(bytes: Uint8Array): Promise<unknown>;
  /** Leaves the stream open. */
  release(): void;
}

const ignore = () => {};

/** Node's streams may fail while nothing waits on them, which `fail` is told. */
export function sourceOf(input: Exclude<Input, string | Uint8Array>, fail: (error: unknown) => void): Source {
  const reader = "getReader" in input ? input.getReader() : null;
  const iterator = reader ? null : (input as AsyncIterable<unknown>)[Symbol.asyncIterator]();
  const stream = input as Partial<NodeStream> & { destroy?(): void };
  stream.on?.("error", fail);
  return {
    async read() {
      const { done, value }: { done?: boolean; value?: unknown } = await (reader?.read() ?? iterator!.next());
      if (done) return null;
      if (isData(value)) return toBytes(value);
      throw new TypeError(`The option "stdin" must give strings or Uint8Arrays, not ${describeValue(value)}`);
    },
    close() {
      stream.destroy?.();
      Promise.resolve(reader?.cancel() ?? iterator!.return?.()).catch(ignore);
    },
  };
}

export function sinkOf(target: OutputTarget, fail: (error: unknown) => void): Sink {
  if ("getWriter" in target) {
    // Another run, or this one's other stream, may share it, so it is locked only for a moment.
    const write = (bytes: Uint8Array) => {
      const writer = target.getWriter();
      const written = writer.write(bytes);
      writer.releaseLock();
      return written;
    };
    return { write, release: ignore };
  }
  let isWriting = false;
  // A stream that is destroyed may never call back.
  const onClose = () => isWriting && fail(new Error("The stream for Java's output was closed"));
  target.on("error", fail);
  target.on("close", onClose);
  return {
    write: (bytes) =>
      new Promise<void>((resolve, reject) => {
        isWriting = true;
        target.write(bytes, (error) => {
          if (error) return reject(error);
          isWriting = false;
          resolve();
        });
      }),
    release() {
      // The error of a write that has failed comes later as an event too.
      if (!isWriting) target.off("error", fail);
      target.off("close", onClose);
    },
  };
}
