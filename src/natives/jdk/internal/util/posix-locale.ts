import type { System } from "../../../../host/system.js";

/** The parts of a POSIX locale name, `language_COUNTRY.encoding@modifier`, as Java's properties spell them. */
export interface PosixLocale {
  readonly language: string;
  readonly country: string | null;
  readonly script: string | null;
  readonly variant: string | null;
  readonly encoding: string;
}

const ASCII = "ANSI_X3.4-1968";
const SCRIPTS = new Map([
  ["latin", "Latn"],
  ["iqtelif", "Latn"],
  ["cyrillic", "Cyrl"],
  ["arabic", "Arab"],
  ["devanagari", "Deva"],
]);

/** The variables that name a locale, each for one category. */
const CATEGORIES =
  "CTYPE MESSAGES NUMERIC TIME COLLATE MONETARY PAPER NAME ADDRESS TELEPHONE MEASUREMENT IDENTIFICATION";

/** The locales that the environment selects. As with `setlocale`, if any category's is not installed, all are the C locale. */
export function localesOf(system: System): { format: PosixLocale; display: PosixLocale } {
  const settings = system.regionalSettings ?? system.environment();
  const names = CATEGORIES.split(" ").map(
    (category) => settings.get("LC_ALL") || settings.get(`LC_${category}`) || settings.get("LANG") || "C",
  );
  const encodings = new Map(
    [...new Set(names)].map((name) => [name, /^(C|POSIX)$/.test(name) ? ASCII : system.localeEncoding?.(name)]),
  );
  const isInstalled = ![...encodings.values()].includes(null);
  const [format, display] = names
    .slice(0, 2)
    .map((name) => (isInstalled ? parse(name, encodings.get(name)) : parse("C")));
  return { format, display };
}

function parse(name: string, installedEncoding?: string | null): PosixLocale {
  const parts: (string | undefined)[] = /^([a-z]{2,3}|C|POSIX)(?:_(\w+))?(?:\.([\w-]+))?(?:@(\w+))?$/.exec(name) ?? [];
  const [, language = "C", country = null, named, modifier = ""] = parts;
  const encoding = installedEncoding ?? named;
  const isPortable = language === "C" || language === "POSIX";
  return {
    language: isPortable ? "en" : language,
    country: isPortable && !named ? "US" : country,
    script: SCRIPTS.get(modifier) ?? null,
    variant: modifier === "nynorsk" ? "NY" : modifier === "valencia" ? modifier : null,
    encoding: encoding
      ? codesetName(encoding)
      : isPortable
        ? ASCII
        : modifier === "euro"
          ? "ISO-8859-15"
          : "ISO-8859-1",
  };
}

/** Locale names spell an encoding loosely: `utf8`, `iso88591`, `euckr`. */
function codesetName(encoding: string): string {
  const name = encoding
    .toUpperCase()
    .replace(/^(UTF|EUC|KOI8)-?/, "$1-")
    .replace(/^ISO-?8859-?/, "ISO-8859-");
  return name === "EUC-JP" ? "EUC-JP-LINUX" : name;
}
