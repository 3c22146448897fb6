import type { SocketOption } from "../../../host/network.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { reporting, socketException } from "../../os/host-errors.js";
import { socketOf, streamSocketOf } from "../../os/sockets.js";

/** `IP_PMTUDISC_DO`. */
const NEVER_FRAGMENT = 2;

const getter = (name: SocketOption) => (env: NativeEnv, fd: number) => socketOf(env, fd).option(name);
const setter = (name: SocketOption) => (env: NativeEnv, fd: number, value: number | boolean) =>
  socketOf(env, fd).setOption(name, Number(value));

export const linuxSocketOptionsNatives = reporting(
  socketException,
  nativesOf("jdk/net/LinuxSocketOptions", {
    "static keepAliveOptionsSupported0()Z": () => true,
    "static quickAckSupported0()Z": () => true,
    "static incomingNapiIdSupported0()Z": () => true,
    "static getIncomingNapiId0(I)I": getter("incomingQueue"),
    "static getTcpKeepAliveProbes0(I)I": getter("keepAliveCount"),
    "static setTcpKeepAliveProbes0(II)V": setter("keepAliveCount"),
    "static getTcpKeepAliveTime0(I)I": getter("keepAliveIdle"),
    "static setTcpKeepAliveTime0(II)V": setter("keepAliveIdle"),
    "static getTcpKeepAliveIntvl0(I)I": getter("keepAliveInterval"),
    "static setTcpKeepAliveIntvl0(II)V": setter("keepAliveInterval"),
    "static getQuickAck0(I)Z": (env, fd) => socketOf(env, fd).option("quickAck") !== 0,
    "static setQuickAck0(IZ)V": setter("quickAck"),
    "static getIpDontFragment0(IZ)Z": (env, fd, isV6) =>
      socketOf(env, fd).option(isV6 ? "pathDiscovery6" : "pathDiscovery") === NEVER_FRAGMENT,
    /** An IPv6 socket may carry IPv4 too. */
    "static setIpDontFragment0(IZZ)V"(env, fd, isOn, isV6) {
      if (isV6) socketOf(env, fd).setOption("pathDiscovery6", isOn ? NEVER_FRAGMENT : 0);
      socketOf(env, fd).setOption("pathDiscovery", isOn ? NEVER_FRAGMENT : 0);
    },
    "static getSoPeerCred0(I)J"(env, fd) {
      const { uid, gid } = streamSocketOf(env, fd).peerCredentials();
      return (BigInt(uid) << 32n) | BigInt(gid >>> 0);
    },
  }),
);
