import { constants, readdirSync } from "node:fs";
import { errnoNamed, HostError } from "../../host-error.js";
import { encodeSystemText } from "../../system-text.js";
import type { Launch, Launcher, Started } from "../launcher.js";
import type { FunctionName } from "../libc.js";
import { systemCall } from "../node-errors.js";
import { CLD_EXITED, SigInfo, Signal, SIGSET_SIZE, SPAWN_STRUCT_SIZE, SpawnFlag, SYS_PIDFD_OPEN, Wait } from "./abi.js";
import { KernelDescriptor } from "./kernel-descriptor.js";
import type { Kernel } from "./kernel.js";

const STREAM_COUNT = 3;
/** How often a child is asked after, if the kernel gives no descriptor for it or the VM has ended. */
const RETRY_MS = { running: 10, closed: 1000 };
/** Node ignores these, and a child would go on doing so. */
const IGNORED_BY_NODE = (1n << BigInt(Signal.pipe - 1)) | (1n << BigInt(Signal.fileSize - 1));

/** Starts children with `posix_spawn`, which takes any bytes and copies none of the VM's memory. */
export class KernelLauncher implements Launcher {
  /** Each child that is running, with the way to stop watching it. */
  private readonly running = new Map<number, () => void>();

  constructor(private readonly kernel: Kernel) {}

  start(launch: Launch): Started {
    const { c } = this.kernel.libc;
    const [actions, attributes] = [new Uint8Array(SPAWN_STRUCT_SIZE), new Uint8Array(SPAWN_STRUCT_SIZE)];
    c.posix_spawn_file_actions_init(actions);
    c.posix_spawnattr_init(attributes);
    try {
      this.prepare(actions, launch);
      const signals = new BigUint64Array(SIGSET_SIZE / 8);
      this.require("posix_spawnattr_setsigmask", attributes, signals);
      this.require("posix_spawnattr_setsigdefault", attributes, signals.fill(IGNORED_BY_NODE, 0, 1));
      this.require("posix_spawnattr_setflags", attributes, SpawnFlag.defaultSignals | SpawnFlag.signalMask);
      const pid = new Int32Array(1);
      const environment = this.stringArray(Array.from(launch.environment, ([name, value]) => `${name}=${value}`));
      const spawn = (path: string, argv: readonly string[]) =>
        this.kernel.libc.call("posix_spawn", pid, path, actions, attributes, this.stringArray(argv), environment);
      let errno = spawn(launch.path, launch.argv);
      // A script without `#!` is the shell's.
      if (errno === errnoNamed("ENOEXEC")) errno = spawn("/bin/sh", ["/bin/sh", launch.path, ...launch.argv.slice(1)]);
      if (errno !== 0) throw HostError.ofErrno(errno);
      return { pid: pid[0], exit: this.exitOf(pid[0]) };
    } finally {
      c.posix_spawn_file_actions_destroy(actions);
      c.posix_spawnattr_destroy(attributes);
    }
  }

  private prepare(actions: Uint8Array, { streams, directory }: Launch): void {
    streams.forEach((fd, target) => {
      if (fd === undefined)
        return this.require("posix_spawn_file_actions_addopen", actions, target, "/dev/null", constants.O_RDWR, 0);
      // What the VM has opened is non-blocking, which no child expects. The program has no further use for it.
      if (fd >= STREAM_COUNT) this.kernel.setBlocking(fd, true);
      this.require("posix_spawn_file_actions_adddup2", actions, fd, target);
    });
    if (directory !== null) this.require("posix_spawn_file_actions_addchdir_np", actions, directory);
    if (this.kernel.libc.has("posix_spawn_file_actions_addclosefrom_np"))
      return this.require("posix_spawn_file_actions_addclosefrom_np", actions, STREAM_COUNT);
    for (const fd of systemCall(() => readdirSync("/proc/self/fd")).map(Number)) {
      if (fd >= STREAM_COUNT) this.require("posix_spawn_file_actions_addclose", actions, fd);
    }
  }

  /** These functions return their `errno`. */
  private require(name: FunctionName, ...args: (number | string | ArrayBufferView)[]): void {
    const errno = this.kernel.libc.call(name, ...args);
    if (errno !== 0) throw HostError.ofErrno(errno);
  }

  /** A `char *[]` that ends with null, and after it in the same buffer the strings. */
  private stringArray(texts: readonly string[]): Uint8Array {
    const strings = texts.map((text) => encodeSystemText(`${text}\0`));
    let offset = (strings.length + 1) * BigUint64Array.BYTES_PER_ELEMENT;
    const block = new Uint8Array(new ArrayBuffer(strings.reduce((size, { length }) => size + length, offset)));
    const pointers = new BigUint64Array(block.buffer, 0, strings.length);
    const base = this.kernel.libc.koffi.address(block);
    strings.forEach((string, index) => {
      pointers[index] = base + BigInt(offset);
      block.set(string, offset);
      offset += string.length;
    });
    return block;
  }

  private exitOf(pid: number): Promise<number> {
    const { poller } = this.kernel;
    return new Promise((resolve) => {
      const unwatch = this.watch(pid, () => {
        const status = this.reap(pid);
        if (status === null) return;
        stop();
        resolve(status);
      });
      const stop = () => {
        this.running.delete(pid);
        unwatch();
        poller.letGo();
      };
      poller.hold();
      this.running.set(pid, stop);
    });
  }

  private watch(pid: number, check: () => void): () => void {
    const fd = this.kernel.libc.c.syscall(SYS_PIDFD_OPEN, pid, 0);
    if (fd < 0) {
      const timer = setInterval(check, RETRY_MS.running);
      return () => clearInterval(timer);
    }
    const descriptor = new KernelDescriptor(this.kernel, fd);
    const unwatch = descriptor.watch(check);
    return () => {
      unwatch();
      descriptor.close();
    };
  }

  /** Null while the child runs. One that other code has reaped counts as a success, as on HotSpot. */
  private reap(pid: number): number | null {
    const info = new DataView(new ArrayBuffer(SigInfo.size));
    if (this.kernel.libc.c.waitid(Wait.forPid, pid, new Uint8Array(info.buffer), Wait.exited | Wait.noHang) < 0)
      return 0;
    if (info.getInt32(SigInfo.pid, true) === 0) return null;
    const status = info.getInt32(SigInfo.status, true);
    return info.getInt32(SigInfo.code, true) === CLD_EXITED ? status : 128 + status;
  }

  /** Children that outlive the VM must not stay as zombies in the program that embeds it. */
  close(): void {
    for (const [pid, stop] of this.running) {
      stop();
      const timer = setInterval(() => this.reap(pid) !== null && clearInterval(timer), RETRY_MS.closed).unref();
    }
  }
}
