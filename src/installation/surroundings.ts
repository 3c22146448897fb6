/** What a command line's meaning depends on, besides its words and the files they name. */
export interface Surroundings {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly physicalMemory: number;
  /** Prints a line on stderr. */
  note(line: string): void;
}
