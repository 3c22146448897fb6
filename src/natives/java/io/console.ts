import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { ioException, reporting } from "../../os/host-errors.js";

const isTerminal = (env: NativeEnv, fd: number) => env.host.descriptors.get(fd).isTerminal;

export const consoleNatives = reporting(
  ioException,
  nativesOf("java/io/Console", {
    /** Only a Windows console has an encoding of its own. */
    "static encoding()Ljava/lang/String;": () => null,
    "static echo(Z)Z": (env, on) => env.host.system.setEcho(on),
    /** Later updates of the library ask `ttyStatus` instead, for a bit for each standard stream. */
    "static istty()Z": (env) => isTerminal(env, 0) && isTerminal(env, 1),
    "static ttyStatus()I": (env) => [0, 1, 2].reduce((bits, fd) => bits | (Number(isTerminal(env, fd)) << fd), 0),
  }),
);
