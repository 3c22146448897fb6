// The registry. Its functions answer with an error's number, or 0, and the library passes names as C strings.
import type { Handle } from "../../classes/objects/handle.js";
import { HostError } from "../../host/host-error.js";
import { win32Number } from "../../host/windows/win32-error.js";
import { wideText } from "../../host/windows/win32.js";
import type { NativeEnv } from "../env.js";
import { type NativeClass, nativesOf } from "../native-method.js";
import { wideTextAt, win32 } from "./win32.js";

const HKEY_CLASSES_ROOT = -0x8000_0000;
const KEY_READ = 0x2_0019;
const REG_SZ = 1;
const RRF_RT_REG_SZ = 2;
const TYPE_BYTES = 512;

/** The sandbox has no registry, and that is an error like any other. */
function errorOf(...args: Parameters<typeof win32>): number {
  try {
    return win32(...args);
  } catch (error) {
    if (error instanceof HostError) return win32Number(error);
    throw error;
  }
}

/** The library spells the predefined keys without their sign. */
const keyOf = (key: bigint) => (key >> 31n === 1n ? BigInt.asIntN(32, key) : key);

function longsOf({ objects }: NativeEnv, ...values: (number | bigint)[]): Handle {
  const array = objects.newArray("[J", values.length);
  array.longs().set(values.map(BigInt));
  return array;
}

const enumerating =
  (name: "RegEnumKeyExA" | "RegEnumValueA") => (env: NativeEnv, key: bigint, index: number, capacity: number) => {
    const [bytes, length] = [new Uint8Array(capacity), Int32Array.of(capacity)];
    if (errorOf(env, name, keyOf(key), index, bytes, length, null, null, null, null)) return null;
    return env.objects.newBytes(bytes.subarray(0, length[0] + 1));
  };

export const registryNatives = (): NativeClass[] => [
  nativesOf("java/util/prefs/WindowsPreferences", {
    "static WindowsRegOpenKey(J[BI)[J"(env, parent, name, access) {
      const key = new BigInt64Array(1);
      const error = errorOf(env, "RegOpenKeyExA", keyOf(parent), name.bytes(), 0, access, key);
      return longsOf(env, key[0], error);
    },
    "static WindowsRegCreateKeyEx(J[B)[J"(env, parent, name) {
      const [key, outcome] = [new BigInt64Array(1), new Int32Array(1)];
      const error = errorOf(
        env,
        "RegCreateKeyExA",
        keyOf(parent),
        name.bytes(),
        0,
        null,
        0,
        KEY_READ,
        null,
        key,
        outcome,
      );
      return longsOf(env, key[0], error, outcome[0]);
    },
    "static WindowsRegCloseKey(J)I": (env, key) => errorOf(env, "RegCloseKey", keyOf(key)),
    "static WindowsRegFlushKey(J)I": (env, key) => errorOf(env, "RegFlushKey", keyOf(key)),
    "static WindowsRegDeleteKey(J[B)I": (env, key, name) => errorOf(env, "RegDeleteKeyA", keyOf(key), name.bytes()),
    "static WindowsRegDeleteValue(J[B)I": (env, key, name) => errorOf(env, "RegDeleteValueA", keyOf(key), name.bytes()),
    "static WindowsRegQueryValueEx(J[B)[B"(env, key, name) {
      const [type, size] = [new Int32Array(1), new Int32Array(1)];
      const query = (into: Uint8Array | null) =>
        errorOf(env, "RegQueryValueExA", keyOf(key), name.bytes(), null, type, into, size);
      if (query(null) || type[0] !== REG_SZ) return null;
      const value = new Uint8Array(size[0]);
      return query(value) ? null : env.objects.newBytes(value);
    },
    "static WindowsRegSetValueEx(J[B[B)I": (env, key, name, value) =>
      errorOf(env, "RegSetValueExA", keyOf(key), name.bytes(), 0, REG_SZ, value.bytes(), value.length),
    "static WindowsRegQueryInfoKey(J)[J"(env, key) {
      const [keys, longestKey, values, longestName] = [0, 1, 2, 3].map(() => new Int32Array(1));
      const figures = [keys, longestKey, null, values, longestName, null, null, null];
      const error = errorOf(env, "RegQueryInfoKeyA", keyOf(key), null, null, null, ...figures);
      return longsOf(env, keys[0], error, values[0], longestKey[0], longestName[0]);
    },
    "static WindowsRegEnumKeyEx(JII)[B": enumerating("RegEnumKeyExA"),
    "static WindowsRegEnumValue(JII)[B": enumerating("RegEnumValueA"),
  }),
  nativesOf("sun/nio/fs/RegistryFileTypeDetector", {
    "static queryStringValue(JJ)Ljava/lang/String;"(env, key, name) {
      const value = new Uint8Array(TYPE_BYTES);
      const place = [HKEY_CLASSES_ROOT, wideTextAt(env, key), wideTextAt(env, name)];
      return errorOf(env, "RegGetValueW", ...place, RRF_RT_REG_SZ, null, value, Int32Array.of(TYPE_BYTES))
        ? null
        : wideText(value);
    },
  }),
];
