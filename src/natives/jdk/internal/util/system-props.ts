import { majorVersionOf } from "../../../../classfile/version.js";
import type { Host } from "../../../../host/host.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { libraryPathOf, libraryProperty } from "../../../windows/paths.js";
import { consoleEncoding, regionalSettings, temporaryFolder } from "../../../windows/settings.js";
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
    const properties = {
      ...platformProperties(env.host),
      ...(env.image.isWindows ? windowsProperties(env) : posixProperties(env.host)),
    };
    for (const [name, value] of Object.entries(properties)) {
      const place = raw.findField(`_${name}_NDX`);
      if (place) values[env.memory.int(place.offset)] = value;
    }
    return env.objects.arrayOf("java/lang/String", values);
  },
});

export function vmProperties(env: NativeEnv): ReadonlyMap<string, string> {
  const { options, image, host } = env;
  const home = libraryPathOf(env, options.javaHome);
  const libraryPath = () => [host.system.environment().get("LD_LIBRARY_PATH"), SYSTEM_LIBRARY_PATH].filter(Boolean);
  const defaults = {
    "java.home": home,
    "java.class.path": "",
    "java.library.path":
      options.properties.get("java.library.path") ?? (image.isWindows ? "." : libraryPath().join(":")),
    "java.vm.vendor": "Dalgona",
    "sun.boot.library.path": home + (image.isWindows ? "\\bin" : "/lib"),
    // The Linux library finds this out by itself.
    ...(image.isWindows ? { "java.awt.headless": "true" } : {}),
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
  const given = Array.from(options.properties, ([name, value]) => [name, libraryProperty(env, name, value)] as const);
  return new Map([...Object.entries(defaults), ...given, ...Object.entries(fixed)]);
}

function platformProperties({ system }: Host): Record<string, string | null> {
  const platform = system.platform();
  const user = system.user();
  return {
    os_arch: platform.arch,
    os_name: platform.name,
    os_version: platform.version,
    sun_arch_data_model: "64",
    sun_cpu_endian: "little",
    sun_io_unicode_encoding: "UnicodeLittle",
    user_dir: system.cwd(),
    user_home: user.home ?? "?",
    user_name: user.name ?? "?",
  };
}

function posixProperties(host: Host): Record<string, string | null> {
  const { format, display } = localesOf(host.system);
  return {
    ...localeProperties("display", display),
    ...localeProperties("format", format),
    ...encodingProperties(host, format.encoding, () => format.encoding),
    file_separator: "/",
    java_io_tmpdir: "/tmp",
    line_separator: "\n",
    path_separator: ":",
  };
}

function windowsProperties(env: NativeEnv): Record<string, string | null> {
  const { host } = env;
  const { format, display, encoding } = regionalSettings(env);
  const { home } = host.system.user();
  return {
    ...localeProperties("display", display),
    ...localeProperties("format", format),
    ...encodingProperties(host, encoding, (fd) => consoleEncoding(env, fd)),
    file_separator: "\\",
    java_io_tmpdir: temporaryFolder(env),
    path_separator: ";",
    sun_cpu_isalist: "amd64",
    sun_os_patch_level: "",
    user_dir: libraryPathOf(env, host.system.cwd()),
    user_home: home === null ? "?" : libraryPathOf(env, home),
    // A sandbox's output is the same on every machine.
    ...(host.win32 ? { line_separator: "\r\n" } : { line_separator: "\n", os_name: "Windows 10", os_version: "10.0" }),
  };
}

function encodingProperties(host: Host, encoding: string, ofTerminal: (fd: number) => string) {
  const [stdin, stdout, stderr] = [0, 1, 2].map((fd) =>
    host.descriptors.find(fd)?.isTerminal ? ofTerminal(fd) : null,
  );
  return {
    file_encoding: encoding,
    native_encoding: encoding,
    stdin_encoding: stdin,
    stdout_encoding: stdout,
    stderr_encoding: stderr,
    sun_jnu_encoding: encoding,
    sun_stdout_encoding: stdout,
    sun_stderr_encoding: stderr,
  };
}

function localeProperties(use: string, locale: Omit<PosixLocale, "encoding">): Record<string, string | null> {
  const parts = ["language", "country", "script", "variant"] as const;
  return Object.fromEntries(parts.map((part) => [`${use}_${part}`, locale[part]]));
}
