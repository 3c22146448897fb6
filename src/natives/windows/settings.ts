// The user's settings, as Java's properties spell them.
import { orElse } from "../../host/host-error.js";
import { temporaryFolderOf, textFrom, wideText } from "../../host/windows/win32.js";
import type { NativeEnv } from "../env.js";
import { win32, win32Of } from "./win32.js";

/** `DYNAMIC_TIME_ZONE_INFORMATION`. */
const TimeZone = { key: 172, ignoresSummerTime: 428, size: 432 } as const;
const UTF8 = 65001;
/** The code pages that Java does not call `Cp` and their number. */
const CODE_PAGES: Partial<Record<number, string>> = {
  ...{ 874: "MS874", 932: "MS932", 936: "GBK", 949: "MS949", 950: "MS950", 1361: "MS1361" },
  ...{ 54936: "GB18030", [UTF8]: "UTF-8" },
};
/** A console's code page in this range is called `ms` and its number. */
const ASIAN = { first: 874, last: 950 };

/** A name such as `sr-Latn-RS`. */
function parse(name: string) {
  const [, language = "en", script = "", country = ""] = (/^([a-z]+)(?:-([A-Z][a-z]{3}))?(?:-([A-Z]{2}|\d{3}))?/.exec(
    name,
  ) ?? []) as (string | undefined)[];
  if (language === "nn") return { language: "no", script, country, variant: "NY" };
  return { language: language === "nb" ? "no" : language, script, country, variant: "" };
}

export function regionalSettings(env: NativeEnv) {
  const format = parse(textFrom((buffer, capacity) => win32(env, "GetUserDefaultLocaleName", buffer, capacity)));
  const languageId = win32(env, "GetUserDefaultUILanguage");
  // A language that came as a pack of its own may have no name for its id.
  const name = orElse(
    () => textFrom((buffer, capacity) => win32(env, "LCIDToLocaleName", languageId, buffer, capacity, 0)),
    null,
  );
  const display = name === null ? format : parse(name);
  const page = win32(env, "GetACP");
  // Windows' own language says nothing of the user's country.
  return {
    format,
    display: display.language === format.language ? format : display,
    encoding: CODE_PAGES[page] ?? `Cp${page}`,
  };
}

export function consoleEncoding(env: NativeEnv, fd: number): string {
  const page = win32(env, fd === 0 ? "GetConsoleCP" : "GetConsoleOutputCP");
  // There is no console, and the stream is another device.
  if (page === 0) return regionalSettings(env).encoding;
  return page === UTF8 ? "UTF-8" : `${page >= ASIAN.first && page <= ASIAN.last ? "ms" : "cp"}${page}`;
}

/** Null if the library knows no name for it. Each line of its table is Windows' name, a region or 001 for any, and Java's name. */
export function timeZone(env: NativeEnv): string | null {
  const zone = new Uint8Array(TimeZone.size);
  win32(env, "GetDynamicTimeZoneInformation", zone);
  if (zone[TimeZone.ignoresSummerTime]) return null;
  const key = wideText(zone.subarray(TimeZone.key));
  const region = textFrom((buffer, capacity) => win32(env, "GetUserDefaultGeoName", buffer, capacity));
  const table = new TextDecoder().decode(env.host.readFile(`${env.options.javaHome}/lib/tzmappings`) ?? undefined);
  const rows = table.split("\n").flatMap((line) => (line.startsWith(`${key}:`) ? [line.split(":")] : []));
  return (rows.find((row) => row[1] === region) ?? rows.find((row) => row[1] === "001"))?.[2] ?? null;
}

export const temporaryFolder = (env: NativeEnv): string => temporaryFolderOf(win32Of(env));
