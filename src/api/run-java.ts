import type { JavaClass } from "../classes/java-class.js";
import { orElse } from "../host/host-error.js";
import type { MemoryStreams } from "../host/memory-streams.js";
import { mountOfBytes } from "../host/sandbox/mount.js";
import { SandboxHost } from "../host/sandbox/sandbox-host.js";
import { temporaryFolderOf } from "../host/windows/win32.js";
import { SignalDispatcher } from "../natives/jdk/internal/misc/signal.js";
import { launch, SOURCE_LAUNCHER } from "../vm/launcher.js";
import type { ProgramLaunch } from "../vm/options.js";
import type { Vm } from "../vm/vm.js";
import { runGuest } from "./guest.js";
import type { RunOptions } from "./options.js";
import type { Platform } from "./platform.js";
import { type Exit, Run, SIGNALS, statusAfter } from "./run.js";
import type { Signal } from "./running-java.js";
import { toBytes } from "./streams/bytes.js";
import { filesOf, prepareSurroundings, SANDBOX_SOURCE, type Surroundings } from "./surroundings.js";

/** A `Run`, or what stands for it in a worker, which is stopped by being ended. */
interface Supervisor extends Pick<Run, "programStarts"> {
  readonly streams: MemoryStreams;
  readonly stopped?: AbortSignal;
}

/** Runs a program on this JavaScript thread. Its time limit needs the VM to be sound, so untrusted code belongs in a worker. */
export function runHere(platform: Platform, options: RunOptions): Run {
  return new Run(options, (run) => {
    run.vmStarts();
    return executeProgram(platform, options, run);
  });
}

export async function executeProgram(platform: Platform, options: RunOptions, supervisor: Supervisor): Promise<Exit> {
  let vm: Vm;
  let hasStarted = false;
  const start = () => {
    hasStarted = true;
    supervisor.programStarts((signal) => deliver(vm, signal));
  };
  // The source launcher has a loader of its own for the program's classes.
  const classLoaded = ({ loader }: JavaClass) =>
    !hasStarted && loader.description.includes("MemoryClassLoader") && start();
  const surroundings = await prepareSurroundings(platform, options, supervisor.streams);
  const source = options.source ? writeSource(surroundings, options.source) : undefined;
  const program = describeProgram(surroundings, options, source);
  const exitCode = await runGuest(platform, surroundings, { classLoaded }, supervisor.stopped, (booted) => {
    vm = booted;
    if (!source) start();
    return launch(vm, program);
  }).finally(() => source?.remove());
  return { exitCode, files: filesOf(surroundings.host) };
}

function deliver(vm: Vm, signal: Signal): void {
  if (!vm.state(SignalDispatcher).receive(SIGNALS[signal])) vm.scheduler.stop(statusAfter(signal));
}

function describeProgram(
  { vmOptions: { properties }, classPath }: Surroundings,
  { jar, mainClass, module, args = [] }: RunOptions,
  source?: SourceFile,
): ProgramLaunch {
  const mode = jar ? "jar" : module ? "module" : "class";
  const program: ProgramLaunch = source
    ? { mode: "source", what: SOURCE_LAUNCHER, args: [source.path, ...args] }
    : { mode, what: jar ? classPath[0] : (module ?? mainClass!), args: [...args] };
  properties.set("sun.java.command", [program.what, ...program.args].join(" "));
  return program;
}

interface SourceFile {
  readonly path: string;
  remove(): void;
}

/** The launcher takes a file. A guest may have removed it by the end. */
function writeSource({ host }: Surroundings, text: string): SourceFile {
  const { files } = host;
  const temporary = host.win32 ? temporaryFolderOf(host.win32) : "/tmp/";
  const folder = host instanceof SandboxHost ? SANDBOX_SOURCE : `${temporary}dalgona-source-${crypto.randomUUID()}`;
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
