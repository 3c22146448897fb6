import { majorVersionOf } from "../../../../classfile/version.js";
import type { Host } from "../../../../host/host.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { localesOf, type PosixLocale } from "./posix-locale.js";

/** Scripts look for "64-Bit" and "Server VM" in the name. */
export const VM_NAME = "Dalgona 64-Bit Server VM";

const RAW = "jdk/internal/util/SystemProps$Raw";
const SYSTEM_LIBRARY_PATH = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";

export const systemPropsNatives = nativesOf(RAW, {
  /** Keys and values alternate. */
  "static vmProperties()[Ljava/lang/String;": (env) =>
    env.objects.arrayOf("java/lang/String", [...vmProperties(env)].flat()),

  /** The class has a constant `_name_NDX` for the place in the array of each property that it wants. */
  "static platformProperties()[Ljava/lang/String;"(env) {
    const raw = env.area.bootClass(RAW);
    const values = new Array<string | null>(env.memory.int(raw.field("FIXED_LENGTH").offset)).fill(null);
    for (const [name, value] of Object.entries(platformProperties(env.host))) {
      const place = raw.findField(`_${name}_NDX`);
      if (place) values[env.memory.int(place.offset)] = value;
    }
    return env.objects.arrayOf("java/lang/String", values);
  },
});

export function vmProperties({ options, image, host }: NativeEnv): ReadonlyMap<string, string> {
  const libraryPath = () => [host.system.environment().get("LD_LIBRARY_PATH"), SYSTEM_LIBRARY_PATH].filter(Boolean);
  const defaults = {
    "java.home": options.javaHome,
    "java.class.path": "",
    "java.library.path": options.properties.get("java.library.path") ?? libraryPath().join(":"),
    "java.vm.vendor": "Dalgona",
    "sun.boot.library.path": `${options.javaHome}/lib`,
    ...(options.execution === "interpreted" ? {} : { "sun.management.compiler": "Dalgona Wasm Compiler" }),
  };
  const fixed = {
    "java.class.version": `${majorVersionOf(image.featureVersion)}.0`,
    "java.vm.specification.name": "Java Virtual Machine Specification",
    "java.vm.specification.vendor": "Oracle Corporation",
    "java.vm.specification.version": String(image.featureVersion),
    "java.vm.name": VM_NAME,
    // Programs read this to learn which Java they run on, so it is the library's version.
    "java.vm.version": image.release.get("JAVA_RUNTIME_VERSION") ?? image.release.get("JAVA_VERSION")!,
    "java.vm.info": `${options.execution} mode`,
    "jdk.debug": "release",
  };
  return new Map([...Object.entries(defaults), ...options.properties, ...Object.entries(fixed)]);
}

function platformProperties(host: Host): Record<string, string | null> {
  const { system } = host;
  const platform = system.platform();
  const user = system.user();
  const { format, display } = localesOf(system);
  const terminalEncoding = (fd: number) => (host.descriptors.find(fd)?.isTerminal ? format.encoding : null);
  return {
    ...localeProperties("display", display),
    ...localeProperties("format", format),
    file_encoding: format.encoding,
    file_separator: "/",
    java_io_tmpdir: "/tmp",
    line_separator: "\n",
    native_encoding: format.encoding,
    os_arch: platform.arch,
    os_name: platform.name,
    os_version: platform.version,
    path_separator: ":",
    stdin_encoding: terminalEncoding(0),
    stdout_encoding: terminalEncoding(1),
    stderr_encoding: terminalEncoding(2),
    sun_arch_data_model: "64",
    sun_cpu_endian: "little",
    sun_io_unicode_encoding: "UnicodeLittle",
    sun_jnu_encoding: format.encoding,
    sun_stdout_encoding: terminalEncoding(1),
    sun_stderr_encoding: terminalEncoding(2),
    user_dir: system.cwd(),
    user_home: user.home ?? "?",
    user_name: user.name ?? "?",
  };
}

function localeProperties(use: string, locale: PosixLocale): Record<string, string | null> {
  const parts = ["language", "country", "script", "variant"] as const;
  return Object.fromEntries(parts.map((part) => [`${use}_${part}`, locale[part]]));
}
