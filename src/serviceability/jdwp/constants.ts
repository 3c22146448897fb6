// The numbers of the Java Debug Wire Protocol.

export const JdwpError = {
  invalidThread: 10,
  invalidThreadGroup: 11,
  threadNotSuspended: 13,
  invalidObject: 20,
  invalidClass: 21,
  classNotPrepared: 22,
  invalidMethod: 23,
  invalidLocation: 24,
  invalidField: 25,
  invalidFrame: 30,
  noMoreFrames: 31,
  opaqueFrame: 32,
  typeMismatch: 34,
  invalidSlot: 35,
  invalidModule: 42,
  invalidClassFormat: 60,
  failsVerification: 62,
  unsupportedVersion: 68,
  notImplemented: 99,
  absentInformation: 101,
  invalidEventType: 102,
  illegalArgument: 103,
  outOfMemory: 110,
  internal: 113,
  alreadyInvoking: 502,
  invalidIndex: 503,
  invalidLength: 504,
  invalidString: 506,
  invalidClassLoader: 507,
  invalidArray: 508,
  nativeMethod: 511,
  invalidCount: 512,
} as const;

/** A command is answered with an error. */
export class CommandFailure {
  constructor(readonly code: number) {}
}

export function fail(error: keyof typeof JdwpError): never {
  throw new CommandFailure(JdwpError[error]);
}

export const EventKind = {
  step: 1,
  breakpoint: 2,
  exception: 4,
  threadStart: 6,
  threadDeath: 7,
  classPrepare: 8,
  classUnload: 9,
  fieldAccess: 20,
  fieldModification: 21,
  methodEntry: 40,
  methodExit: 41,
  methodExitWithValue: 42,
  monitorContended: 43,
  monitorEntered: 44,
  monitorWaiting: 45,
  monitorWaited: 46,
  vmStart: 90,
  vmDeath: 99,
} as const;

export const SuspendPolicy = { none: 0, thread: 1, all: 2 } as const;

/** Every kind of id has this size. */
export const ID_BYTES = 8;

/** A length, an id, flags, and either a command or an error. */
export const PACKET_HEADER_BYTES = 11;
export const REPLY_FLAG = 0x80;
