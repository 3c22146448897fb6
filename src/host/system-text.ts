/**
 * The system's names are bytes, and the host's are strings. Bytes that are UTF-8 stand for their text. In any other name,
 * each byte above 0x7f becomes the lone surrogate 0xdc00 + byte, so that such a file can still be listed and deleted.
 */
const ESCAPE = 0xdc00;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export function decodeSystemText(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  if (!text.includes("\ufffd")) return text;
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : ESCAPE + byte)).join("");
}

export function encodeSystemText(text: string): Uint8Array {
  if (text.isWellFormed()) return encoder.encode(text);
  const bytes = [...text].flatMap((character) =>
    character.isWellFormed() ? [...encoder.encode(character)] : [(character.charCodeAt(0) & 0xff) | 0x80],
  );
  return Uint8Array.from(bytes);
}
