// What the sandbox has none of.
import type { ForeignCode } from "../foreign-code.js";
import { HostError } from "../host-error.js";
import type { Network } from "../network.js";
import type { Processes } from "../processes.js";

const lacking = (what: string) => new HostError("EPERM", `The sandbox has no ${what}`);

const refusing = (what: string) => (): never => {
  throw lacking(what);
};

export const noNetwork: Network = {
  sharesPorts: false,
  streamSocket: refusing("network"),
  datagramSocket: refusing("network"),
  icmpSocket: () => null,
  hasIpV6: () => false,
  lookUp: () => Promise.reject(lacking("network")),
  nameOf: () => Promise.reject(lacking("network")),
  interfaces: () => [],
};

export const GUEST_PID = 1;

/** The guest is the only process, and no signal ever comes. */
export const noProcesses: Processes = {
  spawn: refusing("processes"),
  runShell: refusing("processes"),
  waitFor: () => null,
  list: () => [GUEST_PID],
  status: (pid) => (pid === GUEST_PID ? { parent: -1, startTime: 0, cpuTimeMs: -1 } : null),
  command: () => null,
  kill: refusing("processes"),
  onSignal() {},
  wasIgnored: () => false,
};

const noLibrary = refusing("native libraries");

export const noForeignCode: ForeignCode = {
  prepare: () => lacking("native libraries").message,
  provide: noLibrary,
  open: noLibrary,
  close: noLibrary,
  symbol: noLibrary,
  standardSymbol: () => 0,
  conductOf: noLibrary,
  functionAt: noLibrary,
  errno: 0,
  callback: noLibrary,
  freeCallback: noLibrary,
  integerRegisters: 0,
  argumentPlaces: [],
  argumentsInPlaces: noLibrary,
  argumentsIn: noLibrary,
  startThread: noLibrary,
  allocate: noLibrary,
  free: noLibrary,
  reallocate: noLibrary,
  addressOf: () => 0,
  view: () => null,
  read: noLibrary,
  write: noLibrary,
  stringLength: noLibrary,
  sleep: noLibrary,
  exit: noLibrary,
};
