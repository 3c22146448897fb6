import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { launcherError } from "../vm/arguments/refusal.js";

/** The zip format's end-of-central-directory record, which only a comment may follow. */
const END_RECORD = { signature: "PK\x05\x06", size: 22, directorySizeAt: 12, maxComment: 0xffff };
/** Zip64 puts two more records between the directory and the end record. */
const ZIP64_RECORDS_SIZE = 56 + 20;

/** Refuses a `-jar` file that cannot be opened or lists no manifest, as `java` does before it starts a VM. */
export function checkJar(path: string): void {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch {
    throw launcherError(`Unable to access jarfile ${path}`);
  }
  try {
    if (!listsManifest(file)) throw launcherError(`Invalid or corrupt jarfile ${path}`);
  } finally {
    closeSync(file);
  }
}

function listsManifest(file: number): boolean {
  const stats = fstatSync(file);
  if (!stats.isFile()) return false;
  const tail = readBefore(file, stats.size, END_RECORD.size + END_RECORD.maxComment);
  if (tail.length < END_RECORD.size) return false;
  const end = tail.lastIndexOf(END_RECORD.signature, tail.length - END_RECORD.size, "latin1");
  if (end < 0) return false;
  const directorySize = tail.readUInt32LE(end + END_RECORD.directorySizeAt);
  const directory = readBefore(file, stats.size - tail.length + end, directorySize + ZIP64_RECORDS_SIZE);
  return directory.includes("META-INF/MANIFEST.MF");
}

function readBefore(file: number, end: number, maxLength: number): Buffer {
  const bytes = Buffer.alloc(Math.min(end, maxLength));
  readSync(file, bytes, 0, bytes.length, end - bytes.length);
  return bytes;
}
