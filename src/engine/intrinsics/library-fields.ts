import { findBootClass } from "../../classes/loading/bootstrap-loader.js";
import type { MethodArea } from "../../classes/method-area.js";
import { LibraryGlobals } from "../../memory/globals.js";
import { record, WORD } from "../../memory/record.js";
import type { Value } from "../../wasm/value.js";
import { type Builder, classOf, type Place } from "../instructions/builder.js";
import { type Kind, Kinds } from "../kinds.js";
import { deferIf } from "./intrinsic.js";

const DIGESTS = "sun/security/provider";
const CIPHERS = "com/sun/crypto/provider";

/** The instance fields that intrinsics use, of classes that boot does not load: each one's class and name. */
const FIELDS = {
  md5State: [`${DIGESTS}/MD5`, "state"],
  sha1State: [`${DIGESTS}/SHA`, "state"],
  sha256State: [`${DIGESTS}/SHA2`, "state"],
  sha512State: [`${DIGESTS}/SHA5`, "state"],
  aesRoundKeys: [`${CIPHERS}/AESCrypt`, "K"],
  aesKey: [`${CIPHERS}/AESCrypt`, "lastKey"],
  embeddedCipher: [`${CIPHERS}/FeedbackCipher`, "embeddedCipher"],
  chainingBlock: [`${CIPHERS}/CipherBlockChaining`, "r"],
  counter: [`${CIPHERS}/CounterMode`, "counter"],
  keyStream: [`${CIPHERS}/CounterMode`, "encryptedCounter"],
  keyStreamUsed: [`${CIPHERS}/CounterMode`, "used"],
} as const;

export type LibraryField = keyof typeof FIELDS;

const Binding = record({ holder: WORD, offset: WORD });
if (LibraryGlobals.libraryFields + Object.keys(FIELDS).length * Binding.end > LibraryGlobals.lastResortSlot)
  throw new Error("there are more library fields than the globals have room for");

const recordOf = (field: LibraryField): number =>
  LibraryGlobals.libraryFields + Object.keys(FIELDS).indexOf(field) * Binding.end;

/** Runs when an intrinsic that names the field is first called. If the library lacks the field, the intrinsic always defers. */
export function bindLibraryField(area: MethodArea, name: string): void {
  const key = name as LibraryField;
  const [className, fieldName] = FIELDS[key];
  const field = (area.bootLoader.classes.get(className) ?? findBootClass(area, className))?.findField(fieldName);
  if (!field) return;
  area.memory.setWord(recordOf(key) + Binding.offset, field.offset);
  area.memory.setWord(recordOf(key) + Binding.holder, field.holder.address);
}

function recordWord(b: Builder, field: LibraryField, offset: number): Value {
  return b.load({ kind: Kinds.I, region: "anywhere", base: b.int(recordOf(field)), offset });
}

/** The object must have the field. */
export function libraryField(b: Builder, kind: Kind, object: Value, field: LibraryField): Place {
  const index = recordWord(b, field, Binding.offset);
  deferIf(b, index.isZero());
  return { kind, region: "anywhere", base: object, index };
}

export function referenceIn(b: Builder, object: Value, field: LibraryField): Value {
  return b.load(libraryField(b, Kinds.A, object, field));
}

/** Whether the object's class is the very one that declares the field. */
export function isHolderOf(b: Builder, object: Value, field: LibraryField): Value {
  return classOf(b, object).eq(recordWord(b, field, Binding.holder));
}
