import { accessSync, constants, existsSync, readdirSync, readlinkSync, statSync } from "node:fs";
import type { Descriptor } from "../descriptor.js";
import { HostError, orElse } from "../host-error.js";
import type { Child, Command, Processes, ProcessStatus, SignalAction, SpawnRequest } from "../processes.js";
import type { Libc } from "./libc.js";
import { systemCall, toHostError } from "./node-errors.js";
import { readText } from "./node-paths.js";
import { makePipe } from "./node-pipe.js";

/** The unit of the times in `/proc`, which Linux fixes at a hundredth of a second. */
const MS_PER_TICK = 10;

function succeeds(action: () => unknown): boolean {
  return orElse(() => systemCall(action) !== false, false);
}

/** Node would search the child's `PATH`; Java searches the parent's. */
function findProgram(program: string, directory: string | null): string {
  if (program.includes("/")) return program;
  let failure = new HostError("ENOENT");
  for (const folder of (process.env.PATH ?? ":/bin:/usr/bin").split(":")) {
    const candidate = `${folder || "."}/${program}`;
    const path = candidate.startsWith("/") ? candidate : `${directory ?? "."}/${candidate}`;
    if (program === "" || !existsSync(path)) continue;
    if (succeeds(() => statSync(path).isFile() && accessSync(path, constants.X_OK))) return candidate;
    failure = new HostError("EACCES");
  }
  throw failure;
}

/** The kernel's descriptor. A stream that has none, such as a closed standard stream, is `/dev/null` to a child. */
function forChild(stream: Descriptor): number | "ignore" {
  return "fd" in stream ? (stream.fd as number) : "ignore";
}

export class NodeProcesses implements Processes {
  private readonly exits = new Map<number, Promise<number>>();
  private readonly signalListeners = new Map<string, () => void>();
  /** Read once: the kernel's figure moves when the clock is set, and start times must not. */
  private bootTime: number | undefined;

  constructor(
    private readonly libc: Libc,
    private readonly takesSignals: boolean,
  ) {}

  async spawn(request: SpawnRequest): Promise<Child> {
    const pipes: (Descriptor | null)[] = [null, null, null];
    const childEnds: Descriptor[] = [];
    try {
      const stdio = request.streams.map((stream, fd) => {
        if (stream !== null) return forChild(stream);
        const { source, sink } = makePipe(this.libc);
        const [ours, theirs] = fd === 0 ? [sink, source] : [source, sink];
        pipes[fd] = ours;
        childEnds.push(theirs);
        return theirs.fd;
      });
      if (request.mergeErrors) stdio[2] = stdio[1];
      return { pid: await this.start(request, stdio), pipes };
    } catch (error) {
      for (const pipe of pipes) pipe?.close();
      throw toHostError(error);
    } finally {
      for (const end of childEnds) end.close();
    }
  }

  private start(
    { program, args, environment, directory }: SpawnRequest,
    stdio: (number | "ignore")[],
  ): Promise<number> {
    const child = process.getBuiltinModule("node:child_process").spawn(findProgram(program, directory), args, {
      argv0: program,
      cwd: directory ?? undefined,
      env: environment === null ? undefined : Object.fromEntries(environment),
      stdio,
    });
    const { pid } = child;
    if (pid === undefined) return new Promise((_, reject) => child.on("error", reject));
    const { signals } = process.getBuiltinModule("node:os").constants;
    this.exits.set(
      pid,
      new Promise((resolve) => child.on("exit", (status, signal) => resolve(status ?? 128 + signals[signal!]))),
    );
    return Promise.resolve(pid);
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
    const line = readText(`/proc/${pid}/stat`);
    if (line === "") {
      const exists = pid > 0 && succeeds(() => process.kill(pid, 0));
      return exists ? { parent: -1, startTime: 0, cpuTimeMs: -1 } : null;
    }
    // The command's name may hold anything, so fields are counted from its end. proc(5) numbers the next one 3.
    const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
    const field = (number: number) => Number(fields[number - 3]);
    this.bootTime ??= Number(/^btime (\d+)/m.exec(readText("/proc/stat"))?.[1] ?? 0) * 1000;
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

  onSignal(signal: string, action: SignalAction): void {
    if (!this.takesSignals) return;
    const old = this.signalListeners.get(signal);
    this.signalListeners.delete(signal);
    if (action !== "default") {
      const listener = () => action !== "ignore" && action();
      systemCall(() => process.on(signal, listener));
      this.signalListeners.set(signal, listener);
    }
    // Last, so that the signal is never left to its default in between.
    if (old !== undefined) process.off(signal, old);
  }
}
