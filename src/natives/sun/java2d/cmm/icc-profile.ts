// The container of an ICC profile (ICC.1:2022, §7): a header, a table of tags, and their data.
import { alignUp } from "../../../../memory/record.js";

export const HEADER_BYTES = 128;
const TABLE = HEADER_BYTES + 4;
const ENTRY_BYTES = 12;

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** By signature. Little CMS must have accepted the profile. Like it, this leaves out a tag that lies beyond the end. */
export function tagsOf(profile: Uint8Array): Map<number, Uint8Array> {
  const view = viewOf(profile);
  const tags = new Map<number, Uint8Array>();
  for (let i = 0, at = TABLE; i < view.getUint32(HEADER_BYTES); i++, at += ENTRY_BYTES) {
    const [offset, size] = [view.getUint32(at + 4), view.getUint32(at + 8)];
    if (offset > 0 && size > 0 && offset + size <= profile.length)
      tags.set(view.getInt32(at), profile.subarray(offset, offset + size));
  }
  return tags;
}

export function withTag(profile: Uint8Array, signature: number, data: Uint8Array): Uint8Array {
  const tags = [...tagsOf(profile).set(signature, data)];
  let offset = TABLE + ENTRY_BYTES * tags.length;
  const result = new Uint8Array(tags.reduce((size, [, { length }]) => size + alignUp(length, 4), offset));
  const view = viewOf(result);
  result.set(profile.subarray(0, HEADER_BYTES));
  view.setUint32(0, result.length);
  view.setUint32(HEADER_BYTES, tags.length);
  tags.forEach(([tag, bytes], i) => {
    [tag, offset, bytes.length].forEach((value, field) => view.setInt32(TABLE + ENTRY_BYTES * i + 4 * field, value));
    result.set(bytes, offset);
    offset += alignUp(bytes.length, 4);
  });
  return result;
}

/** Takes the fields that OpenJDK lets a program set: not the size, the makers, the date, the magic number or the illuminant. */
export function withHeader(profile: Uint8Array, header: Uint8Array): Uint8Array {
  const result = profile.slice();
  for (const [start, end] of [
    [8, 24],
    [44, 68],
    [84, 100],
  ])
    result.set(header.subarray(start, end), start);
  return result;
}
