import { hasType, S_IFDIR } from "../host/file-system.js";
import { orElse } from "../host/host-error.js";
import type { NativeEnv } from "../natives/env.js";
import { withPid } from "../serviceability/commands/heap-commands.js";
import { dumpHeapAloud } from "../serviceability/heap-dump/heap-dump.js";

/** Ends the VM from wherever it is, with no handler, `finally` block or shutdown hook run. */
export class ImmediateExit extends Error {
  constructor(readonly status: number) {
    super(`exit with status ${status}`);
  }
}

const OUT_OF_MEMORY_STATUS = 3;

/** The dump and the commands are for the first error alone. */
class FirstShortage {
  private hasCome = false;

  constructor(private readonly env: NativeEnv) {}

  report(message: string): void {
    if (this.hasCome) return;
    this.hasCome = true;
    const { host, options } = this.env;
    const { HeapDumpOnOutOfMemoryError, OnOutOfMemoryError, DisplayVMOutputToStderr } = options.flags;
    const print = (text: string) => host.print(DisplayVMOutputToStderr ? 2 : 1, text);
    if (HeapDumpOnOutOfMemoryError) {
      print(`java.lang.OutOfMemoryError: ${message}\n`);
      dumpHeapAloud(this.env, this.dumpPath(), print);
    }
    if (!OnOutOfMemoryError) return;
    print(`#\n# java.lang.OutOfMemoryError: ${message}\n# -XX:OnOutOfMemoryError="${OnOutOfMemoryError}"\n`);
    for (const line of OnOutOfMemoryError.split(/[;\n]/).filter((each) => each.trim())) {
      const command = withPid(this.env, line.trim());
      print(`#   Executing /bin/sh -c "${command}"...\n`);
      orElse(() => host.processes.runShell(command), undefined);
    }
  }

  private dumpPath(): string {
    const { host, options } = this.env;
    const given = withPid(this.env, options.flags.HeapDumpPath);
    const name = `java_pid${host.system.pid}.hprof`;
    const isFolder =
      given !== "" &&
      hasType(
        orElse(() => host.files.status(given, true), null),
        S_IFDIR,
      );
    return isFolder ? `${given.replace(/\/$/, "")}/${name}` : given || name;
  }
}

/** What the flags ask for when the VM is about to throw an `OutOfMemoryError`. One that Java code throws is not reported. */
export function reportOutOfMemory(env: NativeEnv, message: string): void {
  const { host } = env;
  const { flags } = env.options;
  env.state(FirstShortage).report(message);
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
