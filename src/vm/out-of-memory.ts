import type { NativeEnv } from "../natives/env.js";

/** Ends the VM from wherever it is, with no handler, `finally` block or shutdown hook run. */
export class ImmediateExit extends Error {
  constructor(readonly status: number) {
    super(`exit with status ${status}`);
  }
}

const OUT_OF_MEMORY_STATUS = 3;

/** What the flags ask for when the VM is about to throw an `OutOfMemoryError`. One that Java code throws is not reported. */
export function reportOutOfMemory({ host, options: { flags } }: NativeEnv, message: string): void {
  const announce = (verb: string) =>
    host.print(flags.DisplayVMOutputToStderr ? 2 : 1, `${verb} due to java.lang.OutOfMemoryError: ${message}\n`);
  if (flags.CrashOnOutOfMemoryError) {
    announce("Aborting");
    throw new Error(`OutOfMemory encountered: ${message}`);
  }
  if (flags.ExitOnOutOfMemoryError) {
    announce("Terminating");
    throw new ImmediateExit(OUT_OF_MEMORY_STATUS);
  }
}
