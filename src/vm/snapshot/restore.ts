import { call, callVirtual } from "../../classes/calls.js";
import type { Handle } from "../../classes/objects/handle.js";
import { writeValue } from "../../classes/objects/values.js";
import { callStatic, construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";
import { platformProperties } from "../../natives/jdk/internal/util/system-props.js";
import { isBootProperty } from "./boot-inputs.js";
import type { SnapshotState } from "./snapshot.js";

/** Takes the place of boot: gives the restored library what belongs to this run, and starts its threads. */
export function* finishRestoring(env: NativeEnv, state: SnapshotState): Routine {
  const { area, objects, memory, options, thread } = env;
  thread.object = memory.word(state.mainThreadSlot);
  env.scheduler.publishCurrent();

  const platform = platformProperties(env.host);
  const defaults = ["user.dir", "user.home", "java.io.tmpdir"].map(
    (name) => [name, platform[name.replaceAll(".", "_")]!] as const,
  );
  const values = new Map([...defaults, ["java.class.path", ""], ...options.properties]);
  const properties = objects.handleAt(area.bootClass("java/lang/System").field("props").offset);
  for (const name of Object.keys(state.placeholderSlots)) {
    overwrite(objects.handleAt(state.placeholderSlots[name]), values.get(name) ?? "");
    if (!values.has(name)) yield* callVirtual(properties, "remove(Ljava/lang/Object;)Ljava/lang/Object;", name);
  }
  for (const [name, value] of options.properties) {
    if (isBootProperty(name) || Object.hasOwn(state.placeholderSlots, name)) continue;
    yield* callVirtual(properties, "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", name, value);
  }
  yield* setClassPath(env, values.get("java.class.path")!);
  yield* describeStandardStreams(env);
  drawSalt(env);
  for (const { method, args } of state.deferredCalls) {
    const restored = args.map((arg) =>
      typeof arg === "object" ? objects.handleAt(arg.slot) : typeof arg === "string" ? BigInt(arg) : arg,
    );
    yield* call(area.methodAt(method), ...restored);
  }
}

/** Whoever holds the placeholder then holds the value. */
function overwrite(placeholder: Handle, text: string): void {
  const string = placeholder.area.objects.newString(text);
  placeholder.setObject("value", string.getObject("value"));
  placeholder.setBoolean("coder", string.getBoolean("coder"));
  placeholder.setInt("hash", 0);
}

/** An empty class path means the working folder, unless the program is a module. */
function* setClassPath(env: NativeEnv, classPath: string): Routine {
  const { area, options } = env;
  if (classPath === "" && options.properties.has("jdk.module.main")) return;
  const path = yield* construct(
    area.bootClass("jdk/internal/loader/URLClassPath"),
    "(Ljava/lang/String;Z)V",
    classPath,
    false,
  );
  applicationLoader(env).setObject("ucp", path);
}

/** A snapshot has it without a class path. */
export function applicationLoader({ area, objects }: NativeEnv): Handle {
  return objects.handleAt(area.bootClass("jdk/internal/loader/ClassLoaders").field("APP_LOADER").offset);
}

function* describeStandardStreams({ area, objects }: NativeEnv): Routine {
  const type = area.bootClass("java/io/FileDescriptor");
  for (const [fd, name] of ["in", "out", "err"].entries()) {
    objects.handleAt(type.field(name).offset).setBoolean("append", yield* callStatic(type, "getAppend(I)Z", fd));
  }
}

/** The order in which `Set.of` and `Map.of` iterate differs from run to run. Their layout does not depend on it. */
function drawSalt({ area, memory, host }: NativeEnv): void {
  const type = area.bootClass("java/util/ImmutableCollections");
  const salt = Math.imul(host.epochMs() * 1000, 0x9e3779b1) >>> 0;
  writeValue(memory, type.field("SALT32L").offset, "J", BigInt(salt));
  writeValue(memory, type.field("REVERSE").offset, "Z", (salt & 0x100) === 0);
}
