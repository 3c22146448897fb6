import type { Descriptor } from "../descriptor.js";
import type { Win32Function } from "./prototypes.js";

/** A text is passed as UTF-16, a typed array as the address of its bytes, and a descriptor as its handle. */
export type Win32Argument = number | bigint | string | ArrayBufferView | Descriptor | null;

/** The arguments of `CreateFile`. */
export interface CreateOptions {
  readonly access: number;
  readonly share: number;
  readonly disposition: number;
  readonly flags: number;
  /** The address of a `SECURITY_ATTRIBUTES`. */
  readonly security?: bigint;
  /** Every write goes to the end of the file. */
  readonly append?: boolean;
}

/**
 * The Windows API, which the Windows class library is written against. A call that fails throws a `HostError`, whose
 * number `win32Number` gives. None waits for another party.
 */
export interface Win32 {
  call(name: Win32Function, ...args: Win32Argument[]): number;
  createFile(path: string, options: CreateOptions): Descriptor;
  /** What `ReadDirectoryChangesW` would give for an open directory is read from this. It begins with the first read. */
  changesOf(directory: Descriptor, withSubtree: boolean, filter: number): Descriptor;
  /** The system's sentence for an error. */
  messageOf(number: number): string | null;
  /** The name servers and search domains. */
  resolverSettings(): { readonly servers: readonly string[]; readonly domains: readonly string[] };
}

export const wideBytes = (text: string): Uint8Array =>
  new Uint8Array(Uint16Array.from({ length: text.length }, (_, index) => text.charCodeAt(index)).buffer);

/** The UTF-16 text up to the first zero. It need not be well formed, as a file's name need not. */
export function wideText(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0, unit; at + 1 < bytes.length && (unit = bytes[at] | (bytes[at + 1] << 8)) !== 0; at += 2)
    text += String.fromCharCode(unit);
  return text;
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Enough for nearly every path, and for the longest. */
const TEXT_CAPACITIES = [512, 32768];

/** For a function that fills a buffer with text. If the buffer is too small, it gives the size that it needs. */
export function textFrom(fill: (buffer: Uint8Array, capacity: number) => number): string {
  let buffer!: Uint8Array;
  for (const capacity of TEXT_CAPACITIES) if (fill((buffer = new Uint8Array(2 * capacity)), capacity) < capacity) break;
  return wideText(buffer);
}

/** It ends with a backslash. */
export const temporaryFolderOf = (win32: Win32): string =>
  textFrom((buffer, capacity) => win32.call("GetTempPathW", capacity, buffer));
