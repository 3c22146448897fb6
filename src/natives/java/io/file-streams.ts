import type { Handle } from "../../../classes/objects/handle.js";
import { JavaError, javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import { type Descriptor, WOULD_BLOCK } from "../../../host/descriptor.js";
import { hasType, type OpenFile, type OpenOptions, S_IFDIR, S_IFREG } from "../../../host/file-system.js";
import { HostError } from "../../../host/host-error.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { Scratch } from "../../os/c-memory.js";
import { asFile, numberOf, open, type Soon } from "../../os/descriptors.js";
import { ioException, reporting } from "../../os/host-errors.js";
import { awaitChange, catchUp } from "../../os/waiting.js";

/** The bits of `RandomAccessFile`'s mode. */
export const Mode = { readWrite: 2, sync: 4, dataSync: 8, temporary: 16 } as const;

const END = -1;
const MAX_INT = 2 ** 31 - 1;

function descriptorOf(env: NativeEnv, stream: Handle): Descriptor {
  const fd = numberOf(stream.getObject("fd"));
  if (fd === -1) throw ioException({ message: "Stream Closed" });
  return env.host.descriptors.get(fd);
}

function fileOf(env: NativeEnv, stream: Handle): OpenFile {
  return asFile(descriptorOf(env, stream));
}

function* openStream(env: NativeEnv, stream: Handle, path: string, options: OpenOptions): Routine {
  try {
    const descriptor = yield* open(env, path, { ...options, mode: 0o666 });
    if (hasType(descriptor.status(), S_IFDIR)) {
      descriptor.close();
      throw new HostError("EISDIR");
    }
    const fd = stream.getObject("fd");
    fd.setInt("fd", env.host.descriptors.add(descriptor));
    fd.setBoolean("append", options.append ?? false);
  } catch (error) {
    throw error instanceof HostError
      ? new JavaError("java/io/FileNotFoundException", `${path} (${error.message})`)
      : error;
  }
}

/** Waits for the stream and starts again, by when an array may have moved. */
function* again<Result>(env: NativeEnv, stream: Handle, attempt: () => Result | typeof WOULD_BLOCK): Routine<Result> {
  for (;;) {
    yield* awaitChange(env, [descriptorOf(env, stream)]);
    const result = attempt();
    if (result !== WOULD_BLOCK) return result;
  }
}

function transfer<Result>(env: NativeEnv, stream: Handle, attempt: () => Result | typeof WOULD_BLOCK): Soon<Result> {
  const result = attempt();
  return result === WOULD_BLOCK ? again(env, stream, attempt) : result;
}

function checkRange(array: Handle, offset: number, length: number): void {
  if (array.length - offset < length || offset < 0 || length < 0) throw javaLang("IndexOutOfBoundsException");
}

function readByte(env: NativeEnv, stream: Handle): Soon<number> {
  const { byte } = env.state(Scratch);
  return transfer(env, stream, () => {
    const count = descriptorOf(env, stream).read(byte);
    return count === 1 ? byte[0] : count || END;
  });
}

function readBytes(env: NativeEnv, stream: Handle, array: Handle, offset: number, length: number): Soon<number> {
  checkRange(array, offset, length);
  if (length === 0) return 0;
  return transfer(env, stream, () => descriptorOf(env, stream).read(array.bytes(offset, length)) || END);
}

function writeByte(env: NativeEnv, stream: Handle, value: number): Soon<void> {
  const { byte } = env.state(Scratch);
  return transfer<void>(env, stream, () => {
    byte[0] = value;
    return descriptorOf(env, stream).write(byte) === WOULD_BLOCK ? WOULD_BLOCK : undefined;
  });
}

function writeBytes(env: NativeEnv, stream: Handle, array: Handle, offset: number, length: number): Soon<void> {
  checkRange(array, offset, length);
  const end = offset + length;
  return transfer<void>(env, stream, () => {
    while (offset < end) {
      const count = descriptorOf(env, stream).write(array.bytes(offset, end - offset));
      if (count === WOULD_BLOCK) return count;
      offset += count;
    }
    return undefined;
  });
}

const lengthOf = (env: NativeEnv, stream: Handle) => BigInt(descriptorOf(env, stream).status().size);
const positionOf = (env: NativeEnv, stream: Handle) => BigInt(fileOf(env, stream).position());

export const fileInputStreamNatives = reporting(
  ioException,
  nativesOf("java/io/FileInputStream", {
    "static initIDs()V"() {},
    "open0(Ljava/lang/String;)V": (env, self, path) => openStream(env, self, path.text, { read: true }),
    "read0()I": readByte,
    "readBytes([BII)I": readBytes,
    "length0()J": lengthOf,
    "position0()J": positionOf,
    "isRegularFile0(Ljava/io/FileDescriptor;)Z": (env, self) => hasType(descriptorOf(env, self).status(), S_IFREG),
    "skip0(J)J"(env, self, count) {
      const file = fileOf(env, self);
      const start = file.position();
      file.seek(start + Number(count));
      return BigInt(file.position() - start);
    },
    *"available0()I"(env, self) {
      const descriptor = descriptorOf(env, self);
      const count = descriptor.available();
      if (count !== 0 || descriptor.worksWithoutEventLoop) return Math.max(0, Math.min(count, MAX_INT));
      yield* catchUp(env);
      return Math.max(0, Math.min(descriptorOf(env, self).available(), MAX_INT));
    },
  }),
);

export const fileOutputStreamNatives = reporting(
  ioException,
  nativesOf("java/io/FileOutputStream", {
    "static initIDs()V"() {},
    "open0(Ljava/lang/String;Z)V": (env, self, path, append) =>
      openStream(env, self, path.text, { write: true, create: true, append, truncate: !append }),
    "write(IZ)V": writeByte,
    "writeBytes([BIIZ)V": writeBytes,
  }),
);

export const randomAccessFileNatives = reporting(
  ioException,
  nativesOf("java/io/RandomAccessFile", {
    "static initIDs()V"() {},
    "open0(Ljava/lang/String;I)V"(env, self, path, mode) {
      const write = (mode & Mode.readWrite) !== 0;
      const sync = mode & Mode.sync ? "all" : mode & Mode.dataSync ? "data" : undefined;
      return openStream(env, self, path.text, { read: true, write, create: write, sync });
    },
    "read0()I": readByte,
    "readBytes([BII)I": readBytes,
    "write0(I)V": writeByte,
    "writeBytes([BII)V": writeBytes,
    "getFilePointer()J": positionOf,
    "seek0(J)V": (env, self, position) => fileOf(env, self).seek(Number(position)),
    "length()J": lengthOf,
    "setLength(J)V"(env, self, length) {
      const file = fileOf(env, self);
      file.truncate(Number(length));
      if (file.position() > length) file.seek(Number(length));
    },
  }),
);
