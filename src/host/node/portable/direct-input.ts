import type * as net from "node:net";
import { Descriptor } from "../../descriptor.js";
import { RUNTIME } from "../runtime.js";
import { DirectStream } from "./direct-stream.js";
import { NodeInput } from "./node-input.js";

/** Standard input that is a pipe, a socket or a terminal. Node keeps it open. */
export class DirectInput extends Descriptor {
  private readonly stream = new DirectStream(process.stdin as net.Socket, () => this.notifyWatchers(), "shared");

  override read(into: Uint8Array): number {
    return this.stream.read(into);
  }

  override available(): number {
    return this.stream.available();
  }

  override readiness(interest: number): number {
    return this.stream.readiness(interest);
  }
}

export function portableInput(): Descriptor {
  const isDirect = RUNTIME === "node" && process.stdin instanceof process.getBuiltinModule("node:net").Socket;
  return isDirect ? new DirectInput() : new NodeInput();
}
