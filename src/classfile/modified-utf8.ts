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
