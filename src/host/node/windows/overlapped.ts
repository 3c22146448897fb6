// Transfers that Windows carries on by itself: those of a child's pipes, and reading a folder's changes.
import { Descriptor, WOULD_BLOCK } from "../../descriptor.js";
import { type FileStatus, S_IFIFO } from "../../file-system.js";
import { HostError } from "../../host-error.js";
import { Disposition, FileFlag, Right } from "../../windows/constants.js";
import { WinError } from "../../windows/win32-error.js";
import type { SystemLibraries } from "./system-libraries.js";
import { statusOfStream } from "./windows-file.js";

const CAPACITY = 65536;
/** The event in an `OVERLAPPED`, which has four words. */
const EVENT = 3;
const Pipe = { inbound: 1, outbound: 2, firstInstance: 0x8_0000, rejectRemoteClients: 8 } as const;
const READ_ATTRIBUTES = 0x80;

/** One transfer at a time is under way, to or from a buffer of its own, since Java's arrays move. */
abstract class Overlapped extends Descriptor {
  protected readonly buffer = new Uint8Array(CAPACITY);
  protected readonly overlapped = new BigInt64Array(new ArrayBuffer(32));
  protected readonly count = new Int32Array(new ArrayBuffer(4));
  protected isPending = false;
  private readonly event: number;
  private cancelWait: (() => void) | undefined;

  constructor(
    protected readonly system: SystemLibraries,
    readonly handle: number,
  ) {
    super();
    this.event = system.call("CreateEventW", null, 1, 0, null);
    this.overlapped[EVENT] = BigInt(this.event);
  }

  override get worksWithoutEventLoop(): boolean {
    return true;
  }

  /** Starts a transfer unless one is under way, and gives its count once it is done. */
  protected transfer(start: () => number): number {
    const { system } = this;
    const { c } = system;
    if (!this.isPending && !start() && c.GetLastError() !== WinError.pending) throw system.error();
    const error = c.GetOverlappedResult(this.handle, this.overlapped, this.count, 0) ? 0 : c.GetLastError();
    this.isPending = error === WinError.incomplete;
    if (!this.isPending && error !== 0) throw system.error(error);
    if (!this.isPending) return this.count[0];
    this.cancelWait ??= system.whenSignalled(this.event, () => {
      this.cancelWait = undefined;
      this.notifyWatchers();
    });
    return WOULD_BLOCK;
  }

  override close(): void {
    const { c } = this.system;
    this.cancelWait?.();
    // Windows must be done with the buffer before it is freed.
    if (this.isPending && c.CancelIoEx(this.handle, this.overlapped))
      c.GetOverlappedResult(this.handle, this.overlapped, this.count, 1);
    c.CloseHandle(this.event);
  }
}

export class DirectoryChanges extends Overlapped {
  constructor(
    system: SystemLibraries,
    handle: number,
    private readonly withSubtree: boolean,
    private readonly filter: number,
  ) {
    super(system, handle);
  }

  override read(into: Uint8Array): number {
    const { handle, buffer, withSubtree, filter, overlapped } = this;
    const { c } = this.system;
    const count = this.transfer(() =>
      c.ReadDirectoryChangesW(handle, buffer, into.length, Number(withSubtree), filter, null, overlapped, null),
    );
    if (count > 0) into.set(buffer.subarray(0, count));
    return count;
  }
}

/** This process's end of a pipe. A write that gave `WOULD_BLOCK` is under way, and must be repeated with the same bytes. */
export class PipeEnd extends Overlapped {
  private unread = this.buffer.subarray(0, 0);

  override read(into: Uint8Array): number {
    const { handle, buffer, overlapped } = this;
    // The other end may write no bytes, which is not the end.
    while (this.unread.length === 0) {
      try {
        const wanted = Math.min(into.length, CAPACITY);
        const count = this.transfer(() => this.system.c.ReadFile(handle, buffer, wanted, null, overlapped));
        if (count === WOULD_BLOCK) return count;
        this.unread = buffer.subarray(0, count);
      } catch (error) {
        if (error instanceof HostError && error.code === "EPIPE") return 0;
        throw error;
      }
    }
    const part = this.unread.subarray(0, into.length);
    into.set(part);
    this.unread = this.unread.subarray(part.length);
    return part.length;
  }

  override write(bytes: Uint8Array): number {
    return this.transfer(() => {
      const part = bytes.subarray(0, CAPACITY);
      this.buffer.set(part);
      return this.system.c.WriteFile(this.handle, this.buffer, part.length, null, this.overlapped);
    });
  }

  override available(): number {
    const isKnown = this.system.c.PeekNamedPipe(this.handle, null, 0, null, this.count, null);
    return this.unread.length + (isKnown ? this.count[0] : 0);
  }

  override status(): FileStatus {
    return statusOfStream(S_IFIFO);
  }

  override close(): void {
    super.close();
    this.system.c.CloseHandle(this.handle);
  }
}

/** Only a named pipe can be overlapped. The child's end is an ordinary handle, as any program expects. */
export function pipeToChild(system: SystemLibraries, isInput: boolean): { ours: PipeEnd; theirs: number } {
  const name = `\\\\.\\pipe\\dalgona-${crypto.randomUUID()}`;
  const mode = (isInput ? Pipe.outbound : Pipe.inbound) | Pipe.firstInstance | FileFlag.overlapped;
  const handle = system.call("CreateNamedPipeW", name, mode, Pipe.rejectRemoteClients, 1, CAPACITY, CAPACITY, 0, null);
  const access = isInput ? Right.genericRead | Right.writeAttributes : Right.genericWrite | READ_ATTRIBUTES;
  try {
    const theirs = system.call("CreateFileW", name, access, 0, null, Disposition.openExisting, 0, 0);
    return { ours: new PipeEnd(system, handle), theirs };
  } catch (error) {
    system.c.CloseHandle(handle);
    throw error;
  }
}
