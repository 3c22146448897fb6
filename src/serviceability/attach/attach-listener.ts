import type { Routine } from "../../control/routine.js";
import { HostError, orElse } from "../../host/host-error.js";
import type { StreamSocket } from "../../host/network.js";
import { decodeSystemText } from "../../host/system-text.js";
import { KB } from "../../memory/address-map.js";
import type { NativeEnv } from "../../natives/env.js";
import { ServiceThread } from "../../natives/java/lang/service-thread.js";
import { RETRY_MS } from "../../natives/os/descriptors.js";
import { awaitChange, settled } from "../../natives/os/waiting.js";
import { Connection } from "../connection.js";
import { removeIfThere, socketPath, triggerPaths } from "./files.js";
import { type Answer, failure, perform } from "./operations.js";

const PROTOCOL_VERSION = "1";
const BAD_VERSION = 101;
/** A request is a version, an operation and three arguments, each ended by a zero byte. */
const REQUEST_PARTS = 5;
const MAX_REQUEST_BYTES = 256 * KB;
/** One tool is served at a time, so none may keep the others waiting for longer. */
const PATIENCE_MS = 30_000;
const ROOT = 0;

/** Serves the JDK's tools on a Unix socket, which is made when the first of them asks for it. */
export class AttachListener {
  private readonly thread: ServiceThread;
  private socket: StreamSocket | null = null;

  constructor(private readonly env: NativeEnv) {
    this.thread = new ServiceThread(env, "Attach Listener");
  }

  /** Whether the `SIGQUIT` that has just come is a tool's. */
  get isAskedFor(): boolean {
    const { files, system } = this.env.host;
    const ownerOf = (path: string) => orElse(() => files.status(path, true), null)?.uid;
    return !this.isListening && triggerPaths(system.pid).some((path) => this.isTrusted(ownerOf(path)));
  }

  /** It starts again if its socket's file has been cleaned away. */
  *start(): Routine {
    if (this.isListening) return;
    const { host } = this.env;
    const path = socketPath(host.system.pid);
    const draft = `${path}.tmp`;
    const old = this.socket;
    try {
      const socket = host.network.streamSocket("unix");
      removeIfThere(host, draft);
      yield* settled(this.env, socket.bind({ address: draft, port: 0 }));
      host.files.setMode(draft, 0o600);
      socket.listen(5);
      host.files.rename(draft, path);
      this.socket = socket;
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      return host.print(2, `Dalgona cannot listen for tools at ${path}: ${error.message}\n`);
    }
    old?.notifyWatchers();
    old?.close();
    if (!old) this.thread.post(() => this.serve());
    yield* this.thread.ensureStarted();
  }

  stop(): void {
    if (this.socket) removeIfThere(this.env.host, socketPath(this.env.host.system.pid));
  }

  private get isListening(): boolean {
    const { files, system } = this.env.host;
    return this.socket !== null && files.status(socketPath(system.pid), false) !== null;
  }

  private isTrusted(uid: number | undefined): boolean {
    return uid === ROOT || uid === this.env.host.system.user().uid;
  }

  private *serve(): Routine {
    const { env } = this;
    for (const mark = env.objects.handles.length; ; env.objects.releaseHandles(mark)) {
      let connection;
      try {
        connection = yield* Connection.accept(env, () => this.socket!);
        if (this.isTrusted(connection.socket.peerCredentials().uid)) yield* this.answer(connection);
      } catch (error) {
        if (!(error instanceof HostError)) throw error;
        if (!connection) yield* awaitChange(env, [], RETRY_MS);
      }
      connection?.close();
    }
  }

  private *answer(connection: Connection): Routine {
    const [version, operation, ...args] = yield* readRequest(connection);
    let answer: Answer = { status: BAD_VERSION, output: "" };
    try {
      if (version === PROTOCOL_VERSION) answer = yield* perform(this.env, operation, args);
    } catch (error) {
      answer = failure(this.env, error);
    }
    connection.send(new TextEncoder().encode(`${answer.status}\n${answer.output}`));
    yield* connection.flush(PATIENCE_MS);
  }
}

/** It stops after a version that is not ours. */
function* readRequest(connection: Connection): Routine<string[]> {
  const parts: string[] = [];
  const bytes: number[] = [];
  for (let count = 0; parts.length < REQUEST_PARTS && (parts[0] ?? PROTOCOL_VERSION) === PROTOCOL_VERSION; count++) {
    if (count === MAX_REQUEST_BYTES) throw new HostError("EMSGSIZE");
    const [byte] = yield* connection.receive(1, PATIENCE_MS);
    if (byte !== 0) bytes.push(byte);
    else parts.push(decodeSystemText(Uint8Array.from(bytes.splice(0))));
  }
  return parts;
}
