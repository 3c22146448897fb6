import type { Handle } from "../../classes/objects/handle.js";
import { javaLang } from "../../control/java-error.js";
import { bytesOf, copyToC, encodeText, readBytes, reportCopy } from "../c-memory.js";
import { jint, jlong, jniFunction, type JniFunctions, jobject, nothing, pointer, text } from "../types.js";

/** `String.fromCharCode` takes its characters as arguments, of which there is a limit. */
const UNITS_AT_ONCE = 8192;

/** C always gets a copy of a string's characters. */
export function stringFunctions(): JniFunctions {
  const getter = (encode: (text: string) => Uint8Array) =>
    jniFunction(pointer, [jobject, pointer], ({ code }, string, isCopy) => {
      reportCopy(code, isCopy, true);
      return copyToC(code, encode(string.text));
    });
  const regionGetter = (encode: (text: string) => Uint8Array) =>
    jniFunction(nothing, [jobject, jint, jint, pointer], ({ code }, string, start, length, buffer) => {
      const bytes = encode(region(string, start, length));
      if (buffer !== 0) code.write(buffer, bytes);
    });
  const getUnits = getter((text) => encodeUnits(`${text}\0`));
  const release = jniFunction(nothing, [pointer, pointer], (env, _string, copy) => env.code.free(copy));
  const utfLength = (string: Handle) => encodeText(string.text).length - 1;
  return {
    NewString: jniFunction(jobject, [pointer, jint], ({ objects, code }, units, length) =>
      objects.newString(decodeUnits(new Uint16Array(readBytes(code, units, 2 * length).buffer))),
    ),
    GetStringLength: jniFunction(jint, [jobject], (_, string) => string.getObject("value").length >> coderOf(string)),
    GetStringChars: getUnits,
    GetStringCritical: getUnits,
    GetStringRegion: regionGetter(encodeUnits),
    ReleaseStringChars: release,
    ReleaseStringCritical: release,

    NewStringUTF: jniFunction(jobject, [text], (env, text) => (text === null ? null : env.objects.newString(text))),
    GetStringUTFLength: jniFunction(jint, [jobject], (_, string) => utfLength(string)),
    GetStringUTFLengthAsLong: jniFunction(jlong, [jobject], (_, string) => BigInt(utfLength(string))),
    GetStringUTFChars: getter(encodeText),
    GetStringUTFRegion: regionGetter(encodeText),
    ReleaseStringUTFChars: release,
  };
}

/** `String.coder` is the log of a character's size. */
function coderOf(string: Handle): number {
  return string.area.memory.u8[string.slotOf("coder")];
}

function region({ text }: Handle, start: number, length: number): string {
  if (start < 0 || length < 0 || start + length > text.length) throw javaLang("StringIndexOutOfBoundsException");
  return text.slice(start, start + length);
}

function encodeUnits(text: string): Uint8Array {
  const units = new Uint16Array(text.length);
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return bytesOf(units);
}

function decodeUnits(units: Uint16Array): string {
  let text = "";
  for (let at = 0; at < units.length; at += UNITS_AT_ONCE)
    text += String.fromCharCode(...units.subarray(at, at + UNITS_AT_ONCE));
  return text;
}
