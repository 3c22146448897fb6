// What the Windows natives share. A handle that the library holds is a descriptor's number, unless it is only passed back.
import type { Descriptor } from "../../host/descriptor.js";
import { EmulatedWin32 } from "../../host/windows/emulated-win32.js";
import { textFrom, wideText, type Win32, type Win32Argument } from "../../host/windows/win32.js";
import type { Win32Function } from "../../host/windows/prototypes.js";
import type { NativeEnv } from "../env.js";
import { offsetOf } from "../os/c-memory.js";

class Emulation extends EmulatedWin32 {
  constructor({ host }: NativeEnv) {
    super(host);
  }
}

export const win32Of = (env: NativeEnv): Win32 => env.host.win32 ?? env.state(Emulation);

export const win32 = (env: NativeEnv, name: Win32Function, ...args: Win32Argument[]): number =>
  win32Of(env).call(name, ...args);

/** For a function whose last argument is where it puts a handle, an address or another 64-bit value. */
export function win32Result(env: NativeEnv, name: Win32Function, ...args: Win32Argument[]): bigint {
  const result = new BigInt64Array(1);
  win32(env, name, ...args, result);
  return result[0];
}

export const descriptorAt = (env: NativeEnv, handle: bigint): Descriptor => env.host.descriptors.get(Number(handle));

export const newHandle = (env: NativeEnv, descriptor: Descriptor): bigint =>
  BigInt(env.host.descriptors.add(descriptor));

/** The UTF-16 text at an address. */
export const wideTextAt = (env: NativeEnv, address: bigint): string =>
  wideText(env.memory.u8.subarray(offsetOf(env, address)));

export const located = ({ host }: NativeEnv, path: string): string =>
  (host.win32 && host.system.locate?.(path)) ?? path;

export const fullPathOf = (env: NativeEnv, path: string): string =>
  textFrom((buffer, capacity) => win32(env, "GetFullPathNameW", located(env, path), capacity, buffer, null));

export const finalPathOf = (env: NativeEnv, file: Descriptor): string =>
  textFrom((buffer, capacity) => win32(env, "GetFinalPathNameByHandleW", file, buffer, capacity, 0));

/** The root of the volume that holds a file. */
export function volumePathOf(env: NativeEnv, path: string): string {
  const buffer = new Uint8Array(2 * (path.length + MAX_PATH));
  win32(env, "GetVolumePathNameW", path, buffer, buffer.length / 2);
  return wideText(buffer);
}

const MAX_PATH = 260;

export function volumeOf(env: NativeEnv, root: string) {
  const [name, fileSystem] = [0, 1].map(() => new Uint8Array(2 * MAX_PATH));
  const figures = [0, 1, 2].map(() => new Int32Array(1));
  win32(env, "GetVolumeInformationW", root, name, MAX_PATH, ...figures, fileSystem, MAX_PATH);
  const [[serial], [longestName], [flags]] = figures;
  return { name: wideText(name), fileSystem: wideText(fileSystem), serial, longestName, flags };
}

/** In bytes. */
export function spaceOf(env: NativeEnv, path: string) {
  const figures = [0, 1, 2].map(() => new BigInt64Array(1));
  win32(env, "GetDiskFreeSpaceExW", path, ...figures);
  const [[usable], [total], [free]] = figures;
  return { usable, total, free };
}

export function sectorSizeOf(env: NativeEnv, root: string): number {
  const figures = [0, 1, 2, 3].map(() => new Int32Array(1));
  win32(env, "GetDiskFreeSpaceW", root, ...figures);
  return figures[1][0];
}
