import { decodeSystemText } from "../../../host/system-text.js";
import type { NativeEnv } from "../../env.js";
import { type NativeClass, nativesOf } from "../../native-method.js";

/** The first and last port that the system hands out; -1 leaves the library to its defaults. */
function ephemeralPorts(env: NativeEnv): number[] {
  const range = env.host.readFile("/proc/sys/net/ipv4/ip_local_port_range");
  return range === null ? [-1, -1] : decodeSystemText(range).split(/\s+/).map(Number);
}

export const networkSettingsNatives: readonly NativeClass[] = [
  nativesOf("sun/net/PortConfig", {
    "static getLower0()I": (env) => ephemeralPorts(env)[0],
    "static getUpper0()I": (env) => ephemeralPorts(env)[1],
  }),
  nativesOf("sun/net/dns/ResolverConfigurationImpl", {
    "static fallbackDomain0()Ljava/lang/String;": (env) => /\.(.*)/.exec(env.host.system.hostName())?.[1] ?? null,
  }),
  nativesOf("sun/net/spi/DefaultProxySelector", {
    /** Says that the desktop's proxy settings cannot be read, as on a machine without GNOME's libraries. */
    "static init()Z": () => false,
  }),
];
