import type { Routine } from "../../../control/routine.js";
import { POLLOUT } from "../../../host/descriptor.js";
import { HostError, orElse } from "../../../host/host-error.js";
import { isV6, parseAddress } from "../../../host/ip-addresses.js";
import type { DatagramSocket, Socket } from "../../../host/network.js";
import type { NativeEnv } from "../../env.js";
import { polling, settled } from "../../os/waiting.js";

export interface Probe {
  readonly address: string;
  readonly timeoutMs: number;
  /** The local address to send from, if one was chosen. */
  readonly source: string | null;
  /** 0 for the system's default. */
  readonly hops: number;
}

const ECHO_PORT = 7;
const RESEND_MS = 1000;
/** RFC 792 and RFC 4443: a type, a code, a checksum, and four bytes that come back. */
const ECHO = { ipv4: { request: 8, reply: 0 }, ipv6: { request: 128, reply: 129 } };
const ECHO_SIZE = 8;

/** As on HotSpot: an ICMP echo if the process may send one, and otherwise a connection to the echo port. */
export function* isReachable(env: NativeEnv, probe: Probe): Routine<boolean> {
  const family = isV6(probe.address) ? "ipv6" : "ipv4";
  const raw = env.host.network.icmpSocket(family);
  const stream = raw ? null : orElse(() => env.host.network.streamSocket(family), null);
  const socket = raw ?? stream;
  if (socket === null) return false;
  try {
    yield* prepare(env, socket, probe);
    if (raw) return yield* ping(env, raw, probe);
    stream!.startConnecting({ address: probe.address, port: ECHO_PORT });
    yield* polling(env, [socket], probe.timeoutMs, () => socket.readiness(POLLOUT));
    return stream!.finishConnecting();
  } catch (error) {
    // Even a refusal shows that the host is there.
    if (error instanceof HostError) return error.code === "ECONNREFUSED";
    throw error;
  } finally {
    socket.close();
  }
}

function* prepare(env: NativeEnv, socket: Socket, { source, hops }: Probe): Routine {
  if (hops > 0) socket.setOption(socket.family === "ipv6" ? "hops6" : "hops", hops);
  if (source !== null) yield* settled(env, socket.bind({ address: source, port: 0 }));
}

function* ping(env: NativeEnv, socket: DatagramSocket, { address, timeoutMs }: Probe): Routine<boolean> {
  const { request, reply } = ECHO[isV6(address) ? "ipv6" : "ipv4"];
  const sent = new Uint8Array(ECHO_SIZE);
  env.host.system.fillRandom(sent.subarray(4));
  sent[0] = request;
  const words = new Uint16Array(sent.buffer);
  const sum = words.reduce((total, word) => total + word, 0);
  words[1] = ~(sum % 0xffff || 0xffff);

  const target = parseAddress(address);
  const isWildcard = target.every((byte) => byte === 0);
  const packet = new Uint8Array(128);
  const hasReply = () => {
    for (let receipt; (receipt = socket.receive(packet));) {
      // IPv4 delivers its own header too.
      const echo = packet.subarray(isV6(address) ? 0 : 4 * (packet[0] & 0xf));
      const isOurs = echo[0] === reply && echo.subarray(4, ECHO_SIZE).join() === sent.subarray(4).join();
      if (isOurs && (isWildcard || parseAddress(receipt.source.address).join() === target.join())) return 1;
    }
    return 0;
  };
  let left = timeoutMs;
  do {
    yield* settled(env, socket.send(sent, { address, port: 0 }));
    if ((yield* polling(env, [socket], Math.min(left, RESEND_MS), hasReply)) > 0) return true;
  } while ((left -= RESEND_MS) > 0);
  return false;
}
