import type { Routine } from "../control/routine.js";
import { WOULD_BLOCK } from "../host/descriptor.js";
import { HostError, orElse } from "../host/host-error.js";
import type { Endpoint, StreamSocket } from "../host/network.js";
import type { NativeEnv } from "../natives/env.js";
import { awaitChange } from "../natives/os/waiting.js";

/** A stream socket that one of the VM's own threads serves. Failures are `HostError`s. */
export class Connection {
  private unsent: Uint8Array[] = [];
  private isClosed = false;

  constructor(
    private readonly env: NativeEnv,
    readonly socket: StreamSocket,
  ) {}

  static *accept(env: NativeEnv, listener: () => StreamSocket, timeoutMs = Infinity): Routine<Connection> {
    const deadline = env.host.monotonicMs() + timeoutMs;
    for (;;) {
      const socket = listener().accept();
      if (socket) return new Connection(env, socket);
      yield* waitUntil(env, listener(), deadline);
    }
  }

  *connect(remote: Endpoint, timeoutMs = Infinity): Routine {
    const deadline = this.env.host.monotonicMs() + timeoutMs;
    this.socket.startConnecting(remote);
    while (!this.socket.finishConnecting()) yield* waitUntil(this.env, this.socket, deadline);
  }

  /** Exactly `length` bytes. Meanwhile it goes on with what `send` has left. */
  *receive(length: number, timeoutMs = Infinity): Routine<Uint8Array> {
    const deadline = this.env.host.monotonicMs() + timeoutMs;
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length;) {
      const count = this.isClosed ? 0 : this.socket.read(bytes.subarray(done));
      if (count === 0) throw new HostError("ECONNRESET");
      if (count !== WOULD_BLOCK) done += count;
      else {
        this.sendMore();
        yield* waitUntil(this.env, this.socket, deadline);
      }
    }
    return bytes;
  }

  /** Never waits or fails, so that any thread may use it. Whoever receives learns of a broken connection. */
  send(bytes: Uint8Array): void {
    if (this.isClosed) return;
    this.unsent.push(bytes);
    this.sendMore();
  }

  /** Waits until the host has taken all that was sent. */
  *flush(timeoutMs: number): Routine {
    const deadline = this.env.host.monotonicMs() + timeoutMs;
    while (!this.sendMore()) yield* waitUntil(this.env, this.socket, deadline);
  }

  close(): void {
    if (this.isClosed) return;
    [this.isClosed, this.unsent] = [true, []];
    this.socket.notifyWatchers();
    orElse(() => this.socket.close(), undefined);
  }

  /** True once nothing is left. */
  private sendMore(): boolean {
    const { unsent } = this;
    while (unsent.length > 0) {
      const count = orElse(() => this.socket.write(unsent[0]), unsent[0].length);
      if (count === WOULD_BLOCK) return false;
      if (count === unsent[0].length) unsent.shift();
      else unsent[0] = unsent[0].subarray(count);
    }
    return true;
  }
}

function* waitUntil(env: NativeEnv, socket: StreamSocket, deadline: number): Routine {
  const left = deadline - env.host.monotonicMs();
  if (left <= 0) throw new HostError("ETIMEDOUT");
  yield* awaitChange(env, [socket], left);
}
