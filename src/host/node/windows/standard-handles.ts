import { read } from "node:fs";
import { type Descriptor, WOULD_BLOCK } from "../../descriptor.js";
import { type HostError, orElse } from "../../host-error.js";
import { CURRENT_PROCESS, FileType } from "../../windows/constants.js";
import { viewOf } from "../../windows/win32.js";
import { toHostError } from "../node-errors.js";
import type { SystemLibraries } from "./system-libraries.js";
import { WindowsFile } from "./windows-file.js";

const STD_INPUT_HANDLE = -10;
const LONGEST_READ = 65536;
/** An `INPUT_RECORD` that tells of a key. */
const KeyRecord = { type: 0, isDown: 4, character: 14, size: 20 } as const;
const KEY_EVENT = 1;
const MAX_RECORDS = 2000;

/**
 * An inherited pipe or console cannot say when it has input. So a read that would wait is made on one of Node's threads,
 * for no more than the program has asked for.
 */
class StandardInput extends WindowsFile {
  private unread: Uint8Array | HostError | null = null;
  private isReading = false;

  /** Node would wait for its thread before it lets the process end. */
  private readonly exitAtOnce = (status: number) => this.system.c.TerminateProcess(CURRENT_PROCESS, status);

  override get worksWithoutEventLoop(): boolean {
    return !this.isReading;
  }

  override read(into: Uint8Array): number {
    const { unread } = this;
    if (unread !== null) {
      this.unread = null;
      if (!(unread instanceof Uint8Array)) throw unread;
      into.set(unread.subarray(0, into.length));
      if (unread.length > into.length) this.unread = unread.subarray(into.length);
      return Math.min(unread.length, into.length);
    }
    if (this.isReading) return WOULD_BLOCK;
    if (this.type === FileType.disk || super.available() > 0) return super.read(into);
    const buffer = new Uint8Array(Math.min(into.length, LONGEST_READ));
    this.isReading = true;
    process.on("exit", this.exitAtOnce);
    read(this.fd, buffer, 0, buffer.length, null, (error, count) => {
      process.off("exit", this.exitAtOnce);
      this.isReading = false;
      this.unread = error && error.code !== "EOF" ? toHostError(error) : buffer.subarray(0, error ? 0 : count);
      this.notifyWatchers();
    });
    return WOULD_BLOCK;
  }

  /** Any call on the handle would queue behind a read that waits. */
  override available(): number {
    if (this.unread instanceof Uint8Array) return this.unread.length;
    if (this.isReading) return 0;
    return this.isTerminal ? orElse(() => this.typedLines(), 0) : super.available();
  }

  /** The keys that have been typed, up to the last Enter. */
  private typedLines(): number {
    const records = new Uint8Array(MAX_RECORDS * KeyRecord.size);
    const view = viewOf(records);
    this.system.call("PeekConsoleInputW", this, records, MAX_RECORDS, this.count);
    let typed = "";
    for (let at = 0; at < this.count[0] * KeyRecord.size; at += KeyRecord.size) {
      if (view.getUint16(at + KeyRecord.type, true) === KEY_EVENT && view.getInt32(at + KeyRecord.isDown, true))
        typed += String.fromCharCode(view.getUint16(at + KeyRecord.character, true));
    }
    return typed.lastIndexOf("\r") + 1;
  }

  override close(): void {
    if (!this.isReading) super.close();
  }
}

export const standardHandle = (system: SystemLibraries, fd: number): number =>
  system.c.GetStdHandle(STD_INPUT_HANDLE - fd);

export function standardHandles(system: SystemLibraries): Descriptor[] {
  return [StandardInput, WindowsFile, WindowsFile].map(
    (Type, fd) => new Type(system, standardHandle(system, fd), false, fd),
  );
}
