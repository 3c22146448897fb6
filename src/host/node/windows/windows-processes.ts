import { Descriptor, POLLIN, WOULD_BLOCK } from "../../descriptor.js";
import { orElse } from "../../host-error.js";
import type { Child, Command, Processes, ProcessStatus, SignalAction, SpawnRequest } from "../../processes.js";
import type { System } from "../../system.js";
import { CURRENT_PROCESS, epochMsOf, TICKS_PER_MS } from "../../windows/constants.js";
import { textFrom, viewOf, wideBytes } from "../../windows/win32.js";
import type { NodeSignals } from "../node-signals.js";
import { pipeToChild } from "./overlapped.js";
import { hasHandle, type SystemLibraries } from "./system-libraries.js";

const Access = { terminate: 0x1, query: 0x1000, synchronize: 0x10_0000 } as const;
const Create = { unicodeEnvironment: 0x400, noWindow: 0x800_0000 } as const;
/** `STARTUPINFOW`. */
const Startup = { flags: 60, handles: 80, size: 104, usesHandles: 0x100 } as const;
/** `PROCESSENTRY32W`, in 32-bit words. */
const Entry = { pid: 2, parent: 8, words: 142 } as const;
const SNAP_PROCESSES = 2;
const SAME_ACCESS = 2;
const RELAY_BYTES = 65536;

/** Node's names for Ctrl-Break and for the closing of the console, which HotSpot takes for these. */
const SIGNALS: Partial<Record<string, string>> = { SIGQUIT: "SIGBREAK", SIGTERM: "SIGHUP" };

/** It is readable once the process has ended. */
class ProcessHandle extends Descriptor {
  private readonly cancelWait: () => void;

  constructor(
    private readonly system: SystemLibraries,
    readonly handle: number,
    private readonly onExit: () => void,
  ) {
    super();
    this.cancelWait = system.whenSignalled(handle, () => {
      onExit();
      this.notifyWatchers();
    });
  }

  override readiness(interest: number): number {
    if (this.system.c.WaitForSingleObject(this.handle, 0) !== 0) return 0;
    this.onExit();
    return interest & POLLIN;
  }

  override close(): void {
    this.cancelWait();
    this.system.c.CloseHandle(this.handle);
  }
}

export class WindowsProcesses implements Processes {
  /** Each moves what it can between a child's pipe and a stream that exists only in this process. */
  private readonly relays = new Map<Descriptor, () => void>();
  /** A listing of every process costs too much to be made for each of its entries. It lasts until the next turn. */
  private parents: Map<number, number> | undefined;

  /** A VM inside another program has no `signals`. */
  constructor(
    private readonly system: SystemLibraries,
    private readonly facts: System,
    private readonly signals: NodeSignals | null,
  ) {}

  spawn(request: SpawnRequest): Promise<Child> {
    return new Promise((resolve) => resolve(this.start(request)));
  }

  private start({ program, environment, directory, streams, mergeErrors }: SpawnRequest): Child {
    const { system } = this;
    const ours: (Descriptor | null)[] = [null, null, null];
    const inheritable: number[] = [];
    const startup = new Uint8Array(Startup.size);
    const view = viewOf(startup);
    const created = new BigInt64Array(3);
    try {
      for (const [fd, stream] of streams.slice(0, mergeErrors ? 2 : 3).entries()) {
        if (stream && hasHandle(stream)) {
          inheritable.push(this.inheritable(stream.handle));
          continue;
        }
        const pipe = pipeToChild(system, fd === 0);
        ours[fd] = pipe.ours;
        inheritable.push(this.inheritable(pipe.theirs));
        system.c.CloseHandle(pipe.theirs);
      }
      view.setUint32(0, Startup.size, true);
      view.setUint32(Startup.flags, Startup.usesHandles, true);
      for (const fd of [0, 1, 2])
        view.setBigInt64(Startup.handles + 8 * fd, BigInt(inheritable.at(fd) ?? inheritable[1]), true);
      // A child that writes to this process's console must be attached to it.
      const sharesConsole = streams.slice(1).some((stream) => stream?.fd === 1 || stream?.fd === 2);
      const flags = Create.unicodeEnvironment | (sharesConsole ? 0 : Create.noWindow);
      const variables = Array.from(environment ?? this.facts.environment(), ([name, value]) => `${name}=${value}\0`);
      const [commandLine, block] = [`${program}\0`, `${variables.join("")}\0\0`].map(wideBytes);
      const folder = directory === null ? this.facts.cwd() : this.facts.locate!(directory);
      system.call("CreateProcessW", null, commandLine, null, null, 1, flags, block, folder, startup, created);
    } catch (error) {
      for (const pipe of ours) pipe?.close();
      throw error;
    } finally {
      for (const handle of inheritable) system.c.CloseHandle(handle);
    }
    const [handle, thread, ids] = created;
    system.c.CloseHandle(thread);
    this.parents = undefined;
    streams.forEach((stream, fd) => stream && ours[fd] && this.relay(ours[fd], stream, fd === 0));
    return {
      pid: Number(BigInt.asUintN(32, ids)),
      pipes: ours.map((pipe, fd) => (streams[fd] ? null : pipe)),
      // Whoever waits for a child expects its output to have come.
      handle: new ProcessHandle(system, Number(handle), () => this.relays.forEach((move) => move())),
    };
  }

