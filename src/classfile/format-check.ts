import { ByteReader } from "./byte-reader.js";
import type { ClassFile } from "./class-file.js";
import { checkVersion, type SupportedVersions } from "./format/version.js";
import { parseClassFile, readVersion, UNKNOWN_NAME } from "./parser.js";

export interface CheckOptions extends SupportedVersions {
  /** The name the loader expects, in internal form, if it gave one. */
  readonly name: string | null;
}

/** JVMS §4.8. Parses bytes that nobody vouches for. */
export function checkClassFile(bytes: Uint8Array, options: CheckOptions): ClassFile {
  const name = options.name ?? UNKNOWN_NAME;
  const { majorVersion, minorVersion } = readVersion(new ByteReader(bytes), name);
  checkVersion(name, majorVersion, minorVersion, options);
  return parseClassFile(bytes, { name });
}
