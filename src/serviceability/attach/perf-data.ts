// The file from which `jps` and `jcmd -l` learn of a VM, in version 2.0 of HotSpot's format. It holds constants only.

import type { Handle } from "../../classes/objects/handle.js";
import { callStatic } from "../../classes/static-calls.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { hasType, S_IFDIR } from "../../host/file-system.js";
import { orElse } from "../../host/host-error.js";
import { KB } from "../../memory/address-map.js";
import { alignUp } from "../../memory/record.js";
import type { NativeEnv } from "../../natives/env.js";
import { vmProperties } from "../../natives/jdk/internal/util/system-props.js";
import { nativesOf } from "../../natives/native-method.js";
import { PERF_DATA_PREFIX, removeIfThere, SHARED_FOLDER, writeNewFile } from "./files.js";

const MAGIC = 0xcafec0c0;
const PROLOGUE_BYTES = 32;
const ENTRY_HEADER_BYTES = 20;
/** A reader maps the file, and wants whole pages of any size. */
const FILE_ALIGNMENT = 64 * KB;
/** An entry's type, flags, units and variability: bytes, supported, a string, constant. */
const CONSTANT_TEXT = [0x42, 1, 5, 1];
const WRITABLE_BY_OTHERS = 0o022;

function perfData(env: NativeEnv): Uint8Array {
  const { properties, inputArguments, flags } = env.options;
  const texts = [
    ["sun.rt.javaCommand", properties.get("sun.java.command") ?? ""],
    ["java.rt.vmArgs", inputArguments.join(" ")],
    ["java.rt.vmFlags", ""],
    // The first digit says whether tools may attach.
    ["sun.rt.jvmCapabilities", (flags.DisableAttachMechanism ? "0" : "1").padEnd(64, "0")],
    ...[...vmProperties(env)]
      .filter(([name]) => name.startsWith("java.vm."))
      .map(([name, value]) => [`java.property.${name}`, value]),
  ];
  const entries = texts.map((pair) => pair.map((text) => new TextEncoder().encode(`${text}\0`)));
  const sizeOf = ([name, value]: Uint8Array[]) => alignUp(ENTRY_HEADER_BYTES + name.length + value.length, 8);
  const used = entries.reduce((sum, entry) => sum + sizeOf(entry), PROLOGUE_BYTES);
  const bytes = new Uint8Array(alignUp(used, FILE_ALIGNMENT));
  const words = new Int32Array(bytes.buffer);
  new DataView(bytes.buffer).setUint32(0, MAGIC);
  // Little-endian, the version, and ready to be read.
  bytes.set([1, 2, 0, 1], 4);
  words.set([used, 0, 0, 0, PROLOGUE_BYTES, entries.length], 2);
  let at = PROLOGUE_BYTES;
  for (const entry of entries) {
    const [name, value] = entry;
    words.set([sizeOf(entry), ENTRY_HEADER_BYTES, value.length, 0, ENTRY_HEADER_BYTES + name.length], at / 4);
    bytes.set(CONSTANT_TEXT, at + 12);
    bytes.set(name, at + ENTRY_HEADER_BYTES);
    bytes.set(value, at + ENTRY_HEADER_BYTES + name.length);
    at += sizeOf(entry);
  }
  return bytes;
}

/** Gives the file's path, or null if the user has no safe folder for it. Files that killed VMs have left are removed. */
export function publishPerfData(env: NativeEnv): string | null {
  const { host } = env;
  const { files, system, processes } = host;
  const { uid, name } = system.user();
  if (name === null) return null;
  const folder = `${SHARED_FOLDER}/${PERF_DATA_PREFIX}${name}`;
  orElse(() => files.makeDirectory(folder, 0o755), undefined);
  const status = files.status(folder, false);
  if (!hasType(status, S_IFDIR) || status!.uid !== uid || status!.mode & WRITABLE_BY_OTHERS) return null;
  for (const pid of files.list(folder).filter((entry) => /^\d+$/.test(entry)))
    if (Number(pid) === system.pid || !processes.status(Number(pid))) removeIfThere(host, `${folder}/${pid}`);
  const path = `${folder}/${system.pid}`;
  writeNewFile(host, path, perfData(env));
  return path;
}

/** A copy of a VM's file as it is now. 0 stands for this VM. */
function readPerfData(env: NativeEnv, pid: number): Routine<Handle> {
  const { host, area, objects } = env;
  const folders = orElse(() => host.files.list(SHARED_FOLDER), []).filter((name) => name.startsWith(PERF_DATA_PREFIX));
  const bytes =
    pid === 0 ? perfData(env) : folders.map((name) => host.readFile(`${SHARED_FOLDER}/${name}/${pid}`)).find(Boolean);
  if (!bytes) throw javaLang("IllegalArgumentException", "Could not map vmid to user Name");
  return callStatic(area.bootClass("java/nio/ByteBuffer"), "wrap([B)Ljava/nio/ByteBuffer;", objects.newBytes(bytes));
}

export const perfDataNatives = nativesOf("jdk/internal/perf/Perf", {
  "attach(Ljava/lang/String;II)Ljava/nio/ByteBuffer;": (env, _self, _user, pid) => readPerfData(env, pid),
  "attach0(I)Ljava/nio/ByteBuffer;": (env, _self, pid) => readPerfData(env, pid),
  /** The copy is the collector's to free. */
  "detach(Ljava/nio/ByteBuffer;)V"() {},
});
