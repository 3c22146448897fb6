import { readFileSync } from "node:fs";
import { isAbsolute, sep } from "node:path";
import { HostError, orElse } from "../host-error.js";
import { decodeSystemText } from "../system-text.js";
import {
  type Account,
  type AccountKind,
  type Platform,
  type ProcessSettings,
  type System,
  type User,
  variablesOf,
} from "../system.js";
import { findAccount } from "./accounts.js";
import type { Libc } from "./libc.js";
import { Tm } from "./linux/abi.js";
import { containerMemory, containerProcessors } from "./container.js";
import { installedEncoding } from "./installed-locales.js";
import { systemCall } from "./node-errors.js";
import { readText } from "./node-paths.js";
import { RUNTIME } from "./runtime.js";

const os = () => process.getBuiltinModule("node:os");

/** Some programs ask at every task, and HotSpot too keeps the answer for this long. */
const PROCESSOR_COUNT_MS = 20;

const isDamaged = (text: string) => text.includes("\ufffd");

const OS_NAMES: Partial<Record<string, string>> = { linux: "Linux", darwin: "Mac OS X", win32: "Windows" };
const ARCHITECTURES: Partial<Record<string, string>> = { x64: "amd64", arm64: "aarch64", ia32: "i386" };

export class NodeSystem implements System {
  readonly pid = process.pid;
  /** Whether a container's limits count as the machine's size. */
  heedsContainer = true;
  private processorQuota: number | undefined;
  private processors = { count: 0, expiresMs: 0 };

  constructor(
    private readonly libc: Libc,
    readonly given: ProcessSettings = {},
  ) {}

  cwd(): string {
    return this.given.cwd ?? systemCall(() => process.cwd());
  }

  /** It is not normalised, as `..` may follow a link. */
  locate(path: string): string {
    const { cwd } = this.given;
    return cwd === undefined || path === "" || isAbsolute(path) ? path : cwd + sep + path;
  }

  environment(): ReadonlyMap<string, string> {
    if (this.given.env) return variablesOf(this.given.env);
    // A damaged name has no value, and is not enumerable.
    const entries = Object.getOwnPropertyNames(process.env).map((name) => [name, process.env[name]]);
    const variables = new Map(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
    if (!isDamaged(entries.join())) return variables;
    // Node has replaced the bytes that are not UTF-8. Linux keeps those that the process began with.
    const block = orElse(() => systemCall(() => readFileSync("/proc/self/environ", "latin1")), "");
    for (const [, ...parts] of block.matchAll(/([^=\0]+)=([^\0]*)/g)) {
      const [name, value] = parts.map((part) => Buffer.from(part, "latin1"));
      if (!isDamaged(name.toString()) && variables.get(name.toString()) !== value.toString()) continue;
      variables.set(decodeSystemText(name), decodeSystemText(value));
    }
    return variables;
  }

  user(): User {
    if (RUNTIME === "bun" && process.getuid) {
      // Its `userInfo` only repeats the environment.
      const uid = process.getuid();
      const { name = null, home = null } = findAccount(this.libc, "user", uid) ?? {};
      return { uid, gid: process.getgid!(), name, home };
    }
    try {
      const { uid, gid, username, homedir } = systemCall(() => os().userInfo());
      return { uid, gid, name: username, home: homedir };
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      return { uid: process.getuid?.() ?? -1, gid: process.getgid?.() ?? -1, name: null, home: null };
    }
  }

  /** Node's own list always has the effective group too. */
  groups(): readonly number[] {
    const listed = /^Groups:(.*)/m.exec(readText("/proc/self/status"))?.[1];
    return listed === undefined ? (process.getgroups?.() ?? []) : (listed.match(/\d+/g) ?? []).map(Number);
  }

  account(kind: AccountKind, key: number | string): Account | undefined {
    const found = findAccount(this.libc, kind, key);
    if (found !== undefined) return { id: found.id, name: found.name };
    if (kind === "group") return undefined;
    // Without koffi, only Node can ask a directory service, and only about this user.
    const { uid, name } = this.user();
    return name !== null && (key === uid || key === name) ? { id: uid, name } : undefined;
  }

  platform(): Platform {
    return {
      name: OS_NAMES[process.platform] ?? os().type(),
      version: os().release(),
      arch: ARCHITECTURES[process.arch] ?? process.arch,
    };
  }

  localeEncoding(name: string): string | null | undefined {
    return installedEncoding(name);
  }

  hostName(): string {
    return os().hostname();
  }

  /** V8 knows zones by name only, and C also a rule or a file in `TZ`. */
  utcOffset(epochMs: number): number {
    if (!this.libc.isAvailable) return -60 * new Date(epochMs).getTimezoneOffset();
    const fields = new DataView(new ArrayBuffer(Tm.size));
    this.libc.call("localtime_r", BigInt64Array.of(BigInt(Math.floor(epochMs / 1000))), new Uint8Array(fields.buffer));
    return Number(fields.getBigInt64(Tm.utcOffset, true));
  }

  processorCount(): number {
    this.processorQuota ??= this.heedsContainer ? containerProcessors() : Infinity;
    const now = process.uptime() * 1000;
    if (now >= this.processors.expiresMs)
      this.processors = { count: os().availableParallelism(), expiresMs: now + PROCESSOR_COUNT_MS };
    return Math.min(this.processors.count, this.processorQuota);
  }

  physicalMemory(): number {
    return Math.min(os().totalmem(), this.heedsContainer ? containerMemory() : Infinity);
  }

  freeMemory(): number {
    return process.availableMemory();
  }

  loadAverage(): readonly number[] {
    return os().loadavg();
  }

  cpuTimeMs(): number {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  }

  descriptorLimit(): number {
    return Number(/^Max open files +(\d+)/m.exec(readText("/proc/self/limits"))?.[1] ?? Infinity);
  }

  /** Node's only terminal setting is raw mode, which would turn off line editing too. */
  setEcho(on: boolean): boolean {
    const stty = (setting: string) => {
      const { spawnSync } = process.getBuiltinModule("node:child_process");
      const { status, stdout } = spawnSync("stty", [setting], { stdio: [0, "pipe", "ignore"], encoding: "utf8" });
      if (status !== 0) throw new HostError("ENOTTY");
      return stdout;
    };
    const wasOn = /\secho\s/.test(stty("-a"));
    stty(on ? "echo" : "-echo");
    return wasOn;
  }

  fillRandom(bytes: Uint8Array): void {
    process.getBuiltinModule("node:crypto").randomFillSync(bytes);
  }
}
