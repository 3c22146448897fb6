/** What a command line's meaning depends on, besides its words and the files they name. */
export interface Surroundings {
  readonly env: Readonly<Record<string, string | undefined>>;
  /** In bytes, within a container's limit if that is heeded. */
  physicalMemory(heedsContainer: boolean): number;
  /** Prints a line on stderr. */
  note(line: string): void;
}
