import type { Handle } from "../../classes/objects/handle.js";
import type { Routine } from "../../control/routine.js";
import { type Descriptor, WOULD_BLOCK } from "../../host/descriptor.js";
import { OpenFile, type OpenOptions } from "../../host/file-system.js";
import { HostError } from "../../host/host-error.js";
import { isStreamSocket } from "../../host/network.js";
import type { NativeEnv } from "../env.js";
import { awaitChange, INTERRUPTED, retrying } from "./waiting.js";

/** How often an operation that the host cannot wait for is tried again. */
export const RETRY_MS = 10;

/** A descriptor's number, or a `java.io.FileDescriptor`. */
export type Fd = number | Handle;

export function numberOf(fd: Fd): number {
  if (typeof fd === "number") return fd;
  const number = fd.getInt("fd");
  // The Windows library keeps a file's in another field than a socket's.
  return number === -1 ? Number(fd.getLong("handle")) : number;
}

export function descriptorOf(env: NativeEnv, fd: Fd): Descriptor {
  return env.host.descriptors.get(numberOf(fd));
}

export function asFile(descriptor: Descriptor): OpenFile {
  if (descriptor instanceof OpenFile) return descriptor;
  throw new HostError("ESPIPE");
}

export function fileOf(env: NativeEnv, fd: Fd): OpenFile {
  return asFile(descriptorOf(env, fd));
}

/** Opens a file, first waiting for the other end if it is a named pipe. */
export function* open(env: NativeEnv, path: string, options: OpenOptions): Routine<Descriptor> {
  for (;;) {
    try {
      const descriptor = env.host.files.open(path, options);
      // The kernel announces a writer's bytes, but not its coming.
      while (!options.write && descriptor.awaitsWriter) yield* awaitChange(env, [descriptor], RETRY_MS);
      return descriptor;
    } catch (error) {
      if (!(error instanceof HostError && error.code === "EAGAIN")) throw error;
    }
    yield* awaitChange(env, [], RETRY_MS);
  }
}

/** Like `close`, which waits for as long as a socket's option `linger` says. */
export function* close(env: NativeEnv, fd: number): Routine {
  const socket = env.host.descriptors.get(fd);
  if (isStreamSocket(socket) && socket.lingers) {
    const deadline = env.host.monotonicMs() + 1000 * socket.option("linger");
    while (socket.lingers && env.host.monotonicMs() < deadline) yield* awaitChange(env, [], RETRY_MS);
  }
  env.host.descriptors.close(fd);
}

/** A native method's result, or if it must wait, the routine that gives it. Most transfers need none, which costs time. */
export type Soon<Result> = Result | Routine<Result>;

/** For a routine that needs the result. */
export function* awaited(count: Soon<number>): Routine<number> {
  return typeof count === "number" ? count : yield* count;
}

/** Like `read`. `into` must not move: it is no view of the Java heap. */
export function read(env: NativeEnv, fd: Fd, into: Uint8Array): Soon<number> {
  const descriptor = descriptorOf(env, fd);
  const count = descriptor.read(into);
  return count === WOULD_BLOCK && descriptor.isBlocking ? readLater(env, fd, into) : count;
}

function* readLater(env: NativeEnv, fd: Fd, into: Uint8Array): Routine<number> {
  for (;;) {
    if (!(yield* awaitChange(env, [descriptorOf(env, fd)]))) return INTERRUPTED;
    const count = descriptorOf(env, fd).read(into);
    if (count !== WOULD_BLOCK) return count;
  }
}

/** Like `write`, which for a blocking descriptor goes on until all is written. `bytes` must not move. */
export function write(env: NativeEnv, fd: Fd, bytes: Uint8Array): Soon<number> {
  const descriptor = descriptorOf(env, fd);
  const count = descriptor.write(bytes);
  return count === bytes.length || !descriptor.isBlocking ? count : writeRest(env, fd, bytes, Math.max(count, 0));
}

function* writeRest(env: NativeEnv, fd: Fd, bytes: Uint8Array, written: number): Routine<number> {
  try {
    do {
      const rest = bytes.subarray(written);
      const count = yield* retrying(
        env,
        () => descriptorOf(env, fd),
        (descriptor) => descriptor.write(rest),
      );
      if (count < 0) return written || count;
      written += count;
    } while (written < bytes.length);
  } catch (error) {
    // What was written counts. The next call meets the same error.
    if (written === 0 || !(error instanceof HostError)) throw error;
  }
  return written;
}
