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

/** The locale that the environment selects for a category. It is taken at its word, installed or not. */
export function localeOf(environment: ReadonlyMap<string, string>, category: "LC_CTYPE" | "LC_MESSAGES"): PosixLocale {
  const name = ["LC_ALL", category, "LANG"].map((variable) => environment.get(variable)).find(Boolean) ?? "C";
  const parts: (string | undefined)[] = /^([a-z]{2,3}|C|POSIX)(?:_(\w+))?(?:\.([\w-]+))?(?:@(\w+))?$/.exec(name) ?? [];
  const [, language = "C", country = null, encoding, modifier = ""] = parts;
  const isPortable = language === "C" || language === "POSIX";
  return {
    language: isPortable ? "en" : language,
    country,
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
