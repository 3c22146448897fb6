import type { Descriptor } from "../host/descriptor.js";
import { hasType, S_IFREG, joinTime } from "../host/file-system.js";
import { HostError, orElse } from "../host/host-error.js";
import type { Host } from "../host/host.js";

export interface LogFileOptions {
  /** `%p` stands for the process id, `%t` for the time of the start, and `%hn` for the host's name. */
  readonly name: string;
  /** How many full files are kept beside it, as `name.0` and so on. With 0, it is never rotated. */
  readonly count: number;
  /** It is full at this many bytes, or never for 0. */
  readonly size: number;
}

export class LogFileError extends Error {}

/** ISO 8601 with milliseconds, and no zone. */
export function localTime(epochMs: number, offsetMinutes: number): string {
  return new Date(epochMs + offsetMinutes * 60_000).toISOString().slice(0, -"Z".length);
}

/** A log's file, rotated as HotSpot does it. An earlier run's log is set aside, not overwritten. */
export class LogFile {
  private readonly path: string;
  private readonly archives: readonly string[];
  private nextArchive = 0;
  private file: Descriptor;
  private written = 0;

  constructor(
    private readonly host: Host,
    private readonly options: LogFileOptions,
  ) {
    const { files } = host;
    const path = (this.path = expandName(host, options.name));
    try {
      const existing = files.status(path, true);
      const count = existing === null || hasType(existing, S_IFREG) ? options.count : 0;
      const digits = String(count - 1).length;
      this.archives = Array.from({ length: count }, (_, index) => `${path}.${String(index).padStart(digits, "0")}`);
      if (existing !== null && count > 0) {
        // The first name that is free, or else the oldest.
        const times = this.archives
          .map((archive) => files.status(archive, true))
          .map((status) => (status ? Number(joinTime(status.mtime)) : -1));
        this.nextArchive = times.indexOf(Math.min(...times));
        this.archive();
      }
      this.file = this.open();
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      throw new LogFileError(`Error opening log file '${path}': ${error.message}`);
    }
  }

  /** A full disk costs the log its lines, and the program nothing. */
  write(line: string): void {
    const bytes = new TextEncoder().encode(line);
    orElse(() => {
      this.file.write(bytes);
      this.written += bytes.length;
      if (this.archives.length > 0 && this.options.size > 0 && this.written >= this.options.size) this.rotate();
    }, undefined);
  }

  private rotate(): void {
    const full = this.file;
    this.archive();
    this.file = this.open();
    this.written = 0;
    full.close();
  }

  private archive(): void {
    this.host.files.rename(this.path, this.archives[this.nextArchive++ % this.archives.length]);
  }

  private open(): Descriptor {
    return this.host.files.open(this.path, { write: true, create: true, append: true, truncate: true, mode: 0o666 });
  }
}

function expandName(host: Host, name: string): string {
  const now = host.epochMs();
  const time = localTime(now, -new Date(now).getTimezoneOffset()).split(".")[0];
  return name
    .replace("%p", String(host.system.pid))
    .replace("%t", time.replace("T", "_").replaceAll(":", "-"))
    .replace("%hn", () => host.system.hostName());
}
