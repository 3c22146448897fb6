import { javaLang } from "../../../../control/java-error.js";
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

  "static load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZZ)Z"(
    _env,
    library,
    { text: name },
    isBuiltIn,
    _isJni,
    shouldThrow,
  ) {
    if (isBuiltIn) {
      library.setLong("handle", BigInt(BUILT_IN.indexOf(name) + 1));
      library.setInt("jniVersion", JNI_VERSION_1_8);
    } else if (shouldThrow) throw javaLang("UnsatisfiedLinkError", `${name}: this VM cannot load C libraries`);
    return isBuiltIn;
  },

  /** A built-in library holds nothing to release. */
  "static unload(Ljava/lang/String;ZZJ)V"() {},

  /** Nor has it C symbols: its methods are bound by their Java names. */
  "static findEntry0(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;)J": () => 0n,
});
