import { orElse } from "../../../../host/host-error.js";
import { isDatagramSocket, isStreamSocket } from "../../../../host/network.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { textAsBytes } from "../../../os/c-memory.js";
import { descriptorOf } from "../../../os/descriptors.js";
import { ioException, reporting } from "../../../os/host-errors.js";
import { newInetAddress, socketOf } from "../../../os/sockets.js";

/** The class's own numbers. */
const Type = { unknown: -1, stream: 1, datagram: 2 };
const FAMILIES = { ipv4: 1, ipv6: 2, unix: 3 };

const peerOf = (env: NativeEnv, fd: number) => orElse(() => socketOf(env, fd).remoteEndpoint(), null);

/** `System.inheritedChannel`: the socket that inetd or systemd has made the standard input. */
export const inheritedChannelNatives = reporting(
  ioException,
  nativesOf("sun/nio/ch/InheritedChannel", {
    "static initIDs()V"() {},
    /** It only opens `/dev/null`. */
    "static open0(Ljava/lang/String;I)I": ({ host }, path) =>
      host.descriptors.add(host.files.open(path.text, { read: true, write: true })),
    "static dup(I)I": (env, fd) => env.host.descriptors.add(descriptorOf(env, fd).duplicate()),
    "static dup2(II)V": (env, from, to) => env.host.descriptors.replace(to, descriptorOf(env, from)),
    "static close0(I)V": (env, fd) => env.host.descriptors.close(fd),
    "static soType0(I)I"(env, fd) {
      const descriptor = descriptorOf(env, fd);
      return isStreamSocket(descriptor) ? Type.stream : isDatagramSocket(descriptor) ? Type.datagram : Type.unknown;
    },
    "static addressFamily(I)I": (env, fd) => FAMILIES[socketOf(env, fd).family],
    "static isConnected(I)Z": (env, fd) => peerOf(env, fd) !== null,
    "static peerPort0(I)I": (env, fd) => peerOf(env, fd)?.port ?? -1,
    "static inetPeerAddress0(I)Ljava/net/InetAddress;"(env, fd) {
      const peer = peerOf(env, fd);
      return peer && newInetAddress(env, peer.address);
    },
    "static unixPeerAddress0(I)[B"(env, fd) {
      const peer = peerOf(env, fd);
      return peer && textAsBytes(env, peer.address);
    },
  }),
);
