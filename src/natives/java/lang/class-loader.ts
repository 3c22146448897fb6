import type { ClassLoader } from "../../../classes/class-loader.js";
import { initialize } from "../../../classes/initialization.js";
import { link } from "../../../classes/linking/linking.js";
import { nestHostOf } from "../../../classes/linking/nests.js";
import { defineClass, findClass } from "../../../classes/loading/loading.js";
import type { MethodArea } from "../../../classes/method-area.js";
import type { Handle } from "../../../classes/objects/handle.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { assertionDirectives } from "./assertion-status.js";

/** The flags of `Lookup.ClassOption`, and the one for hidden classes. */
const DefineFlag = { nestmate: 1, hidden: 2, strong: 4 } as const;

export const classLoaderNatives = nativesOf("java/lang/ClassLoader", {
  "static registerNatives()V"() {},

  "static defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;":
    (env, loader, name, bytes, offset, length, domain, source) =>
      defineOrdinaryClass(env, loader, name, bytes.bytes(offset, length), domain, source.textOrNull),

  "static defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"(
    env,
    loader,
    name,
    buffer,
    offset,
    length,
    domain,
    source,
  ) {
    const bytes = env.nativeMemory.bytes(Number(buffer.getLong("address")) + offset, length);
    return defineOrdinaryClass(env, loader, name, bytes, domain, source.textOrNull);
  },

  /** Serves `Lookup.defineClass` and `Lookup.defineHiddenClass`. */
  *"static defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;"(
    env,
    _loader,
    lookupMirror,
    name,
    bytes,
    offset,
    length,
    protectionDomain,
    shouldInitialize,
    flags,
    classData,
  ) {
    const lookup = lookupMirror.mirroredClass;
    const nestHost = flags & DefineFlag.nestmate ? yield* nestHostOf(lookup) : null;
    const type = yield* defineClass(env.area, {
      loader: lookup.loader,
      name: internalName(name),
      bytes: bytes.bytes(offset, length).slice(),
      source: nestHost?.externalName ?? "__JVM_LookupDefineClass__",
      protectionDomain,
      hidden: flags & DefineFlag.hidden ? { isStrong: (flags & DefineFlag.strong) !== 0, nestHost } : undefined,
    });
    const { mirror } = type;
    mirror.setObject("classData", classData);
    yield* shouldInitialize ? initialize(type) : link(type);
    return mirror;
  },

  *"static findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;"({ area }, name) {
    if (name.isNull) return null;
    return (yield* findClass(area, area.bootLoader, announce(area, area.bootLoader, name)))?.mirror ?? null;
  },

  "findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;"({ area }, self, name) {
    const loader = area.loaderOf(self);
    if (name.isNull) return null;
    const internal = announce(area, loader, name);
    const type = loader.classes.get(internal);
    if (!type && loader.isPermanent) loader.sought.add(internal);
    return type?.mirror ?? null;
  },

  "static retrieveDirectives()Ljava/lang/AssertionStatusDirectives;": assertionDirectives,
});

/** Delegation is Java code, but each loader on its way starts with one of two native methods. Gives the name in internal form. */
function announce(area: MethodArea, loader: ClassLoader, name: Handle): string {
  const internal = internalName(name)!;
  area.events.loaderAsked?.(loader, internal);
  return internal;
}

/** `bytes` may be a view of the heap. */
export function* defineOrdinaryClass(
  { area }: NativeEnv,
  loader: Handle,
  name: Handle,
  bytes: Uint8Array,
  protectionDomain: Handle,
  source: string | null,
): Routine<Handle> {
  const type = yield* defineClass(area, {
    bytes: bytes.slice(),
    loader: area.loaderOf(loader),
    name: internalName(name),
    source: source ?? "__JVM_DefineClass__",
    protectionDomain,
  });
  return type.mirror;
}

function internalName(name: Handle): string | null {
  return name.textOrNull?.replaceAll(".", "/") ?? null;
}
