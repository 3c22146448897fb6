import type * as Koffi from "koffi";
import { decodeSystemText } from "../../system-text.js";
import { type CLibrary, cString, Rtld } from "./c-library.js";
import { DYNAMIC_ENTRY_SIZE, ElfSymbol, Relocation, Tag } from "./elf.js";

const RTLD_DI_LINKMAP = 2;
const LinkMap = { base: 0, dynamic: 16 };
/** `Dl_info`, in words. */
const SymbolInfo = { path: 0, size: 4 };

export interface Process {
  readonly koffi: typeof Koffi;
  readonly c: CLibrary;
}

/** A library or the executable, as the dynamic linker has it in memory. */
export class LoadedObject {
  readonly base: number;
  private readonly entries: [tag: number, value: number][] = [];

  /** By any name that `dlopen` knows it by; an empty one is the executable's. Null if it is not loaded. */
  static named(process: Process, name: string): LoadedObject | null {
    const handle = process.c.dlopen(name ? cString(name) : null, Rtld.lazy | Rtld.noLoad);
    if (handle === 0) return null;
    const linkMap = new BigUint64Array(1);
    process.c.dlinfo(handle, RTLD_DI_LINKMAP, linkMap);
    process.c.dlclose(handle);
    return new LoadedObject(process, Number(linkMap[0]));
  }

  /** The path of the object that holds an address, or null if none does. */
  static pathAt(process: Process, address: number): string | null {
    const info = new BigUint64Array(SymbolInfo.size);
    return process.c.dladdr(address, info) === 0 ? null : textAt(process, Number(info[SymbolInfo.path]));
  }

  private constructor(
    private readonly process: Process,
    linkMap: number,
  ) {
    this.base = this.long(linkMap + LinkMap.base);
    for (let entry = this.long(linkMap + LinkMap.dynamic); this.long(entry) !== 0; entry += DYNAMIC_ENTRY_SIZE)
      this.entries.push([this.long(entry), this.long(entry + 8)]);
  }

  /** The address of one of its tables, or 0. Only some dynamic linkers have added the base already. */
  table(tag: number): number {
    const value = this.valueOf(tag);
    return value !== 0 && value < this.base ? this.base + value : value;
  }

  /** The names of the libraries that it needs. */
  get dependencies(): string[] {
    return this.entries.filter(([tag]) => tag === Tag.needed).map(([, name]) => this.nameAt(name));
  }

  /** The symbols that it takes from other objects, each with the place where it keeps the address. */
  imports(kind: "calls" | "data"): { name: string; place: number }[] {
    const [table, size] =
      kind === "calls" ? [Tag.callRelocations, Tag.callRelocationsSize] : [Tag.relocations, Tag.relocationsSize];
    if (this.valueOf(size) === 0) return [];
    const relocations = this.view(this.table(table), this.valueOf(size));
    const imports = [];
    for (let at = 0; at < relocations.byteLength; at += Relocation.size) {
      const index = relocations.getUint32(at + Relocation.symbol, true);
      if (index === 0) continue;
      const symbol = this.table(Tag.symbols) + index * ElfSymbol.size;
      if (this.process.koffi.decode(BigInt(symbol + ElfSymbol.section), "uint16") !== 0) continue;
      const name = this.nameAt(this.process.koffi.decode(BigInt(symbol + ElfSymbol.name), "uint32") as number);
      imports.push({ name, place: this.base + Number(relocations.getBigUint64(at + Relocation.offset, true)) });
    }
    return imports;
  }

  /** The indices of the symbols that it exports, which are those in its GNU hash table. */
  get exported(): { first: number; end: number } {
    const table = this.table(Tag.gnuHash);
    if (table === 0) return { first: 0, end: 0 };
    const words = (address: number, count: number) => new Uint32Array(this.view(address, 4 * count).buffer);
    const [bucketCount, first, filterLongs] = words(table, 3);
    const buckets = table + 16 + 8 * filterLongs;
    let last = words(buckets, bucketCount).reduce((greatest, index) => Math.max(greatest, index), first);
    // A chain's last hash is odd.
    while (words(buckets + 4 * (bucketCount + last - first), 1)[0] % 2 === 0) last++;
    return { first, end: last + 1 };
  }

  valueOf(tag: number): number {
    return this.entries.find(([each]) => each === tag)?.[1] ?? 0;
  }

  view(address: number, length: number): DataView {
    return new DataView(this.process.koffi.view(BigInt(address), length));
  }

  private nameAt(offset: number): string {
    return textAt(this.process, this.table(Tag.strings) + offset);
  }

  private long(address: number): number {
    return Number(this.process.koffi.decode(BigInt(address), "uint64"));
  }
}

export function textAt({ c }: Process, address: number): string {
  const bytes = new Uint8Array(c.strlen(address));
  c.copyIn(bytes, address, bytes.length);
  return decodeSystemText(bytes);
}
