import { accessSync, constants, existsSync, readdirSync, readlinkSync, statSync } from "node:fs";
import type { Descriptor } from "../descriptor.js";
import { HostError, orElse } from "../host-error.js";
import { ForwardedOutput, GivenInput, StreamedInput } from "../memory-streams.js";
import type { Child, Command, Processes, ProcessStatus, SignalAction, SpawnRequest } from "../processes.js";
import { InputRelay, namelessFile, OutputRelay } from "./inherited-streams.js";
import { KernelEvents } from "./linux/kernel-events.js";
import { KernelLauncher } from "./linux/kernel-launcher.js";
import type { Kernel } from "./linux/kernel.js";
import { systemCall, toHostError } from "./node-errors.js";
import { NodeFile } from "./node-file.js";
import { nodePath, readText } from "./node-paths.js";
import type { NodeSignals } from "./node-signals.js";
import type { NodeSystem } from "./node-system.js";
import { nodeLauncher } from "./portable/node-launcher.js";
import { makePipe } from "./portable/node-pipe.js";
import { readProcess } from "./process-table.js";

/** The unit of the times in `/proc`, which Linux fixes at a hundredth of a second. */
const MS_PER_TICK = 10;

function succeeds(action: () => unknown): boolean {
  return orElse(() => systemCall(action) !== false, false);
}

/** Java searches the parent's `PATH`, from the child's directory. */
function findProgram({ program, directory }: SpawnRequest, searchPath = ":/bin:/usr/bin"): string {
  if (program.includes("/")) return program;
  let failure = new HostError("ENOENT");
  for (const folder of searchPath.split(":")) {
    const candidate = `${folder || "."}/${program}`;
    const path = nodePath(candidate.startsWith("/") ? candidate : `${directory ?? "."}/${candidate}`);
    if (program === "" || !existsSync(path)) continue;
    if (succeeds(() => statSync(path).isFile() && accessSync(path, constants.X_OK))) return candidate;
    failure = new HostError("EACCES");
  }
  throw failure;
}

export class NodeProcesses implements Processes {
  private readonly exits = new Map<number, Promise<number>>();
  private readonly relays = new Set<OutputRelay>();
  private readonly feeders = new Set<InputRelay>();
  private readonly launcher: KernelLauncher;
  /** Read once: the kernel's figure moves when the clock is set, and start times must not. */
  private bootTime = 0;

  /** A VM inside another program has no `signals`. */
  constructor(
    private readonly kernel: Kernel,
    private readonly system: NodeSystem,
    private readonly signals: NodeSignals | null,
  ) {
    this.launcher = new KernelLauncher(kernel);
  }

  async spawn(given: SpawnRequest): Promise<Child> {
    const { kernel, system } = this;
    const directory = given.directory === null ? (system.given.cwd ?? null) : system.locate(given.directory);
    const request = { ...given, directory };
    const newPipe = () => (kernel.libc.isSupported ? new KernelEvents(kernel).pipe() : makePipe());
    let feeder: InputRelay | undefined;
    const takeInputBack = () => feeder?.takeBack().then(() => this.feeders.delete(feeder!));
    const pipes: (Descriptor | null)[] = [null, null, null];
    const childEnds: Descriptor[] = [];
    try {
      const streams = request.streams.map((stream, fd) => {
        if (stream instanceof GivenInput)
          return stream.share((bytes) => new NodeFile(namelessFile(bytes), kernel, true)).fd;
        if (stream instanceof StreamedInput) {
          const pipe = newPipe();
          this.feeders.add((feeder = new InputRelay(stream, pipe)));
          return pipe.source.fd;
        }
        if (stream !== null && !(stream instanceof ForwardedOutput)) return stream.fd;
        const { source, sink } = newPipe();
        const [ours, theirs] = fd === 0 ? [sink, source] : [source, sink];
        if (stream === null) pipes[fd] = ours;
        else this.relay(ours, stream);
        childEnds.push(theirs);
        return theirs.fd;
      });
      if (request.mergeErrors) streams[2] = streams[1];
      this.signals?.prepareForChild();
      const inherited = this.system.environment();
      const launcher = kernel.libc.has("posix_spawn_file_actions_addchdir_np") ? this.launcher : nodeLauncher;
      const { pid, exit } = await launcher.start({
        path: findProgram(request, inherited.get("PATH")),
        argv: [request.program, ...request.args],
        environment: request.environment ?? inherited,
        directory: request.directory,
        streams,
      });
      // Whoever waits for a child expects its output to have come.
      this.exits.set(
        pid,
        exit.finally(() => {
          for (const relay of this.relays) relay.catchUp();
          return takeInputBack();
        }),
      );
      return { pid, pipes };
    } catch (error) {
      for (const pipe of pipes) pipe?.close();
      await takeInputBack();
      throw toHostError(error);
    } finally {
      for (const end of childEnds) end.close();
    }
  }

  private relay(pipe: Descriptor, target: ForwardedOutput): void {
    const relay: OutputRelay = new OutputRelay(pipe.fd!, target, () => this.relays.delete(relay));
    this.relays.add(relay);
  }

  waitFor(pid: number, reap: boolean): Promise<number> | null {
    const exit = this.exits.get(pid) ?? null;
    if (reap) void exit?.then(() => this.exits.delete(pid));
    return exit;
  }

  list(): number[] {
    return systemCall(() => readdirSync("/proc"))
      .map(Number)
      .filter((pid) => pid > 0);
  }

  status(pid: number): ProcessStatus | null {
    const field = readProcess(pid)?.field;
    if (field === undefined) {
      const exists = pid > 0 && succeeds(() => process.kill(pid, 0));
      return exists ? { parent: -1, startTime: 0, cpuTimeMs: -1 } : null;
    }
    this.bootTime ||= Number(/^btime (\d+)/m.exec(readText("/proc/stat"))?.[1] ?? 0) * 1000;
    return {
      parent: field(4),
      startTime: this.bootTime + field(22) * MS_PER_TICK,
      cpuTimeMs: (field(14) + field(15)) * MS_PER_TICK,
    };
  }

  command(pid: number): Command | null {
    const uid = orElse(() => systemCall(() => statSync(`/proc/${pid}`).uid), null);
    if (uid === null) return null;
    const executable = orElse(() => systemCall(() => readlinkSync(`/proc/${pid}/exe`)), null);
    return { executable, argv: readText(`/proc/${pid}/cmdline`).split("\0").slice(0, -1), uid };
  }

  kill(pid: number, signal: string): void {
    systemCall(() => process.kill(pid, signal));
  }

  runShell(command: string): void {
    process
      .getBuiltinModule("node:child_process")
      .spawnSync(command, { shell: true, stdio: "inherit", ...this.system.given });
  }

  onSignal(signal: string, action: SignalAction): void {
    this.signals?.set(signal, action);
  }

  wasIgnored(signal: string): boolean {
    return this.signals?.wasIgnored(signal) ?? false;
  }

  close(): void {
    for (const relay of this.relays) relay.detach();
    for (const feeder of this.feeders) feeder.stop();
    this.launcher.close();
  }
}
