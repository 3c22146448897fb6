import { call, type CallArgument, callVirtual } from "../../classes/calls.js";
import type { JavaClass } from "../../classes/java-class.js";
import type { Handle } from "../../classes/objects/handle.js";
import { writeValue } from "../../classes/objects/values.js";
import { callStatic, construct, throwableOf } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";
import { startModuleSystem } from "../boot.js";
import type { SnapshotState } from "./snapshot.js";

/** The encoding of a snapshot's standard streams. */
const SNAPSHOT_ENCODING = "UTF-8";
/** From this release on, the streams' encodings are the properties `stdout.encoding` and `stderr.encoding`. */
const STREAM_ENCODING_RELEASE = 19;

/** The module options that only add to a finished layer. */
const ADJUSTS_LAYER = /^jdk\.module\.(add(reads|exports|opens)|(enable|illegal)\.native\.access)/;

/**
 * Takes the place of boot. A snapshot knows nothing of this run, so the library's own code does again each step of boot
 * that depends on it. Returns false if the module system could not be set up.
 */
export function* finishRestoring(env: NativeEnv, state: SnapshotState): Routine<boolean> {
  const { area, objects, memory, thread } = env;
  thread.object = memory.word(state.mainThreadSlot);
  env.scheduler.publishCurrent();

  const properties = yield* renewProperties(env);
  const property = (name: string) => callVirtual(properties, "getProperty(Ljava/lang/String;)Ljava/lang/String;", name);
  for (const [name, slot] of Object.entries(state.placeholderSlots))
    overwrite(objects.handleAt(slot), yield* property(name));
  yield* renewStandardStreams(env, property);
  const locale = area.bootClass("java/util/Locale");
  setStatic(locale, "defaultLocale", yield* callStatic(locale, "initDefault()Ljava/util/Locale;"));
  for (const name of ["defaultDisplayLocale", "defaultFormatLocale"]) setStatic(locale, name, null);
  yield* setClassPath(env, yield* property("java.class.path"));
  drawSalt(env);

  for (const { method, args } of state.deferredCalls) {
    const restored = args.map((arg) =>
      typeof arg === "object" ? objects.handleAt(arg.slot) : typeof arg === "string" ? BigInt(arg) : arg,
    );
    yield* call(area.methodAt(method), ...restored);
  }
  return yield* state.hasLayer ? adjustLayer(env) : startModuleSystem(env);
}

/** The start of `System.initPhase1`. */
function* renewProperties({ area, memory }: NativeEnv): Routine<Handle> {
  const system = area.bootClass("java/lang/System");
  const vm = area.bootClass("jdk/internal/misc/VM");
  const given = yield* callStatic(area.bootClass("jdk/internal/util/SystemProps"), "initProperties()Ljava/util/Map;");
  yield* callStatic(area.bootClass("java/lang/VersionProps"), "init(Ljava/util/Map;)V", given);

  const { offset } = vm.field("initLevel");
  const level = memory.int(offset);
  memory.setWord(offset, 0);
  setStatic(vm, "savedProps", null);
  yield* callStatic(vm, "saveProperties(Ljava/util/Map;)V", given);
  memory.setWord(offset, level);

  const properties = yield* callStatic(system, "createProperties(Ljava/util/Map;)Ljava/util/Properties;", given);
  setStatic(system, "props", properties);
  yield* callStatic(area.bootClass("jdk/internal/util/StaticProperty"), "<clinit>()V");
  return properties;
}

/** Whoever holds the placeholder then holds the value. */
function overwrite(placeholder: Handle, value: Handle): void {
  placeholder.setObject("value", value.getObject("value"));
  placeholder.setBoolean("coder", value.getBoolean("coder"));
  placeholder.setInt("hash", 0);
}

