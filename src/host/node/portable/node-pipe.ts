import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Descriptor } from "../../descriptor.js";
import type { Pipe } from "../../events.js";
import type { FileStatus } from "../../file-system.js";
import { HostError } from "../../host-error.js";
import { type ByteStream, byteStream } from "./byte-stream.js";
import { systemCall } from "../node-errors.js";
import { statusThroughNode } from "../node-file.js";

export interface PipeKind {
  readonly readable: boolean;
  readonly writable: boolean;
  readonly named?: boolean;
}

/** One end of a pipe of the kernel's, through Node's stream. */
export class NodePipe extends Descriptor {
  private opened: ByteStream | undefined;
  /** A `BufferedStream` closes the descriptor as soon as it ends. */
  private readonly statusAtOpen: FileStatus;

  constructor(
    override readonly fd: number,
    private readonly kind: PipeKind,
  ) {
    super();
    this.statusAtOpen = statusThroughNode(fd);
  }

  /** Made at first use: this end may be meant for a child process, and Node makes it non-blocking. */
  private get stream(): ByteStream {
    if (this.opened !== undefined) return this.opened;
    const { readable, writable, named } = this.kind;
    const socket = new (process.getBuiltinModule("node:net").Socket)({ fd: this.fd, readable, writable });
    return (this.opened = byteStream(socket, () => this.notifyWatchers(), named));
  }

  override read(into: Uint8Array): number {
    return this.kind.readable ? this.stream.read(into) : super.read(into);
  }

  override write(bytes: Uint8Array): number {
    return this.kind.writable ? this.stream.write(bytes) : super.write(bytes);
  }

  override get worksWithoutEventLoop(): boolean {
    return !this.kind.named;
  }

  override available(): number {
    return this.kind.readable ? this.stream.available() : 0;
  }

  override readiness(interest: number): number {
    return this.stream.readiness(interest);
  }

  override status(): FileStatus {
    return this.statusAtOpen;
  }

  override close(): void {
    if (this.opened === undefined) systemCall(() => closeSync(this.fd));
    else this.opened.close();
  }
}

/** A real pipe. Node would give a child a socket, which it cannot reopen as `/dev/stdin` or share between two streams. */
export function makePipe(): Pipe {
  const fds = systemCall(openUnlinkedFifo);
  return {
    source: new NodePipe(fds[0], { readable: true, writable: false }),
    sink: new NodePipe(fds[1], { readable: false, writable: true }),
  };
}

function openUnlinkedFifo(): number[] {
  const directory = mkdtempSync(`${process.getBuiltinModule("node:os").tmpdir()}/dalgona-`);
  const path = `${directory}/pipe`;
  try {
    if (process.getBuiltinModule("node:child_process").spawnSync("mkfifo", [path]).status !== 0) {
      throw new HostError("ENOSYS", "a pipe needs the npm package koffi or the program mkfifo");
    }
    const { O_RDONLY, O_WRONLY, O_NONBLOCK } = constants;
    return [openSync(path, O_RDONLY | O_NONBLOCK), openSync(path, O_WRONLY)];
  } finally {
    rmSync(directory, { recursive: true });
  }
}
