import type * as net from "node:net";
import { RUNTIME } from "../runtime.js";
import { BufferedStream } from "./buffered-stream.js";
import { DirectStream } from "./direct-stream.js";

export type ByteStream = DirectStream | BufferedStream;

/** `awaitsWriter`: a named pipe reads as ended until it has had a writer, but is not reported ready until then. */
export function byteStream(socket: net.Socket, notify: () => void, awaitsWriter = false): ByteStream {
  if (RUNTIME !== "node") return new BufferedStream(socket, notify, awaitsWriter);
  return new DirectStream(socket, notify, awaitsWriter ? "named pipe" : "own");
}