function* renewStandardStreams(
  { area, objects, image }: NativeEnv,
  property: (name: string) => Routine<Handle>,
): Routine {
  const system = area.bootClass("java/lang/System");
  setStatic(system, "lineSeparator", yield* property("line.separator"));
  const defaultEncoding = (yield* property("file.encoding")).text;
  if (defaultEncoding !== SNAPSHOT_ENCODING) {
    const charset = area.bootClass("java/nio/charset/Charset");
    setStatic(charset, "defaultCharset", null);
    yield* callStatic(charset, "defaultCharset()Ljava/nio/charset/Charset;");
  }

  const descriptor = area.bootClass("java/io/FileDescriptor");
  for (const [fd, name] of ["in", "out", "err"].entries()) {
    objects
      .handleAt(descriptor.field(name).offset)
      .setBoolean("append", yield* callStatic(descriptor, "getAppend(I)Z", fd));
    if (name === "in") continue;
    const encoding = yield* property(
      `${image.featureVersion < STREAM_ENCODING_RELEASE ? "sun." : ""}std${name}.encoding`,
    );
    if ((encoding.textOrNull ?? defaultEncoding) === SNAPSHOT_ENCODING) continue;
    const file = objects.handleAt(system.field(name).offset).getObject("out").getObject("out");
    const stream = (yield* callNamed(system, "newPrintStream", file, encoding)) as Handle;
    const holders = name === "err" ? [name, "initialErr", "initialErrStream"] : [name];
    for (const holder of holders) if (system.findField(holder)) setStatic(system, holder, stream);
  }
}

/** An empty class path means the working folder, unless the program is a module. */
function* setClassPath(env: NativeEnv, classPath: Handle): Routine {
  const { area, options } = env;
  const isNone = !options.properties.get("java.class.path") && options.properties.has("jdk.module.main");
  const type = area.bootClass("jdk/internal/loader/URLClassPath");
  const path = yield* construct(type, "(Ljava/lang/String;Z)V", isNone ? null : classPath, false);
  applicationLoader(env).setObject("ucp", path);
}

/** A snapshot has it without a class path. */
export function applicationLoader({ area, objects }: NativeEnv): Handle {
  return objects.handleAt(area.bootClass("jdk/internal/loader/ClassLoaders").field("APP_LOADER").offset);
}

/** The end of `ModuleBootstrap.boot`. Each step also takes its options out of the properties. */
function* adjustLayer({ area, objects, options }: NativeEnv): Routine<boolean> {
  const names = [...options.properties.keys()];
  const bootstrap = () => area.bootClass("jdk/internal/module/ModuleBootstrap");
  if (names.includes("jdk.module.addmods.0")) yield* callNamed(bootstrap(), "addModules");
  if (!names.some((name) => ADJUSTS_LAYER.test(name))) return true;
  const system = area.bootClass("java/lang/System");
  const layer = objects.handleAt(system.field("bootLayer").offset);
  try {
    yield* callNamed(bootstrap(), "<clinit>");
    for (const step of ["addExtraReads", "addExtraExportsAndOpens", "addEnableNativeAccess"])
      yield* callNamed(bootstrap(), step, layer);
    return true;
  } catch (error) {
    const heading = "Error occurred during initialization of boot layer";
    yield* callNamed(system, "logInitException", false, false, heading, yield* throwableOf(area, error));
    return false;
  }
}

/** The order in which `Set.of` and `Map.of` iterate differs from run to run. Their layout does not depend on it. */
export function drawSalt({ area, memory, host }: NativeEnv): void {
  const type = area.bootClass("java/util/ImmutableCollections");
  const salt = Math.imul(host.epochMs() * 1000, 0x9e3779b1) >>> 0;
  writeValue(memory, type.field("SALT32L").offset, "J", BigInt(salt));
  writeValue(memory, type.field("REVERSE").offset, "Z", (salt & 0x100) === 0);
}

function setStatic(type: JavaClass, name: string, value: Handle | null): void {
  type.area.memory.setWord(type.field(name).offset, value?.address ?? 0);
}

/** For a static method whose descriptor differs between the libraries. */
function callNamed(type: JavaClass, name: string, ...args: CallArgument[]): Routine<unknown> {
  const method = type.methods.find((each) => each.name === name);
  if (!method) throw new Error(`the class library has no method ${type.name}.${name}`);
  return call(method, ...args);
}
