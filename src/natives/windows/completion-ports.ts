// Windows' completion ports, made of the host's descriptors, for asynchronous channels and the watch service.
import type { Handle } from "../../classes/objects/handle.js";
import type { Routine } from "../../control/routine.js";
import { Descriptor, WOULD_BLOCK } from "../../host/descriptor.js";
import { HostError, orElse } from "../../host/host-error.js";
import { win32Number, WinError } from "../../host/windows/win32-error.js";
import type { NativeEnv } from "../env.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { bytesAt, offsetOf } from "../os/c-memory.js";
import { fileOf, RETRY_MS } from "../os/descriptors.js";
import { ioException, reporting, socketException } from "../os/host-errors.js";
import { endpointFor, streamSocketOf } from "../os/sockets.js";
import { awaitChange } from "../os/waiting.js";
import { END_OF_FILE } from "../sun/nio/ch/transfers.js";
import { DISPATCHER, windowsException } from "./native-dispatcher.js";
import { descriptorAt, newHandle, win32Of } from "./win32.js";

/** A `WSABUF`. */
const WsaBuffer = { length: 0, address: 8, size: 16 } as const;
const Shut = { input: 0, output: 1 } as const;

interface Completion {
  readonly key: bigint;
  readonly overlapped: bigint;
  readonly count: number;
  readonly error: number;
}

class Port extends Descriptor {
  readonly queue: Completion[] = [];

  post(completion: Completion): void {
    this.queue.push(completion);
    this.notifyWatchers();
  }
}

class Ports {
  /** By handle. */
  readonly ties = new Map<bigint, { port: Port; key: bigint }>();
  /** For each watched folder's handle, the handle of its changes. */
  readonly changes = new Map<bigint, bigint>();
}

function createPort(env: NativeEnv, handle: bigint, existing: bigint, key: bigint | number): bigint {
  if (existing === 0n) return newHandle(env, new Port());
  const { ties } = env.state(Ports);
  ties.set(handle, { port: descriptorAt(env, existing) as Port, key: BigInt(key) });
  const descriptor = descriptorAt(env, handle);
  const unwatch = descriptor.watch(() => {
    if (env.host.descriptors.find(Number(handle)) === descriptor) return;
    unwatch();
    if (!env.host.descriptors.find(Number(handle))) ties.delete(handle);
  });
  return existing;
}

const post = (env: NativeEnv, port: bigint, key: bigint | number) =>
  (descriptorAt(env, port) as Port).post({ key: BigInt(key), overlapped: 0n, count: 0, error: 0 });

function* take(env: NativeEnv, handle: bigint, into: Handle): Routine<Completion> {
  for (;;) {
    const port = descriptorAt(env, handle) as Port;
    const completion = port.queue.shift();
    if (completion === undefined) {
      yield* awaitChange(env, [port]);
      continue;
    }
    into.setInt("error", completion.error);
    into.setInt("bytesTransferred", completion.count);
    return completion;
  }
}

/**
 * Repeats an attempt until it gives a count or fails, or `watched` is closed, and then tells the handle's port. Gives what the
 * library expects of an operation that has begun. `retryMs` is for what no descriptor announces.
 */
function begin(
  env: NativeEnv,
  handle: bigint,
  overlapped: bigint,
  attempt: () => number,
  { watched = handle, retryMs = 0 } = {},
): number {
  const { host } = env;
  const descriptor = descriptorAt(env, watched);
  const { port, key } = env.state(Ports).ties.get(handle)!;
  let cancelTimer: (() => void) | undefined;
  const proceed = () => {
    cancelTimer?.();
    let [count, error] = [0, 0];
    try {
      if (host.descriptors.find(Number(watched)) === descriptor) count = attempt();
      else error = WinError.aborted;
    } catch (failure) {
      if (!(failure instanceof HostError)) throw failure;
      error = win32Number(failure);
    }
    if (count === WOULD_BLOCK) {
      if (retryMs) cancelTimer = host.setTimer(retryMs, proceed);
      return;
    }
    unwatch();
    port.post({ key, overlapped, count, error });
  };
  const unwatch = descriptor.watch(proceed);
  proceed();
  return WOULD_BLOCK;
}

/** Goes through a list of buffers until a transfer is short. */
function transferAll(env: NativeEnv, list: bigint, count: number, transfer: (bytes: Uint8Array) => number): number {
  const { view } = env.memory;
  let total = 0;
  for (let at = offsetOf(env, list); count-- > 0; at += WsaBuffer.size) {
    const bytes = bytesAt(
      env,
      view.getBigUint64(at + WsaBuffer.address, true),
      view.getUint32(at + WsaBuffer.length, true),
    );
    if (bytes.length === 0) continue;
    const done = total === 0 ? transfer(bytes) : orElse(() => transfer(bytes), 0);
    if (done === WOULD_BLOCK) return total || done;
    total += done;
    if (done < bytes.length) break;
  }
  return total;
}

const socketAt = (env: NativeEnv, handle: bigint) => streamSocketOf(env, Number(handle));
const close = (env: NativeEnv, handle: bigint) => env.host.descriptors.close(Number(handle));

function cancelWatching(env: NativeEnv, folder: bigint): void {
  const { changes } = env.state(Ports);
  const handle = changes.get(folder);
  if (changes.delete(folder)) close(env, handle!);
}