  /** 0 for a standard stream that this process lacks. */
  private inheritable(handle: number): number {
    const copy = new BigInt64Array(1);
    this.system.c.DuplicateHandle(CURRENT_PROCESS, handle, CURRENT_PROCESS, copy, 0, 1, SAME_ACCESS);
    return Number(copy[0]);
  }

  private relay(pipe: Descriptor, stream: Descriptor, isInput: boolean): void {
    const [source, sink] = isInput ? [stream, pipe] : [pipe, stream];
    const buffer = new Uint8Array(RELAY_BYTES);
    let held = buffer.subarray(0, 0);
    /** False at the end. */
    const moveAll = () => {
      for (;;) {
        const count = held.length > 0 ? sink.write(held) : source.read(buffer);
        if (count === WOULD_BLOCK || count === 0) return count !== 0;
        held = held.length > 0 ? held.subarray(count) : buffer.slice(0, count);
      }
    };
    const move = () => {
      if (!this.relays.has(pipe) || orElse(moveAll, false)) return;
      for (const cancel of cancellations) cancel();
      this.relays.delete(pipe);
      pipe.close();
    };
    const cancellations = [source.watch(move), sink.watch(move)];
    this.relays.set(pipe, move);
    move();
  }

  waitFor(pid: number): Promise<number> | null {
    const { system } = this;
    const handle = system.c.OpenProcess(Access.synchronize | Access.query, 0, pid);
    if (handle === 0) return null;
    return new Promise((resolve) =>
      system.whenSignalled(handle, () => {
        const status = new Int32Array(1);
        system.c.GetExitCodeProcess(handle, status);
        system.c.CloseHandle(handle);
        resolve(status[0]);
      }),
    );
  }

  private withProcess<Result>(pid: number, access: number, use: (handle: number) => Result): Result {
    const handle = this.system.call("OpenProcess", access, 0, pid);
    try {
      return use(handle);
    } finally {
      this.system.c.CloseHandle(handle);
    }
  }

  list(): number[] {
    const { c } = this.system;
    const snapshot = this.system.call("CreateToolhelp32Snapshot", SNAP_PROCESSES, 0);
    const entry = new Uint32Array(Entry.words);
    entry[0] = entry.byteLength;
    const parents = new Map<number, number>();
    for (let more = c.Process32FirstW(snapshot, entry); more; more = c.Process32NextW(snapshot, entry))
      parents.set(entry[Entry.pid], entry[Entry.parent]);
    c.CloseHandle(snapshot);
    this.parents = parents;
    queueMicrotask(() => (this.parents = undefined));
    return [...parents.keys()].filter((pid) => pid > 0);
  }

  status(pid: number): ProcessStatus | null {
    const times = [0, 1, 2, 3].map(() => new BigInt64Array(1));
    const isAlive = (handle: number) =>
      this.system.c.WaitForSingleObject(handle, 0) !== 0 && this.system.call("GetProcessTimes", handle, ...times) !== 0;
    if (!orElse(() => this.withProcess(pid, Access.query | Access.synchronize, isAlive), false)) return null;
    const [[created], , [kernel], [user]] = times;
    const parentOf = () => {
      if (!this.parents?.has(pid)) this.list();
      return this.parents!.get(pid) ?? -1;
    };
    return {
      get parent() {
        return parentOf();
      },
      startTime: Number(epochMsOf(created)),
      cpuTimeMs: Number((kernel + user) / TICKS_PER_MS),
    };
  }

  /** Windows tells nobody a process's arguments. */
  command(pid: number): Command | null {
    const pathOf = (handle: number) =>
      textFrom((buffer, capacity) =>
        orElse(
          () => this.system.call("QueryFullProcessImageNameW", handle, 0, buffer, Int32Array.of(capacity)),
          capacity,
        ),
      );
    const executable = orElse(() => this.withProcess(pid, Access.query, pathOf), "");
    return executable ? { executable, argv: [], uid: -1 } : null;
  }

  kill(pid: number): void {
    this.withProcess(pid, Access.terminate, (handle) => this.system.call("TerminateProcess", handle, 1));
  }

  runShell(command: string): void {
    process.getBuiltinModule("node:child_process").spawnSync(command, { shell: true, stdio: "inherit" });
  }

  onSignal(signal: string, action: SignalAction): void {
    this.signals?.set(SIGNALS[signal] ?? signal, action);
  }

  wasIgnored(): boolean {
    return false;
  }

  close(): void {
    for (const pipe of this.relays.keys()) pipe.close();
    this.relays.clear();
  }
}
