// Rewrites ct.sym, the zip of older releases' classes that `javac --release` reads, so that it packs well in a tarball.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { DirectoryEnd, DirectoryEntry, LocalHeader, STORED } from "../../src/host/zip-archive.js";

/** A smaller entry is stored, so that the tarball's compression sees how little it differs from its neighbours. */
const LEAST_SIZE = 1024;
/** The archive's comment, which marks it as done. */
const COMMENT = Buffer.from("Sorted by class");
/** A local header repeats these fields of the directory's entry, after its own signature. */
const REPEATED = [DirectoryEntry.version, DirectoryEntry.extraLength] as const;
const SIZES_FOLLOW_DATA = 8;

export function sortSymbols(path: string): void {
  const zip = readFileSync(path);
  if (zip.subarray(-COMMENT.length).equals(COMMENT)) return;
  const end = zip.subarray(-DirectoryEnd.size);
  if (end.readUInt32LE(0) !== DirectoryEnd.signature) throw new Error(`${path} is not a plain zip file`);
  const entries = [...entriesOf(zip, zip.length - end.length)];
  // A name starts with the releases that have the class in this form.
  entries.sort((one, other) => Buffer.compare(one.classPath, other.classPath));

  const parts: Buffer[] = [];
  let position = 0;
  for (const { record, name, data } of entries) {
    const isStored = record.readUInt16LE(DirectoryEntry.method) === STORED;
    const becomesStored = !isStored && record.readUInt32LE(DirectoryEntry.plainSize) < LEAST_SIZE;
    const content = becomesStored ? inflateRawSync(data) : data;
    if (becomesStored) record.writeUInt16LE(STORED, DirectoryEntry.method);
    record[DirectoryEntry.flags] &= ~SIZES_FOLLOW_DATA;
    record.writeUInt32LE(content.length, DirectoryEntry.compressedSize);
    record.writeUInt32LE(position, DirectoryEntry.localHeader);
    const header = Buffer.alloc(LocalHeader.size);
    record.copy(header, header.writeUInt32LE(LocalHeader.signature), ...REPEATED);
    parts.push(header, name, content);
    position += header.length + name.length + content.length;
  }
  end.writeUInt32LE(position, DirectoryEnd.directoryOffset);
  end.writeUInt16LE(COMMENT.length, DirectoryEnd.commentLength);
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, Buffer.concat([...parts, ...entries.map(({ record }) => record), end, COMMENT]));
  renameSync(draft, path);
}

function* entriesOf(zip: Buffer, end: number) {
  for (let at = zip.readUInt32LE(end + DirectoryEnd.directoryOffset); at < end;) {
    const lengthOf = (field: number) => zip.readUInt16LE(at + field);
    const nameEnd = at + DirectoryEntry.size + lengthOf(DirectoryEntry.nameLength);
    const record = zip.subarray(
      at,
      nameEnd + lengthOf(DirectoryEntry.extraLength) + lengthOf(DirectoryEntry.commentLength),
    );
    const name = zip.subarray(at + DirectoryEntry.size, nameEnd);
    const header = record.readUInt32LE(DirectoryEntry.localHeader);
    const start = header + LocalHeader.size + name.length + zip.readUInt16LE(header + LocalHeader.extraLength);
    const data = zip.subarray(start, start + record.readUInt32LE(DirectoryEntry.compressedSize));
    yield { record, name, data, classPath: name.subarray(name.indexOf("/")) };
    at += record.length;
  }
}
