/** A child process as the system is asked for it. */
export interface Launch {
  /** Relative to `directory`. */
  readonly path: string;
  readonly argv: readonly string[];
  readonly environment: ReadonlyMap<string, string>;
  readonly directory: string | null;
  /** The process's descriptor for each standard stream, or none for `/dev/null`. */
  readonly streams: readonly (number | undefined)[];
}

export interface Started {
  readonly pid: number;
  /** Its exit status, or 128 plus the signal that ended it. */
  readonly exit: Promise<number>;
}

export interface Launcher {
  start(launch: Launch): Promise<Started> | Started;
}
