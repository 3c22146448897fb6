import type { Handle } from "../../../../classes/objects/handle.js";
import type { Endpoint } from "../../../../host/network.js";
import { decodeSystemText } from "../../../../host/system-text.js";
import { nativesOf } from "../../../native-method.js";
import { textAsBytes } from "../../../os/c-memory.js";
import { reporting, socketException } from "../../../os/host-errors.js";
import { accept, connect, socketOf } from "../../../os/sockets.js";
import { settled } from "../../../os/waiting.js";

const endpointAt = (path: Handle): Endpoint => ({ address: decodeSystemText(path.bytes()), port: 0 });

export const unixDomainSocketsNatives = reporting(
  socketException,
  nativesOf("sun/nio/ch/UnixDomainSockets", {
    /** Says that the system has them. */
    "static init()Z": () => true,
    "static socket0()I": ({ host }) => host.descriptors.add(host.network.streamSocket("unix")),
    "static bind0(Ljava/io/FileDescriptor;[B)V": (env, fd, path) =>
      settled(env, socketOf(env, fd).bind(endpointAt(path))),
    "static connect0(Ljava/io/FileDescriptor;[B)I": (env, fd, path) => connect(env, fd, endpointAt(path)),
    *"static accept0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)I"(env, fd, into, peer) {
      const status = yield* accept(env, fd, into);
      if (status > 0) peer.setElement(0, textAsBytes(env, socketOf(env, into).remoteEndpoint().address));
      return status;
    },
    "static localAddress0(Ljava/io/FileDescriptor;)[B": (env, fd) =>
      textAsBytes(env, socketOf(env, fd).localEndpoint().address),
  }),
);
