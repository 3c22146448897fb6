import type { Endpoint } from "../../../../host/network.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { parseAddress } from "../../../../host/ip-addresses.js";
import { offsetOf } from "../../../os/c-memory.js";
import { scopedAddress, scopeIdOf } from "../../../os/sockets.js";

const AF_INET = 2;
const AF_INET6 = 10;

/** Linux's `sockaddr_in` and `sockaddr_in6`. Both start with the family, and only the port is big-endian. */
const PORT = 2;
const V4 = { address: 4, end: 16 };
const V6 = { flowInfo: 4, address: 8, scopeId: 24, end: 28 };

export function readSocketAddress(env: NativeEnv, pointer: bigint): Endpoint {
  const { memory } = env;
  const at = offsetOf(env, pointer);
  const address =
    memory.view.getUint16(at, true) === AF_INET
      ? scopedAddress(env, memory.bytes(at + V4.address, 4), 0)
      : scopedAddress(env, memory.bytes(at + V6.address, 16), memory.int(at + V6.scopeId));
  return { address, port: memory.view.getUint16(at + PORT) };
}

export function writeSocketAddress(env: NativeEnv, pointer: bigint, { address, port }: Endpoint): void {
  const { memory } = env;
  const at = offsetOf(env, pointer);
  const bytes = parseAddress(address);
  const isV4 = bytes.length === 4;
  memory.u8.fill(0, at, at + V6.end);
  memory.view.setUint16(at, isV4 ? AF_INET : AF_INET6, true);
  memory.view.setUint16(at + PORT, port);
  memory.u8.set(bytes, at + (isV4 ? V4 : V6).address);
  memory.setWord(at + V6.scopeId, scopeIdOf(env, address));
}

export const nativeSocketAddressNatives = nativesOf("sun/nio/ch/NativeSocketAddress", {
  "static AFINET()I": () => AF_INET,
  "static AFINET6()I": () => AF_INET6,
  "static sizeofSockAddr4()I": () => V4.end,
  "static sizeofSockAddr6()I": () => V6.end,
  "static sizeofFamily()I": () => PORT,
  "static offsetFamily()I": () => 0,
  "static offsetSin4Port()I": () => PORT,
  "static offsetSin4Addr()I": () => V4.address,
  "static offsetSin6Port()I": () => PORT,
  "static offsetSin6Addr()I": () => V6.address,
  "static offsetSin6ScopeId()I": () => V6.scopeId,
  "static offsetSin6FlowInfo()I": () => V6.flowInfo,
});
