/**
 * What earlier runs of a program have left for this one: named sections of bytes. A section is whole or absent, but it may
 * come from any earlier run, and two sections from different ones. So whoever reads one checks its facts against this run's
 * classes. Only one build of the VM, on one class library, ever sees a section.
 */
export interface ProgramCache {
  /** Identifies the content of the class library's image. */
  readonly library: string;
  /** A cryptographic hash, as `DIGEST_LENGTH` characters below U+0100. */
  digest(bytes: Uint8Array): string;
  /** The bytes are the caller's own, and start on an 8-byte boundary. A name is made of letters, digits and hyphens. */
  read(section: string): Uint8Array | undefined;
  /** When the VM ends, `content` gives the section's new bytes, or nothing to leave it as it is. */
  writeAtExit(section: string, content: () => Uint8Array | undefined): void;
  /** The VM has ended. It never fails: without room or permission, nothing is kept. */
  close(): void;
}

export const DIGEST_LENGTH = 16;
