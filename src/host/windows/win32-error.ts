import { type ErrorCode, HostError } from "../host-error.js";

export const WinError = {
  fileNotFound: 2,
  pathNotFound: 3,
  accessDenied: 5,
  noMoreFiles: 18,
  notReady: 21,
  sharingViolation: 32,
  lockViolation: 33,
  endOfFile: 38,
  notSupported: 50,
  fileExists: 80,
  brokenPipe: 109,
  insufficientBuffer: 122,
  invalidName: 123,
  notLocked: 158,
  alreadyExists: 183,
  notDirectory: 267,
  aborted: 995,
  incomplete: 996,
  pending: 997,
  noToken: 1008,
  notReparsePoint: 4390,
} as const;

/** An error's number, the nearest POSIX code, and a sentence for where there is no Windows to ask. A code's first row counts. */
const ERRORS: readonly (readonly [number, ErrorCode, string?])[] = [
  [2, "ENOENT", "The system cannot find the file specified."],
  [3, "ENOTDIR", "The system cannot find the path specified."],
  [4, "EMFILE"],
  [5, "EACCES", "Access is denied."],
  [5, "EPERM"],
  [5, "EISDIR"],
  [6, "EBADF"],
  [8, "ENOMEM"],
  [17, "EXDEV"],
  [19, "EROFS"],
  [32, "EBUSY"],
  [33, "EAGAIN"],
  [50, "ENOTSUP"],
  [50, "ENOSYS"],
  [64, "ECONNRESET"],
  [80, "EEXIST"],
  [87, "EINVAL"],
  [109, "EPIPE"],
  [112, "ENOSPC"],
  [121, "ETIMEDOUT"],
  [123, "EINVAL", "The name is not valid."],
  [145, "ENOTEMPTY"],
  [183, "EEXIST"],
  [206, "ENAMETOOLONG"],
  [223, "EFBIG"],
  [232, "EPIPE"],
  [267, "ENOTDIR"],
  [995, "ECANCELED"],
  [1117, "EIO"],
  [1225, "ECONNREFUSED"],
  [1231, "ENETUNREACH"],
  [1232, "EHOSTUNREACH"],
  [1236, "ECONNABORTED"],
  [1455, "ENOMEM"],
  [1921, "ELOOP"],
];

export class Win32Error extends HostError {
  constructor(
    readonly number: number,
    sentence = standInMessage(number),
  ) {
    super(ERRORS.find((row) => row[0] === number)?.[1] ?? "EIO", sentence?.replace(/\.$/, "") ?? `Error ${number}`);
  }
}

export function standInMessage(number: number): string | null {
  const row = ERRORS.find((row) => row[0] === number);
  return row ? (row[2] ?? new HostError(row[1]).message) : null;
}

export function win32Number(error: HostError): number {
  if (error instanceof Win32Error) return error.number;
  return (ERRORS.find(([, code]) => code === error.code) ?? ERRORS.find(([, code]) => code === "EIO")!)[0];
}

/** The action's result, or `fallback` if it fails with one of these errors. */
export function unless<Result, Fallback>(numbers: readonly number[], action: () => Result, fallback: Fallback) {
  try {
    return action();
  } catch (error) {
    if (error instanceof HostError && numbers.includes(win32Number(error))) return fallback;
    throw error;
  }
}
