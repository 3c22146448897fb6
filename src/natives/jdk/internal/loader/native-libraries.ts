import type { Handle } from "../../../../classes/objects/handle.js";
import { javaLang } from "../../../../control/java-error.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";

/** The JDK's C libraries whose native methods are part of this VM. */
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
];
const JNI_VERSION_1_8 = 0x10008;

export const nativeLibrariesNatives = nativesOf("jdk/internal/loader/NativeLibraries", {
  "static findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;": (_env, { text: fileName }) =>
    BUILT_IN.find((name) => fileName === `lib${name}.so`) ?? null,

  "static load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZZ)Z": (
    env,
    library,
    name,
    isBuiltIn,
    _isJni,
    shouldThrow,
  ) => load(env, library, name, isBuiltIn, shouldThrow),
  "static load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)Z": load,

  /** A built-in library holds nothing to release. */
  "static unload(Ljava/lang/String;ZZJ)V"() {},
  "static unload(Ljava/lang/String;ZJ)V"() {},

  /** Nor has it C symbols: its methods are bound by their Java names. */
  "static findEntry0(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;)J": () => 0n,
});

/** Where `findEntry0` is from Java 21 on. */
export const nativeLibraryNatives = nativesOf("jdk/internal/loader/NativeLibrary", {
  "static findEntry0(JLjava/lang/String;)J": () => 0n,
});

function load(
  _env: NativeEnv,
  library: Handle,
  { text: name }: Handle,
  isBuiltIn: boolean,
  shouldThrow: boolean,
): boolean {
  if (isBuiltIn) {
    library.setLong("handle", BigInt(BUILT_IN.indexOf(name) + 1));
    library.setInt("jniVersion", JNI_VERSION_1_8);
  } else if (shouldThrow) throw javaLang("UnsatisfiedLinkError", `${name}: this VM cannot load C libraries`);
  return isBuiltIn;
}
