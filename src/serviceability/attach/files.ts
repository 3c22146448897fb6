// The files by which tools find a VM. Their names are HotSpot's, and do not follow `java.io.tmpdir`.

import { orElse } from "../../host/host-error.js";
import type { Host } from "../../host/host.js";

export const SHARED_FOLDER = "/tmp";

export const socketPath = (pid: number): string => `${SHARED_FOLDER}/.java_pid${pid}`;

/** A tool makes one of these before it sends `SIGQUIT`, to ask for the socket instead of a thread dump. */
export const triggerPaths = (pid: number): string[] => [`.attach_pid${pid}`, `${SHARED_FOLDER}/.attach_pid${pid}`];

/** Each user has such a folder, with a file for each VM. */
export const PERF_DATA_PREFIX = "hsperfdata_";

/** Only the user can read it. It never follows a link or replaces a file. */
export function writeNewFile({ files }: Host, path: string, bytes: Uint8Array): void {
  const file = files.open(path, { write: true, create: true, exclusive: true, mode: 0o600 });
  try {
    for (let done = 0; done < bytes.length;) done += file.write(bytes.subarray(done));
  } finally {
    file.close();
  }
}

export function removeIfThere({ files }: Host, path: string): void {
  orElse(() => files.unlink(path), undefined);
}
