/** JVMS §4.4.7. Each one-, two- or three-byte form is one UTF-16 code unit, so unpaired surrogates survive. */
export function decodeModifiedUtf8(bytes: Uint8Array, start: number, end: number): string {
  const units = new Array<number>(end - start);
  let count = 0;
  for (let at = start; at < end; count++) {
    const first = bytes[at++];
    if (first < 0xc0) units[count] = first;
    else if (first < 0xe0) units[count] = ((first & 0x1f) << 6) | (bytes[at++] & 0x3f);
    else units[count] = ((first & 0x0f) << 12) | ((bytes[at++] & 0x3f) << 6) | (bytes[at++] & 0x3f);
  }
  if (count < units.length) units.length = count;
  return String.fromCharCode.apply(null, units);
}

export const MAX_UTF8_BYTES = 0xffff;

/** Writes the length and the bytes of a Utf8 constant at `start`; of an empty one if the text does not fit. */
export function encodeModifiedUtf8(text: string, bytes: Uint8Array, start: number): void {
  let at = start + 2;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const size = unit > 0 && unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3;
    if (at + size > start + 2 + MAX_UTF8_BYTES) return encodeModifiedUtf8("", bytes, start);
    if (size === 3) bytes[at++] = 0xe0 | (unit >> 12);
    if (size > 1) bytes[at++] = size === 2 ? 0xc0 | (unit >> 6) : 0x80 | ((unit >> 6) & 0x3f);
    bytes[at++] = size === 1 ? unit : 0x80 | (unit & 0x3f);
  }
  bytes[start] = (at - start - 2) >> 8;
  bytes[start + 1] = at - start - 2;
}

/** Before Java 1.4 a character could take more bytes than it needs. U+0000 always takes two. */
export function isModifiedUtf8(bytes: Uint8Array, start: number, end: number, allowOverlong: boolean): boolean {
  for (let at = start; at < end;) {
    const first = bytes[at++];
    if (first > 0 && first < 0x80) continue;
    if (first < 0xc0 || first >= 0xf0) return false;
    const isThreeBytes = first >= 0xe0;
    let unit = first & 0x1f;
    for (let left = isThreeBytes ? 2 : 1; left > 0; left--) {
      if (at === end || (bytes[at] & 0xc0) !== 0x80) return false;
      unit = (unit << 6) | (bytes[at++] & 0x3f);
    }
    const isShortest = isThreeBytes ? unit >= 0x800 : unit >= 0x80 || unit === 0;
    if (!isShortest && !allowOverlong) return false;
  }
  return true;
}
