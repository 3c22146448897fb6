export interface User {
  readonly uid: number;
  readonly gid: number;
  /** Null, like `home`, for a user id that has no account. */
  readonly name: string | null;
  readonly home: string | null;
}

export type AccountKind = "user" | "group";

export interface Account {
  readonly id: number;
  readonly name: string;
}

/** Spelled as the properties `os.name`, `os.version` and `os.arch` are. */
export interface Platform {
  readonly name: string;
  readonly version: string;
  readonly arch: string;
}

/** What a VM inside another program has in place of its process's own. */
export interface ProcessSettings {
  /** An absolute path. */
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export function variablesOf(env: NonNullable<ProcessSettings["env"]>): Map<string, string> {
  return new Map(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** Facts about the machine and about this process. */
export interface System {
  readonly pid: number;
  /** `LANG` and `TZ`, for a system that keeps them apart from its environment. */
  readonly regionalSettings?: ReadonlyMap<string, string>;
  cwd(): string;
  /** A path of the program's as the process must name it, where the two may differ in their working directory. */
  locate?(path: string): string;
  environment(): ReadonlyMap<string, string>;
  user(): User;
  /** The ids of the process's supplementary groups. */
  groups(): readonly number[];
  /** A user or a group of the machine, by its id or its name. */
  account(kind: AccountKind, key: number | string): Account | undefined;
  platform(): Platform;
  /** The encoding of a locale such as `de_DE`. Null if it is not installed, and undefined if any name will do. */
  localeEncoding?(name: string): string | null | undefined;
  hostName(): string;
  /** How many seconds local time is ahead of UTC at a moment. */
  utcOffset(epochMs: number): number;
  processorCount(): number;
  /** In bytes, within the limit of the container if there is one. */
  physicalMemory(): number;
  freeMemory(): number;
  /** The run queue's average length over 1, 5 and 15 minutes. */
  loadAverage(): readonly number[];
  /** User and system time of this process, in fractional milliseconds. */
  cpuTimeMs(): number;
  /** How many files the process may have open. */
  descriptorLimit(): number;
  /** Turns the echo of the terminal on standard input on or off. Returns whether it was on. */
  setEcho(on: boolean): boolean;
  /** Fills `bytes` with entropy fit for cryptography. */
  fillRandom(bytes: Uint8Array): void;
}
