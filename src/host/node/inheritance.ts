// Node's start-up resets ignored signals and opens /dev/null on closed standard streams. These read the traces it leaves.
import { constants, fstatSync, statSync } from "node:fs";
import { type FileStatus, hasType, S_IFCHR } from "../file-system.js";
import { orElse } from "../host-error.js";
import type { Libc } from "./libc.js";
import { SigAction, SigActionFlag, Signal } from "./linux/abi.js";
import { systemCall } from "./node-errors.js";
import { statusThroughNode } from "./node-file.js";
import { readText } from "./node-paths.js";
import { readProcess } from "./process-table.js";

/** By their numbers in proc(5). */
const Field = { terminal: 7, ignoredSignals: 33 };
const SHELL = /^(ba|da|a|k|mk|z)?sh$/;

/** Whether the process began with `SIGHUP` ignored. It must be asked before the signal's action is set. */
export function beganIgnoringHangUp(libc: Libc): boolean {
  // Most shells put the command that they run into `_`, which other programs only pass on.
  const command = process.env._ ?? "";
  if (/(^|\/)nohup$/.test(command) && !readText(`/proc/${process.ppid}/environ`).split("\0").includes(`_=${command}`))
    return true;
  const parent = readProcess(process.ppid);
  if (parent === null) return false;
  if (parent.field(Field.ignoredSignals) & (1 << (Signal.hangUp - 1))) {
    // A terminal's program ignores the signal for itself alone.
    return [0, parent.field(Field.terminal)].includes(readProcess(process.pid)?.field(Field.terminal) ?? 0);
  }
  // These shells set no `_`. Only what looks like `nohup java > log &` is worth loading koffi for.
  const isBackgroundJob =
    /^(da|a)?sh$/.test(parent.name) && fstatSync(1).isFile() && isNullDevice(statusThroughNode(0));
  return isBackgroundJob && wasResetByNode(libc, Signal.hangUp);
}

/**
 * The same for `SIGINT`, whose trace Node's own handler covers. A shell passes it on if it ignores it itself, and has a job
 * in the background ignore it together with `SIGQUIT`, whose action must not have been set yet either.
 */
export function beganIgnoringInterrupt(libc: Libc): boolean {
  const parent = readProcess(process.ppid);
  if (parent === null || !SHELL.test(parent.name)) return false;
  if (parent.field(Field.ignoredSignals) & (1 << (Signal.interrupt - 1))) return true;
  if (!isNullDevice(statusThroughNode(0))) return false;
  // Only a job that could be sent the signal while it is in the background is worth loading koffi for.
  const about = (name: string) => readText(`/proc/${process.ppid}/${name}`).trim();
  const isOnlyJob = fstatSync(1).isFIFO() || about(`task/${process.ppid}/children`) === `${process.pid}`;
  if (parent.field(Field.terminal) === 0 && about("wchan") === "do_wait" && isOnlyJob) return false;
  return wasResetByNode(libc, Signal.quit);
}

/** Node resets only an action that was not the default, and the C library marks each action that it sets. */
function wasResetByNode(libc: Libc, signal: number): boolean {
  if (SigActionFlag.restorer === null || !libc.isAvailable) return false;
  const action = new DataView(new ArrayBuffer(SigAction.size));
  libc.call("sigaction", signal, null, new Uint8Array(action.buffer));
  return (action.getInt32(SigAction.flags, true) & SigActionFlag.restorer) !== 0;
}

export function isNullDevice(status: FileStatus): boolean {
  return (
    hasType(status, S_IFCHR) && status.rdev === statSync("/dev/null", { bigint: true, throwIfNoEntry: false })?.rdev
  );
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
