// What the Windows library asks about the machine.
import { orElse } from "../../host/host-error.js";
import { CURRENT_PROCESS } from "../../host/windows/constants.js";
import { LoadMeter } from "../com/sun/management/internal/operating-system-impl.js";
import type { NativeEnv } from "../env.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { UNAVAILABLE } from "../os/kernel-figures.js";
import { consoleEncoding, temporaryFolder, timeZone } from "./settings.js";
import { win32, win32Of } from "./win32.js";

/** The signals of Windows' C library. Those that the VM handles have Linux's numbers too. */
const SIGNALS = new Map(Object.entries({ INT: 2, ILL: 4, FPE: 8, SEGV: 11, TERM: 15 }));
/** In 64-bit words: `MEMORYSTATUSEX`, which begins with its size, and `PROCESS_MEMORY_COUNTERS`. */
const MemoryStatus = { commitLimit: 3, commitLeft: 4, words: 8 } as const;
const MemoryCounters = { committed: 7, words: 9 } as const;

function memoryStatus(env: NativeEnv, index: number): bigint {
  const status = new BigInt64Array(MemoryStatus.words);
  status[0] = BigInt(status.byteLength);
  return orElse(() => (win32(env, "GlobalMemoryStatusEx", status), status[index]), BigInt(UNAVAILABLE));
}

export const machineNatives = (): NativeClass[] => [
  nativesOf("java/io/Console", { "static encoding()Ljava/lang/String;": (env) => consoleEncoding(env, 1) }),
  nativesOf("java/util/TimeZone", {
    "static getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;": (env) =>
      env.host.system.regionalSettings?.get("TZ") ?? orElse(() => timeZone(env), null),
  }),
  nativesOf("jdk/internal/misc/Signal", {
    "static findSignal0(Ljava/lang/String;)I": (_env, name) => SIGNALS.get(name.text) ?? -1,
  }),
  nativesOf("jdk/internal/vm/VMSupport", { "static getVMTemporaryDirectory()Ljava/lang/String;": temporaryFolder }),
  nativesOf("sun/io/Win32ErrorMode", {
    /** Node has turned the dialogs for errors off already, which is all that the library wants. It stays so. */
    "static setErrorMode(J)J": () => 0n,
  }),
  nativesOf("sun/security/provider/NativeSeedGenerator", {
    "static nativeGenerateSeed([B)Z"({ host }, seed) {
      host.system.fillRandom(seed.bytes());
      return true;
    },
  }),
  nativesOf("sun/net/dns/ResolverConfigurationImpl", {
    "static init0()V"() {},
    "static loadDNSconfig0()V"(env) {
      const type = env.area.bootClass("sun/net/dns/ResolverConfigurationImpl");
      const { servers, domains } = orElse(() => win32Of(env).resolverSettings(), { servers: [], domains: [] });
      for (const [field, values] of Object.entries({ os_nameservers: servers, os_searchlist: domains }))
        env.memory.setWord(type.field(field).offset, env.objects.newString(values.join()).address);
    },
    /** Says that changes are not announced. The library then reads the settings again every two minutes. */
    "static notifyAddrChange0()I": () => -1,
  }),
  nativesOf("sun/net/www/protocol/http/ntlm/NTLMAuthentication", { "static isTrustedSiteAvailable()Z": () => false }),
  nativesOf("com/sun/management/internal/OperatingSystemImpl", {
    "getTotalSwapSpaceSize0()J": (env) => memoryStatus(env, MemoryStatus.commitLimit),
    "getFreeSwapSpaceSize0()J": (env) => memoryStatus(env, MemoryStatus.commitLeft),
    "getCommittedVirtualMemorySize0()J"(env) {
      const counters = new BigInt64Array(MemoryCounters.words);
      const read = () => win32(env, "K32GetProcessMemoryInfo", CURRENT_PROCESS, counters, counters.byteLength);
      return orElse(read, 0) ? counters[MemoryCounters.committed] : BigInt(UNAVAILABLE);
    },
    "getCpuLoad0()D"(env) {
      const times = [0, 1, 2].map(() => new BigInt64Array(1));
      if (!orElse(() => win32(env, "GetSystemTimes", ...times), 0)) return UNAVAILABLE;
      // The kernel's time includes the idle time.
      const [idle, kernel, user] = times.map(([time]) => Number(time));
      return env.state(LoadMeter).read("cpu", kernel + user - idle, kernel + user);
    },
  }),
];
