// Which locales glibc has, read from its files: loading the C library to ask would slow every start.
import { closeSync, existsSync, openSync, readSync } from "node:fs";

const LOCALE_FOLDER = "/usr/lib/locale";

/** The words of the archive's header, of an entry in its table of names, and of a locale's record. */
const Archive = { namesAt: 2, nameCount: 4, stringsAt: 5, stringBytes: 6, words: 7 };
const NameEntry = { nameAt: 1, recordAt: 2, words: 3 };
const RECORD_CTYPE_AT = 1;
/** The word of `LC_CTYPE` data that says where its encoding's name is. */
const CTYPE_CODESET_AT = 16;
const LONGEST_CODESET = 64;
const WORD = 4;

type Read = (position: number, length: number) => Buffer;

/** glibc compares the names of encodings by their letters and digits alone. */
const normalized = (codeset: string): string => codeset.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The encoding of a locale. Null if it is not installed, and undefined on a system that takes any name. */
export function installedEncoding(name: string): string | null | undefined {
  if (!existsSync("/etc/ld.so.cache") && !existsSync(LOCALE_FOLDER)) return undefined;
  const [, language, territory = "", codeset = "", modifier = ""] = /^([^_.@]*)(_[^.@]*)?(\.[^@]*)?(@.*)?$/s.exec(
    name,
  )!;
  const canonical = codeset && `.${normalized(codeset)}`;
  if (language + territory + canonical === "C.utf8") return "UTF-8";

  const { LOCPATH } = process.env;
  const archived = LOCPATH
    ? null
    : withFile(`${LOCALE_FOLDER}/locale-archive`, (read) =>
        inArchive(read, language + territory + canonical + modifier),
      );
  if (archived) return archived;
  // A folder's name may leave out any part but the language.
  for (const end of new Set([modifier, ""]))
    for (const start of new Set([language + territory, language]))
      for (const middle of new Set([codeset, canonical, ""]))
        for (const folder of [...(LOCPATH?.split(":") ?? []), LOCALE_FOLDER]) {
          const found = withFile(`${folder}/${start}${middle}${end}/LC_CTYPE`, (read) => codesetAt(read, 0));
          if (found) return !codeset || normalized(found) === normalized(codeset) ? found : null;
        }
  return null;
}

function inArchive(read: Read, name: string): string | null {
  const header = read(0, Archive.words * WORD);
  const stringsAt = wordOf(header, Archive.stringsAt);
  const strings = `\0${read(stringsAt, wordOf(header, Archive.stringBytes)).toString("latin1")}`;
  const place = strings.indexOf(`\0${name}\0`);
  if (place < 0) return null;
  const names = read(wordOf(header, Archive.namesAt), wordOf(header, Archive.nameCount) * NameEntry.words * WORD);
  for (let entry = 0; entry < names.length / WORD; entry += NameEntry.words) {
    const record = wordOf(names, entry + NameEntry.recordAt);
    if (record !== 0 && wordOf(names, entry + NameEntry.nameAt) === stringsAt + place)
      return codesetAt(read, wordOf(read(record + RECORD_CTYPE_AT * WORD, WORD), 0));
  }
  return null;
}

function codesetAt(read: Read, ctype: number): string {
  const offset = wordOf(read(ctype + CTYPE_CODESET_AT * WORD, WORD), 0);
  return read(ctype + offset, LONGEST_CODESET)
    .toString("latin1")
    .split("\0")[0];
}

const wordOf = (bytes: Buffer, index: number): number => bytes.readUInt32LE(index * WORD);

/** A file that cannot be read holds no locale. */
function withFile(path: string, use: (read: Read) => string | null): string | null {
  if (!existsSync(path)) return null;
  let fd: number | undefined;
  try {
    const file = (fd = openSync(path, "r"));
    return use((position, length) => {
      const bytes = Buffer.alloc(length);
      readSync(file, bytes, 0, length, position);
      return bytes;
    });
  } catch {
    return null;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
