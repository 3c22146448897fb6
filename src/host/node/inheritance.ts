// Node's start-up resets ignored signals and opens /dev/null on closed standard streams. These read the traces it leaves.
import { constants, fstatSync, statSync } from "node:fs";
import { orElse } from "../host-error.js";
import type { Libc } from "./libc.js";
import { SigAction, SigActionFlag, Signal } from "./linux/abi.js";
import { systemCall } from "./node-errors.js";
import { readText } from "./node-paths.js";
import { readProcess } from "./process-table.js";

const IGNORED_SIGNALS_FIELD = 33;
const SHELL = /^(ba|da|a|k|mk|z)?sh$/;

/**
 * Whether the process began with `SIGHUP` ignored. It must be asked before the signal's action is set.
 * Node resets only an action that was not the default, and the C library marks each that it sets. Reading the mark takes
 * koffi, so it is read only upon some sign of `nohup`.
 */
export function beganIgnoringHangUp(libc: Libc): boolean {
  // Most shells put the command that they run into `_`.
  const isAnnounced = /(^|\/)nohup$/.test(process.env._ ?? "");
  if (!isAnnounced && !mayComeFromParent()) return false;
  if (SigActionFlag.restorer === null || !libc.isAvailable) return isAnnounced;
  const action = new DataView(new ArrayBuffer(SigAction.size));
  libc.call("sigaction", Signal.hangUp, null, new Uint8Array(action.buffer));
  return (action.getInt32(SigAction.flags, true) & SigActionFlag.restorer) !== 0;
}

/** The parent ignores the signal itself, or is a shell that sets no `_` and has sent the output to a file. */
function mayComeFromParent(): boolean {
  const parent = readProcess(process.ppid);
  if (parent === null) return false;
  if (parent.field(IGNORED_SIGNALS_FIELD) & (1 << (Signal.hangUp - 1))) return true;
  return /^(da|a)?sh$/.test(parent.name) && fstatSync(1).isFile() && fstatSync(0).isCharacterDevice();
}

/**
 * For an output stream that is `/dev/null`: whether it was closed. Node opens it for reading too, and a shell's
 * redirection does not; but other parents do, so only a shell that does not have it itself is believed.
 */
export function beganClosed(fd: number): boolean {
  const flags = parseInt(/^flags:\s*(\d+)/m.exec(readText(`/proc/self/fdinfo/${fd}`))?.[1] ?? "0", 8);
  if (!(flags & constants.O_RDWR) || !SHELL.test(readProcess(process.ppid)?.name ?? "")) return false;
  const parents = orElse(() => systemCall(() => statSync(`/proc/${process.ppid}/fd/${fd}`)), null);
  return parents !== null && parents.rdev !== fstatSync(fd).rdev;
}
