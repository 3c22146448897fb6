/** JVMS §4.4.7. Each one-, two- or three-byte form is one UTF-16 code unit, so unpaired surrogates survive. */
export function decodeModifiedUtf8(bytes: Uint8Array, start: number, end: number): string {
  const units: number[] = [];
  for (let at = start; at < end;) {
    const first = bytes[at++];
    if (first < 0xc0) units.push(first);
    else if (first < 0xe0) units.push(((first & 0x1f) << 6) | (bytes[at++] & 0x3f));
    else units.push(((first & 0x0f) << 12) | ((bytes[at++] & 0x3f) << 6) | (bytes[at++] & 0x3f));
  }
  return String.fromCharCode.apply(null, units);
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
