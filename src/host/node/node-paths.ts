import { readFileSync } from "node:fs";
import { orElse } from "../host-error.js";
import { encodeSystemText } from "../system-text.js";
import { systemCall } from "./node-errors.js";

/** A path as Node's file functions take it: as bytes if it is not UTF-8. */
export function nodePath(path: string): string | Buffer {
  return path.isWellFormed() ? path : Buffer.from(encodeSystemText(path));
}

/** The text of one of the system's own files, or nothing where this system lacks it. */
export function readText(path: string): string {
  return orElse(() => systemCall(() => readFileSync(path, "utf8")), "");
}
