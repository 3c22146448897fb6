import { orElse } from "../../../host/host-error.js";
import type { Host } from "../../../host/host.js";
import { nativesOf } from "../../native-method.js";

function zoneOfMachine(host: Host): string | undefined {
  const linked = /zoneinfo\/(.*)/.exec(orElse(() => host.files.readLink("/etc/localtime"), ""))?.[1];
  // Where /etc/localtime is a copy, the engine has already searched for the zone that it matches.
  return linked ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
}

const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, "0");

export const timeZoneNatives = nativesOf("java/util/TimeZone", {
  "static getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;"({ host }) {
    const zone = (host.system.regionalSettings ?? host.system.environment()).get("TZ") || zoneOfMachine(host);
    return zone?.replace(/^:?(posix\/)?/, "") ?? null;
  },
  /** For a zone whose name the library does not know. */
  "static getSystemGMTOffsetID()Ljava/lang/String;"({ host }) {
    const seconds = host.system.utcOffset(host.epochMs());
    const minutes = Math.abs(seconds / 60);
    return seconds === 0 ? "GMT" : `GMT${seconds < 0 ? "-" : "+"}${twoDigits(minutes / 60)}:${twoDigits(minutes % 60)}`;
  },
});
