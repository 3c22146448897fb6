/** IP addresses as the host has them, in text, and as the library has them, in bytes. */

const V4_MAPPED_PREFIX = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff];

/** An IPv4 address in IPv6 form becomes its four bytes. */
function unmap(bytes: Uint8Array): Uint8Array {
  return bytes.length === 16 && V4_MAPPED_PREFIX.every((byte, i) => bytes[i] === byte) ? bytes.subarray(12) : bytes;
}

export function toV6(bytes: Uint8Array): Uint8Array {
  return bytes.length === 16 ? bytes : Uint8Array.of(...V4_MAPPED_PREFIX, ...bytes);
}

/** Takes the forms of RFC 4291 §2.2, and ignores a zone. */
export function parseAddress(text: string): Uint8Array {
  const bytesOf = (group: string) =>
    group.includes(".") ? group.split(".").map(Number) : [parseInt(group, 16) >> 8, parseInt(group, 16) & 0xff];
  const halves = text.split("%")[0].split("::");
  const [head, tail] = halves.map((half) => (half === "" ? [] : half.split(":").flatMap(bytesOf)));
  if (halves.length === 1) return unmap(Uint8Array.from(head));
  const bytes = new Uint8Array(16);
  bytes.set(head);
  bytes.set(tail, 16 - tail.length);
  return unmap(bytes);
}

export function formatAddress(address: Uint8Array): string {
  const bytes = unmap(address);
  if (bytes.length === 4) return bytes.join(".");
  if (bytes.every((byte) => byte === 0)) return "::";
  return Array.from({ length: 8 }, (_, i) => ((bytes[2 * i] << 8) | bytes[2 * i + 1]).toString(16)).join(":");
}

export const isV6 = (address: string) => address.includes(":");

/** The library also keeps an IPv4 address in an `int`. */
export function bytesOfInt(address: number): Uint8Array {
  return Uint8Array.of(address >>> 24, address >>> 16, address >>> 8, address);
}

export function intOfBytes(bytes: Uint8Array): number {
  return bytes.reduce((address, byte) => (address << 8) | byte, 0);
}
