// Writes a shared library that has no code: only a name, and symbols whose values are addresses in this process.
import { DYNAMIC_ENTRY_SIZE, ElfSymbol, FIRST_VERSION, Tag } from "./elf.js";

const MAGIC = 0x464c457f;
const SHARED_OBJECT = 3;
const MACHINE = process.arch === "x64" ? 62 : 183;
const Segment = { load: 1, dynamic: 2, stack: 0x6474e551, readWrite: 6, size: 56, alignment: 65536 };
const HEADER_SIZE = 64;
const GLOBAL_FUNCTION = 0x12;
const ABSOLUTE_SECTION = 0xfff1;
/** Each part has this much room. */
const PART_SIZE = 512;
const PARTS = ["header", "dynamic", "symbols", "hash", "symbolVersions", "versions", "strings"] as const;

const startOf = (part: (typeof PARTS)[number]): number => PARTS.indexOf(part) * PART_SIZE;

export function symbolLibrary(name: string, version: string, symbols: Readonly<Record<string, number>>): Uint8Array {
  const file = Buffer.alloc(PARTS.length * PART_SIZE);
  /** Writes a structure whose members have these sizes in bytes. */
  const write = (at: number, sizes: string, ...values: number[]): void =>
    values.forEach((value, index) => {
      const size = Number(sizes[index]);
      file.set(new Uint8Array(BigUint64Array.of(BigInt(value)).buffer, 0, size), at);
      at += size;
    });
  const entries = Object.entries(symbols);
  const strings = ["", name, version, ...Object.keys(symbols), ""].join("\0");
  const offsetOf = (text: string): number => strings.indexOf(`\0${text}\0`) + 1;
  file.write(strings, startOf("strings"));

  // 64 bits, little-endian, the first version of ELF, and three segments.
  write(
    0,
    "41111822488842222",
    MAGIC,
    2,
    1,
    1,
    0,
    0,
    SHARED_OBJECT,
    MACHINE,
    1,
    0,
    HEADER_SIZE,
    0,
    0,
    HEADER_SIZE,
    Segment.size,
    3,
  );
  const segments = [
    [Segment.load, 0, file.length],
    [Segment.dynamic, startOf("dynamic"), PART_SIZE],
    [Segment.stack, 0, 0],
  ];
  segments.forEach(([type, start, size], index) => {
    const at = HEADER_SIZE + index * Segment.size;
    write(at, "44888888", type, Segment.readWrite, start, start, start, size, size, Segment.alignment);
  });
  const dynamic = [
    ...(["symbols", "hash", "symbolVersions", "versions", "strings"] as const).map((part) => [
      Tag[part],
      startOf(part),
    ]),
    [Tag.name, offsetOf(name)],
    [Tag.stringsSize, strings.length],
    [Tag.symbolSize, ElfSymbol.size],
    [Tag.versionCount, 1],
  ];
  dynamic.forEach((entry, index) => write(startOf("dynamic") + index * DYNAMIC_ENTRY_SIZE, "88", ...entry));

  // The hash table has one bucket, whose chain runs from the last symbol to the first.
  write(startOf("hash"), "444", 1, entries.length + 1, entries.length);
  entries.forEach(([symbol, address], previous) => {
    const index = previous + 1;
    write(
      startOf("symbols") + index * ElfSymbol.size,
      "41128",
      offsetOf(symbol),
      GLOBAL_FUNCTION,
      0,
      ABSOLUTE_SECTION,
      address,
    );
    write(startOf("hash") + 4 * (3 + index), "4", previous);
    write(startOf("symbolVersions") + 2 * index, "2", FIRST_VERSION);
  });
  // An `Elf64_Verdef` of 20 bytes, and its one name.
  write(startOf("versions"), "222244444", 1, 0, FIRST_VERSION, 1, elfHash(version), 20, 0, offsetOf(version), 0);
  return file;
}

function elfHash(text: string): number {
  let hash = 0;
  for (const byte of Buffer.from(text)) {
    hash = (hash << 4) + byte;
    hash = (hash ^ ((hash >>> 24) & 0xf0)) & 0x0fffffff;
  }
  return hash;
}
