/** JVMS §4.7.6. */
import { Access, classFlags } from "../access-flags.js";
import { Tag, type ConstantPool } from "../constant-pool.js";
import { Version } from "../version.js";
import type { FormatReader } from "./format-reader.js";
import { checkClassModifiers } from "./modifiers.js";

interface Entry {
  readonly inner: number;
  readonly outer: number;
  readonly name: number;
  readonly flags: number;
}

export function checkInnerClasses(reader: FormatReader, length: number): void {
  const count = reader.u2();
  reader.need(8 * count);
  const entries = Array.from({ length: count }, () => checkEntry(reader));
  if (reader.version < Version.java5) return;
  if (repeatsAnEntry(reader.pool, entries)) reader.fail("Duplicate entry in InnerClasses attribute");
  reader.expectLength(length, 2 + 8 * count, "Wrong InnerClasses attribute length");
}

function checkEntry(reader: FormatReader): Entry {
  const inner = reader.index(Tag.Class, "inner_class_info_index % has bad constant type");
  const outer = reader.optionalIndex(Tag.Class, "outer_class_info_index % has bad constant type");
  if (outer !== 0 && reader.pool.className(outer)[0] === "[") reader.fail("Outer class is an array class");
  const name = reader.optionalIndex(Tag.Utf8, "inner_name_index % has bad constant type");
  if (inner === outer) reader.fail("Class is both outer and inner class");
  const written = reader.u2();
  const flags = classFlags(written, reader.version) | (written & (Access.private | Access.protected | Access.static));
  checkClassModifiers(reader, flags);
  return { inner, outer, name, flags };
}

/**
 * HotSpot ignores the rest of a table once it finds a class that encloses itself or that has two different entries.
 * So only the first class to be listed twice can be an error.
 */
function repeatsAnEntry(pool: ConstantPool, entries: Entry[]): boolean {
  const nextEntries = new Map<number, Entry>();
  let first = -1;
  let isExactCopy = false;
  for (let at = entries.length - 1; at >= 0; at--) {
    const entry = entries[at];
    const next = nextEntries.get(entry.inner);
    nextEntries.set(entry.inner, entry);
    if (!next) continue;
    first = at;
    isExactCopy = next.outer === entry.outer && next.name === entry.name && next.flags === entry.flags;
  }
  return isExactCopy && !leadsToCycle(pool, entries, entries.slice(0, first + 1));
}

function leadsToCycle(pool: ConstantPool, entries: Entry[], starts: Entry[]): boolean {
  const byName = new Map(entries.toReversed().map((entry) => [pool.className(entry.inner), entry]));
  const reachedFrom = new Map<Entry, Entry>();
  return starts.some((start) => {
    let entry: Entry | undefined = start;
    while (entry && !reachedFrom.has(entry)) {
      reachedFrom.set(entry, start);
      entry = entry.outer === 0 ? undefined : byName.get(pool.className(entry.outer));
    }
    return entry !== undefined && reachedFrom.get(entry) === start;
  });
}
