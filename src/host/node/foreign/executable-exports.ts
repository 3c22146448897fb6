import { PAGE_SIZE, PROT_READ_EXECUTE } from "../linux/abi.js";
import { cString, RTLD_DEFAULT } from "./c-library.js";
import { ElfSymbol, FIRST_VERSION, Tag } from "./elf.js";
import { LoadedObject, type Process } from "./loaded-object.js";

const PROT_ALL = 0x7;
/** `napi` and `node` as words. Each thread that loads koffi looks for those functions again. */
const KEPT_PREFIXES = [0x6970616e, 0x65646f6e];

/**
 * Node's executable exports its own zlib, OpenSSL, libuv and more, and the dynamic linker prefers them to those of any
 * library. `RTLD_DEEPBIND` is no cure: it is lost on what a library loads by itself, as JNA does, and it binds `environ` and
 * `std::cout` to copies that nothing has set. So the exports get the value 0, which the linker passes over.
 *
 * `inKoffi` is an address in koffi, whose own calls to the executable are bound first.
 */
export function hideExecutableExports(process: Process, inKoffi: number): void {
  const { c } = process;
  for (const { name, place } of LoadedObject.named(process, LoadedObject.pathAt(process, inKoffi)!)!.imports("calls"))
    if (name.startsWith("uv_")) c.copyOut(place, BigUint64Array.of(BigInt(c.dlsym(RTLD_DEFAULT, cString(name)))), 8);

  const executable = LoadedObject.named(process, "")!;
  const { first, end } = executable.exported;
  if (first === end || executable.table(Tag.symbolVersions) === 0) return;
  const table = executable.table(Tag.symbols);
  const symbols = executable.view(table, end * ElfSymbol.size);
  const versions = executable.view(executable.table(Tag.symbolVersions), 2 * end);
  const names = executable.view(executable.table(Tag.strings), executable.valueOf(Tag.stringsSize) + 4);
  // Some builds have code in the same pages.
  const protect = (how: number) =>
    c.mprotect(table - (table % PAGE_SIZE), (table % PAGE_SIZE) + symbols.byteLength, how);
  if (protect(PROT_ALL) !== 0) return;
  for (let index = first, at = first * ElfSymbol.size; index < end; index++, at += ElfSymbol.size) {
    // One with a version is the executable's copy of a library's variable, which all must share.
    if (versions.getUint16(2 * index, true) >= FIRST_VERSION) continue;
    if (KEPT_PREFIXES.includes(names.getUint32(symbols.getUint32(at + ElfSymbol.name, true), true))) continue;
    symbols.setFloat64(at + ElfSymbol.value, 0);
  }
  protect(PROT_READ_EXECUTE);
}
