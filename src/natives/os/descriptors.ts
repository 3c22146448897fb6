import type { Handle } from "../../classes/objects/handle.js";
import type { Routine } from "../../control/routine.js";
import type { Descriptor } from "../../host/descriptor.js";
import { OpenFile, type OpenOptions } from "../../host/file-system.js";
import { HostError } from "../../host/host-error.js";
import { isStreamSocket } from "../../host/network.js";
import type { NativeEnv } from "../env.js";
import { awaitChange, retrying } from "./waiting.js";

/** How often an operation that the host cannot wait for is tried again. */
export const RETRY_MS = 10;

/** A descriptor's number, or a `java.io.FileDescriptor`. */
export type Fd = number | Handle;

export function numberOf(fd: Fd): number {
  return typeof fd === "number" ? fd : fd.getInt("fd");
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

/** Like `read`. `into` must not move: it is no view of the Java heap. */
export function read(env: NativeEnv, fd: Fd, into: Uint8Array): Routine<number> {
  return retrying(
    env,
    () => descriptorOf(env, fd),
    (descriptor) => descriptor.read(into),
  );
}

/** Like `write`, which for a blocking descriptor goes on until all is written. `bytes` must not move. */
export function* write(env: NativeEnv, fd: Fd, bytes: Uint8Array): Routine<number> {
  for (let written = 0; ;) {
    const rest = bytes.subarray(written);
    let count;
    try {
      count = yield* retrying(
        env,
        () => descriptorOf(env, fd),
        (descriptor) => descriptor.write(rest),
      );
    } catch (error) {
      // What was written counts. The next call meets the same error.
      if (written > 0 && error instanceof HostError) return written;
      throw error;
    }
    if (count < 0) return written || count;
    written += count;
    if (written === bytes.length || !descriptorOf(env, fd).isBlocking) return written;
  }
}