export const completionPortNatives = (): NativeClass[] => [
  reporting(
    ioException,
    nativesOf("sun/nio/ch/Iocp", {
      "static initIDs()V"() {},
      "static createIoCompletionPort(JJII)J": createPort,
      "static close0(J)V": close,
      *"static getQueuedCompletionStatus(JLsun/nio/ch/Iocp$CompletionStatus;)V"(env, port, into) {
        const { key, overlapped } = yield* take(env, port, into);
        into.setInt("completionKey", Number(key));
        into.setLong("overlapped", overlapped);
      },
      "static postQueuedCompletionStatus(JI)V": post,
      "static getErrorMessage(I)Ljava/lang/String;": (env, number) =>
        win32Of(env).messageOf(number)?.replace(/\.$/, "") ?? null,
    }),
  ),
  reporting(
    ioException,
    nativesOf("sun/nio/ch/WindowsAsynchronousFileChannelImpl", {
      "static readFile(JJIJJ)I"(env, file, address, length, position, overlapped) {
        const count = fileOf(env, Number(file)).readAt(bytesAt(env, address, length), Number(position));
        return count === 0 ? END_OF_FILE : begin(env, file, overlapped, () => count);
      },
      "static writeFile(JJIJJ)I": (env, file, address, length, position, overlapped) =>
        begin(env, file, overlapped, () =>
          fileOf(env, Number(file)).writeAt(bytesAt(env, address, length), Number(position)),
        ),
      "static lockFile(JJJZJ)I"(env, file, position, size, isShared, overlapped) {
        const lock = () => fileOf(env, Number(file)).tryLock(isShared ? "shared" : "exclusive", position, size);
        return begin(env, file, overlapped, () => (lock() ? 0 : WOULD_BLOCK), { retryMs: RETRY_MS });
      },
    }),
  ),
  reporting(
    socketException,
    nativesOf("sun/nio/ch/WindowsAsynchronousServerSocketChannelImpl", {
      "static initIDs()V"() {},
      /** The connection takes the place of a socket that the library has made for it. */
      "static accept0(JJJJ)I": (env, listener, target, overlapped) =>
        begin(env, listener, overlapped, () => {
          descriptorAt(env, target);
          const socket = socketAt(env, listener).accept();
          if (socket === null) return WOULD_BLOCK;
          env.host.descriptors.replace(Number(target), socket);
          return 0;
        }),
      /** It has the listener's options already. */
      "static updateAcceptContext(JJ)V"() {},
      "static closesocket0(J)V": close,
    }),
  ),
  reporting(
    socketException,
    nativesOf("sun/nio/ch/WindowsAsynchronousSocketChannelImpl", {
      "static initIDs()V"() {},
      "static connect0(JZLjava/net/InetAddress;IJ)I"(env, handle, _prefersV6, address, port, overlapped) {
        const socket = socketAt(env, handle);
        socket.startConnecting(endpointFor(env, socket, address, port));
        return begin(env, handle, overlapped, () => (socket.finishConnecting() ? 0 : WOULD_BLOCK));
      },
      /** An ordinary connection needs nothing more. */
      "static updateConnectContext(J)V"() {},
      "static read0(JIJJ)I": (env, handle, count, list, overlapped) =>
        begin(env, handle, overlapped, () => transferAll(env, list, count, (into) => socketAt(env, handle).read(into))),
      "static write0(JIJJ)I": (env, handle, count, list, overlapped) =>
        begin(env, handle, overlapped, () =>
          transferAll(env, list, count, (bytes) => socketAt(env, handle).write(bytes)),
        ),
      "static shutdown0(JI)V"(env, handle, how) {
        if (how !== Shut.output) socketAt(env, handle).shutDownInput();
        if (how !== Shut.input) socketAt(env, handle).shutDownOutput();
      },
      "static closesocket0(J)V": close,
    }),
  ),
  reporting(
    windowsException,
    nativesOf(DISPATCHER, {
      "static CreateIoCompletionPort(JJJ)J": createPort,
      *"static GetQueuedCompletionStatus0(JLsun/nio/fs/WindowsNativeDispatcher$CompletionStatus;)V"(env, port, into) {
        into.setLong("completionKey", (yield* take(env, port, into)).key);
      },
      "static PostQueuedCompletionStatus(JJ)V": post,
      "static ReadDirectoryChangesW(JJIZIJJ)V"(env, folder, address, length, withSubtree, filter, _count, overlapped) {
        const { changes } = env.state(Ports);
        if (!changes.has(folder))
          changes.set(folder, newHandle(env, win32Of(env).changesOf(descriptorAt(env, folder), withSubtree, filter)));
        const watched = changes.get(folder)!;
        begin(env, folder, overlapped, () => descriptorAt(env, watched).read(bytesAt(env, address, length)), {
          watched,
        });
      },
      "static CancelIo(J)V": cancelWatching,
      /** The library makes an event only to wait with these for a cancellation, which here is over at once. */
      "static CreateEvent(ZZ)J": (env) => newHandle(env, new Port()),
      "static GetOverlappedResult(JJ)I"() {
        throw new HostError("ECANCELED");
      },
    }),
  ),
];
