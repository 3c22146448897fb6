import { callVirtual } from "../../classes/calls.js";
import { callStatic } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { HostError } from "../../host/host-error.js";
import { type StreamSocket, WILDCARDS } from "../../host/network.js";
import type { NativeEnv } from "../../natives/env.js";
import { settled } from "../../natives/os/waiting.js";
import { Connection } from "../connection.js";
import type { JdwpOptions } from "./options.js";

const HANDSHAKE = "JDWP-Handshake";
const HANDSHAKE_MS = 30_000;

/** The transport `dt_socket`. Failures are `HostError`s. */
export class Transport {
  private listener: StreamSocket | null = null;
  /** After a first debugger has gone, the next finds the VM at the same port. */
  private port: number;

  constructor(
    private readonly env: NativeEnv,
    private readonly options: JdwpOptions,
  ) {
    this.port = options.port;
  }

  *listen(): Routine {
    const { env } = this;
    const [address] = yield* this.addresses();
    const listener = (this.listener = this.socketFor(address));
    listener.setOption("reuseAddress", 1);
    yield* settled(env, listener.bind({ address, port: this.port }));
    listener.listen(1);
    this.port = listener.localEndpoint().port;
    // A debugger that is given a process id reads this.
    const properties = yield* callStatic(
      env.area.bootClass("jdk/internal/vm/VMSupport"),
      "getAgentProperties()Ljava/util/Properties;",
    );
    const setProperty = "setProperty(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;";
    yield* callVirtual(properties, setProperty, "sun.jdwp.listenerAddress", `dt_socket:${this.port}`);
    if (!this.options.isQuiet) env.host.print(1, `Listening for transport dt_socket at address: ${this.port}\n`);
  }

  /** Whatever does not shake hands is turned away. While one debugger is served, the port is closed. */
  *accept(): Routine<Connection> {
    for (;;) {
      const connection = yield* Connection.accept(this.env, () => this.listener!, this.options.timeoutMs);
      try {
        yield* shakeHands(connection);
        this.listener!.close();
        return connection;
      } catch (error) {
        if (!(error instanceof HostError)) throw error;
        connection.close();
        this.env.host.print(2, `Debugger failed to attach: handshake failed - ${error.message}\n`);
      }
    }
  }

  *connect(): Routine<Connection> {
    let failure;
    for (const address of yield* this.addresses()) {
      const connection = new Connection(this.env, this.socketFor(address));
      try {
        yield* connection.connect({ address, port: this.port }, this.options.timeoutMs);
        yield* shakeHands(connection);
        return connection;
      } catch (error) {
        connection.close();
        failure = error;
      }
    }
    throw failure;
  }

  /** IPv4 first, as in the library. */
  private *addresses(): Routine<string[]> {
    const { host } = this.options;
    if (host === "*") return [WILDCARDS.ipv4];
    if (host === "" || host === "localhost") return ["127.0.0.1", "::1"];
    const found = yield* this.env.waitFor(this.env.host.network.lookUp(host));
    return found.toSorted((one, other) => Number(one.includes(":")) - Number(other.includes(":")));
  }

  private socketFor(address: string): StreamSocket {
    return this.env.host.network.streamSocket(address.includes(":") ? "ipv6" : "ipv4");
  }
}

function* shakeHands(connection: Connection): Routine {
  const greeting = yield* connection.receive(HANDSHAKE.length, HANDSHAKE_MS);
  if (new TextDecoder().decode(greeting) !== HANDSHAKE) throw new HostError("EPROTO");
  connection.socket.setOption("noDelay", 1);
  connection.send(greeting);
}
