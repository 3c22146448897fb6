// Rewrites a jimage file as `jlink --compress zip` would, but only where that is worth it. `host/runtime-image.ts` has the format.
import { closeSync, openSync, readFileSync, readSync, renameSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { Attribute, COMPRESSED_MAGIC, Compressed, decodeLocation, Header } from "../../src/host/runtime-image.js";

/** Every start, or every compilation, reads much of these. The last two are no modules, but the image's folders. */
const LEFT_ALONE = ["java.base", "jdk.compiler", "modules", "packages", ""];
/** A smaller resource gains little by itself, and packs better in a tarball together with its neighbours. */
const LEAST_SIZE = 2048;
/** It becomes the image's last string, which marks the image as done. */
const METHOD = Buffer.from("zip\0");

export function compressImage(path: string): void {
  if (isDone(path)) return;
  const image = readFileSync(path);
  const { count, offsetsAt, locationsAt, stringsAt, end } = layoutOf(image);
  const text = (offset: number) => image.toString("utf8", stringsAt + offset, image.indexOf(0, stringsAt + offset));
  const entries = Array.from({ length: count }, (_, slot) => {
    const oldOffset = image.readInt32LE(offsetsAt + 4 * slot);
    const location = decodeLocation(image, locationsAt + oldOffset);
    const start = end + location[Attribute.Offset];
    const content = image.subarray(start, start + (location[Attribute.CompressedSize] || location[Attribute.Size]));
    return { slot, oldOffset, location, content, module: text(location[Attribute.Module]) };
  }).sort((a, b) => a.location[Attribute.Offset] - b.location[Attribute.Offset]);

  for (const entry of entries) {
    const { location, content } = entry;
    if (!LEFT_ALONE.includes(entry.module) && content.length >= LEAST_SIZE && !location[Attribute.CompressedSize]) {
      const packed = compressed(content, end - stringsAt);
      if (packed.length < 0.9 * content.length) location[Attribute.CompressedSize] = (entry.content = packed).length;
    }
  }
  // Those that are not compressed pack better with nothing between them.
  entries.sort(
    (a, b) => Math.sign(a.location[Attribute.CompressedSize]) - Math.sign(b.location[Attribute.CompressedSize]),
  );

  // Offset 0 is the empty location.
  const locations = [0];
  const moved = new Map([[0, 0]]);
  const tables = Buffer.from(image.subarray(0, locationsAt));
  let position = 0;
  for (const { slot, oldOffset, location, content } of entries) {
    location[Attribute.Offset] = position;
    position += content.length;
    moved.set(oldOffset, locations.length);
    tables.writeInt32LE(locations.length, offsetsAt + 4 * slot);
    locations.push(...location.flatMap(encodeAttribute), 0);
  }
  // A folder holds the offsets of its children's locations. Only /packages/<name> holds something else.
  for (const { content } of entries.filter(({ module }) => module === "modules" || module === ""))
    for (let at = 0; at < content.length; at += 4) content.writeInt32LE(moved.get(content.readInt32LE(at))!, at);

  tables.writeUInt32LE(locations.length, Header.locationsSize);
  tables.writeUInt32LE(end - stringsAt + METHOD.length, Header.stringsSize);
  const index = [tables, Buffer.from(locations), image.subarray(stringsAt, end), METHOD];
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, Buffer.concat([...index, ...entries.map(({ content }) => content)]));
  renameSync(draft, path);
}

function layoutOf(header: Buffer) {
  const count = header.readUInt32LE(Header.tableLength);
  const locationsAt = Header.size + 8 * count;
  const stringsAt = locationsAt + header.readUInt32LE(Header.locationsSize);
  const end = stringsAt + header.readUInt32LE(Header.stringsSize);
  return { count, offsetsAt: Header.size + 4 * count, locationsAt, stringsAt, end };
}

function isDone(path: string): boolean {
  const fd = openSync(path, "r");
  const read = (position: number, length: number) => {
    const bytes = Buffer.alloc(length);
    readSync(fd, bytes, 0, length, position);
    return bytes;
  };
  const last = read(layoutOf(read(0, Header.size)).end - METHOD.length, METHOD.length);
  closeSync(fd);
  return last.equals(METHOD);
}

function compressed(content: Buffer, methodOffset: number): Buffer<ArrayBuffer> {
  const stream = deflateSync(content, { level: 9 });
  const header = Buffer.alloc(Compressed.headerSize);
  header.writeUInt32LE(COMPRESSED_MAGIC);
  header.writeUInt32LE(stream.length, Compressed.size);
  header.writeUInt32LE(content.length, Compressed.originalSize);
  header.writeUInt32LE(methodOffset, Compressed.method);
  header.writeInt32LE(-1, Compressed.settings);
  header[Compressed.isLastLayer] = 1;
  return Buffer.concat([header, stream]);
}

function encodeAttribute(value: number, kind: number): number[] {
  const bytes = [];
  for (; value > 0; value = Math.floor(value / 256)) bytes.unshift(value % 256);
  return bytes.length === 0 ? [] : [(kind << 3) | (bytes.length - 1), ...bytes];
}
