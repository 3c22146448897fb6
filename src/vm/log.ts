// HotSpot's unified logging (JEP 158): each message has a set of tags, and goes to the outputs that select it.
import type { Host } from "../host/host.js";
import { LogFile, type LogFileOptions, localTime } from "./log-file.js";

export const TAG_SETS = ["gc", "gc+age", "gc+heap", "class+load", "class+unload"] as const;
export type TagSet = (typeof TAG_SETS)[number];

export interface LogMessage {
  readonly tagSet: TagSet;
  readonly level: "info" | "debug" | "trace";
  readonly text: string;
}

interface Moment {
  readonly host: Host;
  readonly uptimeMs: number;
  readonly message: LogMessage;
}

/** By name, in the order that they are printed: each one's short name, and its text. */
export const DECORATORS = {
  time: ["t", ({ host }) => isoTime(host.epochMs(), -new Date(host.epochMs()).getTimezoneOffset())],
  utctime: ["utc", ({ host }) => isoTime(host.epochMs(), 0)],
  uptime: ["u", ({ uptimeMs }) => `${(uptimeMs / 1000).toFixed(3)}s`],
  timemillis: ["tm", ({ host }) => `${Math.floor(host.epochMs())}ms`],
  uptimemillis: ["um", ({ uptimeMs }) => `${Math.floor(uptimeMs)}ms`],
  timenanos: ["tn", ({ host }) => `${Math.floor(host.monotonicMs() * 1e6)}ns`],
  uptimenanos: ["un", ({ uptimeMs }) => `${Math.floor(uptimeMs * 1e6)}ns`],
  hostname: ["hn", ({ host }) => host.system.hostName()],
  pid: ["p", ({ host }) => String(host.system.pid)],
  // All Java threads run on the process's first thread.
  tid: ["ti", ({ host }) => String(host.system.pid)],
  level: ["l", ({ message }) => message.level],
  tags: ["tg", ({ message }) => message.tagSet.replaceAll("+", ",")],
} satisfies Record<string, readonly [string, (moment: Moment) => string]>;
export type Decorator = keyof typeof DECORATORS;

export interface LogOutput {
  readonly target: 1 | 2 | LogFileOptions;
  readonly tagSets: Set<TagSet>;
  decorators: readonly Decorator[];
}

export function newLogOutput(target: LogOutput["target"]): LogOutput {
  return { target, tagSets: new Set(), decorators: ["uptime", "level", "tags"] };
}

function isoTime(epochMs: number, offsetMinutes: number): string {
  const zone = Math.floor(Math.abs(offsetMinutes) / 60) * 100 + (Math.abs(offsetMinutes) % 60);
  return `${localTime(epochMs, offsetMinutes)}${offsetMinutes < 0 ? "-" : "+"}${String(zone).padStart(4, "0")}`;
}

export class Log {
  private readonly outputs: readonly (LogOutput & { write(line: string): void; widths: number[] })[];

  /** The first output is stdout. Throws a `LogFileError` if a file cannot be opened. */
  constructor(
    private readonly host: Host,
    outputs: readonly LogOutput[],
    private readonly uptimeMs: () => number,
  ) {
    this.outputs = outputs.map(({ target, tagSets, decorators }) => {
      const file =
        typeof target === "number" ? { write: (line: string) => host.print(target, line) } : new LogFile(host, target);
      return { target, tagSets: new Set(tagSets), decorators, widths: [], write: (line) => file.write(line) };
    });
  }

  /** Whether any of them goes anywhere. */
  isOn(...wanted: TagSet[]): boolean {
    return this.outputs.some(({ tagSets }) => tagSets.size > 0 && wanted.some((tagSet) => tagSets.has(tagSet)));
  }

  /** What goes to stdout, which management beans may change. */
  get verbose(): Set<TagSet> {
    return this.outputs[0].tagSets;
  }

  write(message: LogMessage): void {
    for (const output of this.outputs) {
      if (!output.tagSets.has(message.tagSet)) continue;
      const moment = { host: this.host, uptimeMs: this.uptimeMs(), message };
      const { widths } = output;
      // Each decoration is padded to the widest that it has been.
      const decorations = output.decorators.map((name, column) => {
        const text = DECORATORS[name][1](moment);
        return `[${text.padEnd((widths[column] = Math.max(widths[column] ?? 0, text.length)))}]`;
      });
      output.write(`${decorations.join("")}${decorations.length > 0 ? " " : ""}${message.text}\n`);
    }
  }
}
