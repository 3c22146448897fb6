import type { Handle } from "../../../../classes/objects/handle.js";
import { javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { libraryFileName } from "../../../java/lang/system.js";
import { nativesOf } from "../../../native-method.js";

/** The JDK's C libraries whose native methods are part of this VM. The handle of each is its place here, from 1. */
const BUILT_IN: readonly string[] = [
  "java",
  "zip",
  "nio",
  "net",
  "extnet",
  "jimage",
  "prefs",
  "management",
  "management_ext",
  "management_agent",
  "rmi",
  "jaas",
  "awt",
  "fontmanager",
  "javajpeg",
  "lcms",
  "mlib_image",
  "attach",
  "instrument",
  "syslookup",
  // Only the Windows library loads it by this name.
  "freetype",
];
const JNI_VERSION_1_8 = 0x10008;

export const nativeLibrariesNatives = nativesOf("jdk/internal/loader/NativeLibraries", {
  "static findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;": (env, { text: fileName }) =>
    BUILT_IN.find((name) => fileName === libraryFileName(env, name) && (env.image.isWindows || name !== "freetype")) ??
    null,

  "static load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZZ)Z": (
    env,
    library,
    name,
    isBuiltIn,
    isJni,
    shouldThrow,
  ) => load(env, library, name, isBuiltIn, shouldThrow, isJni),
  "static load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)Z": load,

  "static unload(Ljava/lang/String;ZZJ)V": (env, _name, isBuiltIn, isJni, handle) =>
    isBuiltIn ? undefined : isJni ? env.jni.unload(Number(handle)) : env.jni.close(Number(handle)),
  "static unload(Ljava/lang/String;ZJ)V": (env, _name, isBuiltIn, handle) =>
    isBuiltIn ? undefined : env.jni.unload(Number(handle)),

  "static findEntry0(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;)J": (
    env,
    library,
    name,
  ) => findEntry(env, library.getLong("handle"), name),
});

/** Where `findEntry0` is from Java 21 on. */
export const nativeLibraryNatives = nativesOf("jdk/internal/loader/NativeLibrary", {
  "static findEntry0(JLjava/lang/String;)J": findEntry,
});

/** For `SymbolLookup.libraryLookup`. */
export const rawNativeLibrariesNatives = nativesOf("jdk/internal/loader/RawNativeLibraries", {
  "static load0(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z": (
    env,
    library,
    name,
  ) => load(env, library, name, false, false, false),
  "static unload0(Ljava/lang/String;J)V": (env, _name, handle) => env.jni.close(Number(handle)),
});

function* load(
  { jni }: NativeEnv,
  library: Handle,
  { text: name }: Handle,
  isBuiltIn: boolean,
  shouldThrow: boolean,
  isJni = true,
): Routine<boolean> {
  const handle = isBuiltIn ? BUILT_IN.indexOf(name) + 1 : jni.open(name);
  if (typeof handle === "string") {
    if (shouldThrow) throw javaLang("UnsatisfiedLinkError", `${name}: ${handle}`);
    return false;
  }
  if (isBuiltIn) library.setInt("jniVersion", JNI_VERSION_1_8);
  else if (isJni)
    library.setInt("jniVersion", yield* jni.start(handle, name, library.getObject("fromClass").mirroredClass.loader));
  library.setLong("handle", BigInt(handle));
  return true;
}

/** A built-in library has no C symbols: its methods are bound by their Java names. `syslookup` stands for C's own. */
function findEntry({ host }: NativeEnv, handle: bigint, name: Handle): bigint {
  if (BUILT_IN[Number(handle) - 1] === "syslookup") return BigInt(host.foreignCode.standardSymbol(name.text));
  return handle <= BUILT_IN.length ? 0n : BigInt(host.foreignCode.symbol(Number(handle), name.text));
}
