import { HostError } from "../../../../host/host-error.js";
import { decodeSystemText } from "../../../../host/system-text.js";
import { nativesOf } from "../../../native-method.js";
import { PointerTable, textAsBytes, textAt } from "../../../os/c-memory.js";
import { reporting } from "../../../os/host-errors.js";
import { unixException } from "./unix-exception.js";

/** Open files in the form of fstab(5). */
export class MountTables extends PointerTable<{ readonly lines: readonly string[]; position: number }> {
  nextLine(pointer: bigint): string | undefined {
    const table = this.get(pointer);
    return table.lines[table.position++];
  }
}

/** Blanks and backslashes in a field are written in octal. */
function unescapeField(field: string): string {
  return field.replace(/\\([0-7]{3})/g, (_, digits: string) => String.fromCharCode(parseInt(digits, 8)));
}

export const linuxNativeDispatcherNatives = reporting(
  unixException,
  nativesOf("sun/nio/fs/LinuxNativeDispatcher", {
    "static init()V"() {},
    "static setmntent0(JJ)J"(env, path) {
      const bytes = env.host.readFile(textAt(env, path));
      if (bytes === null) throw new HostError("ENOENT");
      return env.state(MountTables).add({ lines: decodeSystemText(bytes).match(/^[^#\s].*/gm) ?? [], position: 0 });
    },
    "static getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I"(env, table, entry) {
      const fields = env
        .state(MountTables)
        .nextLine(table)
        ?.split(/[ \t]+/);
      if (fields === undefined) return -1;
      ["name", "dir", "fstype", "opts"].forEach((name, i) =>
        entry.setObject(name, textAsBytes(env, unescapeField(fields[i] ?? ""))),
      );
      return 0;
    },
    "static endmntent(J)V": (env, table) => void env.state(MountTables).remove(table),
  }),
);
