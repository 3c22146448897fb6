import type { JavaClass } from "../classes/java-class.js";
import { orElse } from "../host/host-error.js";
import { mountOfBytes } from "../host/sandbox/mount.js";
import { SandboxHost } from "../host/sandbox/sandbox-host.js";
import { launch, SOURCE_LAUNCHER } from "../vm/launcher.js";
import type { ProgramLaunch } from "../vm/options.js";
import { DalgonaError, timedOut } from "./errors.js";
import { Guest, setDeadline } from "./guest.js";
import { checkRunOptions, limitOf, type RunOptions, type RunResult } from "./options.js";
import { toBytes } from "./output.js";
import type { Platform } from "./platform.js";
import { filesOf, prepareSurroundings, type Surroundings } from "./surroundings.js";

/** The limits on a run's time: one for starting the VM and compiling a source, and then one for the program. */
export class RunTimer {
  private cancelDeadline = () => {};

  constructor(
    private readonly options: RunOptions,
    private readonly stop: (reason: DalgonaError) => void,
  ) {
    this.limit("compileTimeoutMs", options.source ? "Compiling" : "Starting Java");
  }

  programStarts(): void {
    this.limit("timeoutMs", "Java");
  }

  cancel(): void {
    this.cancelDeadline();
  }

  private limit(name: "timeoutMs" | "compileTimeoutMs", what: string): void {
    const ms = limitOf(this.options, name);
    this.cancel();
    this.cancelDeadline = setDeadline(ms, () => this.stop(timedOut(ms, what)));
  }
}

/**
 * Runs a program on this JavaScript thread. Its time limit needs the VM to be sound, so untrusted code belongs in a worker,
 * whose owner keeps a `RunTimer` of its own. `onStart` tells it, at most once, that the program starts.
 */
export async function runProgram(platform: Platform, options: RunOptions, onStart?: () => void): Promise<RunResult> {
  checkRunOptions(options);
  const guest = new Guest(platform, options);
  const timer = new RunTimer(options, (reason) => guest.stop(reason));
  let hasStarted = false;
  const start = () => {
    hasStarted = true;
    timer.programStarts();
    onStart?.();
  };
  // The source launcher has a loader of its own for the program's classes.
  const classLoaded = ({ loader }: JavaClass) =>
    !hasStarted && loader.description.includes("MemoryClassLoader") && start();
  let source: SourceFile | undefined;
  try {
    const surroundings = await prepareSurroundings(platform, options, guest.streams);
    if (options.source) source = writeSource(surroundings, options.source);
    const program = describeProgram(surroundings, options, source);
    const exitCode = await guest.run(surroundings, { classLoaded }, (vm) => {
      if (!source) start();
      return launch(vm, program);
    });
    source?.remove();
    return { exitCode, ...guest.streams.kept, files: filesOf(surroundings.host) };
  } catch (error) {
    source?.remove();
    throw error instanceof DalgonaError ? Object.assign(error, guest.streams.kept) : error;
  } finally {
    timer.cancel();
  }
}

function describeProgram(
  { vmOptions, classPath }: Surroundings,
  options: RunOptions,
  source?: SourceFile,
): ProgramLaunch {
  const { jar, mainClass, args = [] } = options;
  const program: ProgramLaunch = source
    ? { mode: "source", what: SOURCE_LAUNCHER, args: [source.path, ...args] }
    : { mode: jar ? "jar" : "class", what: jar ? classPath[0] : mainClass!, args: [...args] };
  vmOptions.properties.set("sun.java.command", [program.what, ...program.args].join(" "));
  if (source) vmOptions.properties.set("jdk.module.addmods.0", "ALL-DEFAULT");
  return program;
}

interface SourceFile {
  readonly path: string;
  remove(): void;
}

/** The launcher takes a file. A guest may have removed it by the end. */
function writeSource({ host }: Surroundings, text: string): SourceFile {
  const { files } = host;
  const folder = host instanceof SandboxHost ? "/source" : `/tmp/dalgona-source-${crypto.randomUUID()}`;
  const path = `${folder}/Main.java`;
  if (host instanceof SandboxHost) host.mount(path, mountOfBytes(toBytes(text)));
  else {
    files.makeDirectory(folder, 0o700);
    const file = files.open(path, { write: true, create: true, exclusive: true });
    file.write(toBytes(text));
    file.close();
  }
  const remove = () => {
    files.unlink(path);
    files.removeDirectory(folder);
  };
  return { path, remove: () => orElse(remove, undefined) };
}
