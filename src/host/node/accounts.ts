import type { Account, AccountKind } from "../system.js";
import { encodeSystemText } from "../system-text.js";
import type { Libc } from "./libc.js";
import { Passwd } from "./linux/abi.js";
import { readText } from "./node-paths.js";

/** A user or a group, by id or by name. The C library also asks the machine's directory services. */
export function findAccount(
  libc: Libc,
  kind: AccountKind,
  key: number | string,
): (Account & { home?: string }) | undefined {
  if (!libc.isAvailable) {
    const lines = readText(kind === "user" ? "/etc/passwd" : "/etc/group").matchAll(
      /^([^:#\n]+):[^:\n]*:(\d+):(?:\d+:[^:\n]*:([^:\n]*))?/gm,
    );
    return Array.from(lines, ([, name, id, home]) => ({ name, id: Number(id), home })).find(
      ({ name, id }) => key === name || key === id,
    );
  }
  const { c, koffi } = libc;
  const entry =
    typeof key === "number"
      ? c[kind === "user" ? "getpwuid" : "getgrgid"](key)
      : c[kind === "user" ? "getpwnam" : "getgrnam"](encodeSystemText(`${key}\0`));
  if (entry === 0) return undefined;
  const field = (offset: number, type: string): unknown => koffi.decode(BigInt(entry), offset, type);
  const home = kind === "user" ? (field(Passwd.home, "str") as string) : undefined;
  return { id: field(Passwd.id, "uint32") as number, name: field(Passwd.name, "str") as string, home };
}
