import type { Method } from "../../classes/method.js";
import type { Host } from "../../host/host.js";
import type { Memory } from "../../memory/memory.js";
import type { Monitors } from "../../threads/monitors.js";
import type { Helper } from "../instructions/builder.js";
import { ARRAY_COPY_HELPERS, ARRAY_COPY_INTRINSICS } from "./array-copy.js";
import { ARRAY_HELPERS, ARRAY_INTRINSICS } from "./arrays.js";
import { BASE64_HELPERS, BASE64_INTRINSICS } from "./base64.js";
import { BIG_INTEGER_HELPERS, BIG_INTEGER_INTRINSICS } from "./big-integers.js";
import { CHECKSUM_HELPERS, CHECKSUM_INTRINSICS } from "./checksums.js";
import { CLOCK_INTRINSICS, clockImports } from "./clocks.js";
import { CREATION_HELPERS, CREATION_INTRINSICS } from "./creation.js";
import { AES_INTRINSICS, AES_MODE_HELPERS, aesImports } from "./cryptography/aes-modes.js";
import { AES_HELPERS } from "./cryptography/aes.js";
import { CHACHA20_POLY1305_HELPERS, CHACHA20_POLY1305_INTRINSICS } from "./cryptography/chacha20-poly1305.js";
import { DIGEST_HELPERS, DIGEST_INTRINSICS } from "./cryptography/digests.js";
import { GHASH_HELPERS, GHASH_INTRINSICS } from "./cryptography/ghash.js";
import { FMA_HELPERS, FMA_INTRINSICS } from "./fused-multiply-add.js";
import { HASH_CODE_HELPERS, HASH_CODE_INTRINSICS } from "./hash-codes.js";
import type { Intrinsic } from "./intrinsic.js";
import { MONITOR_INTRINSICS, monitorImports } from "./monitors.js";
import { NUMBER_INTRINSICS } from "./numbers.js";
import { identityHash, OBJECT_INTRINSICS } from "./objects.js";
import { REFLECTED_ARRAY_HELPERS, REFLECTED_ARRAY_INTRINSICS } from "./reflected-arrays.js";
import { REFLECTION_INTRINSICS } from "./reflection.js";
import { STRICT_FUNCTIONS, STRICT_MATH_INTRINSICS } from "./strict-math.js";
import { STRING_CODING_HELPERS, STRING_CODING_INTRINSICS } from "./string-coding.js";
import { STRING_SEARCH_HELPERS, STRING_SEARCH_INTRINSICS } from "./string-search.js";
import { UNSAFE_HELPERS, UNSAFE_INTRINSICS } from "./unsafe.js";

/** In the order of their entries in the function table. */
export const INTRINSICS: readonly Intrinsic[] = [
  ...OBJECT_INTRINSICS,
  ...REFLECTION_INTRINSICS,
  ...NUMBER_INTRINSICS,
  ...UNSAFE_INTRINSICS,
  ...ARRAY_COPY_INTRINSICS,
  ...CREATION_INTRINSICS,
  ...STRICT_MATH_INTRINSICS,
  ...ARRAY_INTRINSICS,
  ...HASH_CODE_INTRINSICS,
  ...STRING_SEARCH_INTRINSICS,
  ...STRING_CODING_INTRINSICS,
  ...BIG_INTEGER_INTRINSICS,
  ...CHECKSUM_INTRINSICS,
  ...DIGEST_INTRINSICS,
  ...FMA_INTRINSICS,
  ...AES_INTRINSICS,
  ...GHASH_INTRINSICS,
  ...CHACHA20_POLY1305_INTRINSICS,
  ...BASE64_INTRINSICS,
  ...MONITOR_INTRINSICS,
  ...CLOCK_INTRINSICS,
  ...REFLECTED_ARRAY_INTRINSICS,
];

export const INTRINSIC_HELPERS: readonly Helper[] = [
  identityHash,
  ...ARRAY_COPY_HELPERS,
  ...UNSAFE_HELPERS,
  ...CREATION_HELPERS,
  ...ARRAY_HELPERS,
  ...HASH_CODE_HELPERS,
  ...STRING_SEARCH_HELPERS,
  ...STRING_CODING_HELPERS,
  ...BIG_INTEGER_HELPERS,
  ...CHECKSUM_HELPERS,
  ...DIGEST_HELPERS,
  ...FMA_HELPERS,
  ...BASE64_HELPERS,
  ...AES_HELPERS,
  ...AES_MODE_HELPERS,
  ...GHASH_HELPERS,
  ...CHACHA20_POLY1305_HELPERS,
  ...REFLECTED_ARRAY_HELPERS,
];

/** The helpers that are written in TypeScript. */
export function intrinsicImports(memory: Memory, host: Host, monitors: Monitors): WebAssembly.ModuleImports {
  return { ...STRICT_FUNCTIONS, ...clockImports(host), ...aesImports(memory, host), ...monitorImports(monitors) };
}

const INDICES = new Map(INTRINSICS.map(({ name }, index) => [name, index]));
const CLASSES = new Set(INTRINSICS.map(({ name }) => name.slice(0, name.indexOf("."))));

/** The method's place in `INTRINSICS`, or -1. */
export function intrinsicIndexOf(method: Method): number {
  const { holder } = method;
  if (!holder.loader.isBootstrap || !CLASSES.has(holder.name) || method.isRewritten) return -1;
  const index = INDICES.get(`${holder.name}.${method.signature}`);
  return index === undefined || (INTRINSICS[index].needsNative && !method.isNative) ? -1 : index;
}
