import type { Handle } from "../../../classes/objects/handle.js";
import { javaLang } from "../../../control/java-error.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { arrayCopy } from "./array-copy.js";

const MAX_LIBRARY_NAME_LENGTH = 240;

export const systemNatives = nativesOf("java/lang/System", {
  "static registerNatives()V"() {},
  "static setIn0(Ljava/io/InputStream;)V": (env, stream) => setStream(env, "in", stream),
  "static setOut0(Ljava/io/PrintStream;)V": (env, stream) => setStream(env, "out", stream),
  "static setErr0(Ljava/io/PrintStream;)V": (env, stream) => setStream(env, "err", stream),
  "static arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V": (_env, ...args) => arrayCopy(...args),

  "static mapLibraryName(Ljava/lang/String;)Ljava/lang/String;"(env, { text }) {
    if (text.length > MAX_LIBRARY_NAME_LENGTH) throw javaLang("IllegalArgumentException", "name too long");
    return libraryFileName(env, text);
  },
});

export const libraryFileName = ({ image }: NativeEnv, name: string): string =>
  image.isWindows ? `${name}.dll` : `lib${name}.so`;

export function nanoseconds(milliseconds: number): bigint {
  return BigInt(Math.round(milliseconds * 1e6));
}

/** These three fields are `final`, yet they change (JLS §17.5.4). */
function setStream({ area, memory }: NativeEnv, name: string, stream: Handle): void {
  memory.setWord(area.bootClass("java/lang/System").field(name).offset, stream.address);
}
