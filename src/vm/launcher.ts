// What `java`'s launcher does on the main thread. The library's LauncherHelper holds the rules and the messages.
import { call } from "../classes/calls.js";
import { initialize } from "../classes/initialization.js";
import type { JavaClass } from "../classes/java-class.js";
import { selectMethod } from "../classes/linking/selection.js";
import type { Handle } from "../classes/objects/handle.js";
import { callStatic, construct } from "../classes/static-calls.js";
import { externalName } from "../classfile/descriptors.js";
import type { Routine } from "../control/routine.js";
import type { NativeEnv } from "../natives/env.js";
import type { Launch, LaunchPreamble, OutputStream, ProgramLaunch } from "./options.js";

export const SOURCE_LAUNCHER = "jdk.compiler/com.sun.tools.javac.launcher.Main";

/** LauncherHelper's `LM_` constants. */
const LAUNCH_MODES = { class: 1, jar: 2, module: 3, source: 4 } as const;

/** The bits of Java 21's `LauncherHelper.mainType`. */
const MainType = { noArguments: 1, instance: 2 } as const;

/** The helper's methods take this for their `printToStderr` parameter. */
const TO_STDERR = true;

/** Gives the exit status. An exception that leaves the program's `main` passes through. */
export function* launch(env: NativeEnv, what: Launch): Routine<number> {
  if (env.options.flags.ManagementServer) yield* startManagementAgent(env);
  yield* printPreamble(env, what);
  switch (what.mode) {
    case "version":
      yield* printVersion(env, what.stream);
      break;
    case "list-modules":
      yield* callStatic(helper(env), "listModules()V");
      break;
    case "describe-module":
      yield* callStatic(helper(env), "describeModule(Ljava/lang/String;)V", what.what);
      break;
    case "validate-modules":
      // Booting the module system has done it.
      break;
    default:
      yield* runProgram(env, what);
  }
  return 0;
}

export function* startManagementAgent({ area }: NativeEnv): Routine {
  yield* callStatic(area.bootClass("jdk/internal/agent/Agent"), "startAgent()V");
}

function helper(env: NativeEnv): JavaClass {
  return env.area.bootClass("sun/launcher/LauncherHelper");
}

function* printPreamble(env: NativeEnv, { showSettings, showResolvedModules, showVersion }: LaunchPreamble): Routine {
  if (showSettings) {
    const { option, initialHeapSize, maxHeapSize, stackSize } = showSettings;
    const sizes = [initialHeapSize, maxHeapSize, stackSize].map(BigInt);
    yield* callStatic(helper(env), "showSettings(ZLjava/lang/String;JJJ)V", TO_STDERR, option, ...sizes);
  }
  if (showResolvedModules) yield* callStatic(helper(env), "showResolvedModules()V");
  if (showVersion) yield* printVersion(env, showVersion);
}

function* printVersion(env: NativeEnv, stream: OutputStream): Routine {
  yield* callStatic(env.area.bootClass("java/lang/VersionProps"), "print(Z)V", stream === "stderr");
}

function* runProgram(env: NativeEnv, { mode, what, args, patterns, dryRun }: ProgramLaunch): Routine {
  // If there is no fit main class, the helper says why and exits.
  const mirror = yield* callStatic(
    helper(env),
    "checkAndLoadMain(ZILjava/lang/String;)Ljava/lang/Class;",
    TO_STDERR,
    LAUNCH_MODES[mode],
    mode === "source" ? sourceLauncher(env, what) : what,
  );
  if (dryRun) return;
  // The named class is initialised even if it only inherits `main`.
  const mainClass = mirror.mirroredClass;
  yield* initialize(mainClass);
  const { isStatic, takesArguments } = mainMethodForm(env);
  const descriptor = takesArguments ? "([Ljava/lang/String;)V" : "()V";
  const passed = takesArguments ? [yield* argumentsFor(env, args, patterns)] : [];
  if (isStatic) return void (yield* call(mainClass.method(`main${descriptor}`), ...passed));
  const declared = [mainClass, ...mainClass.allInterfaces].flatMap((type) => type.findMethod("main", descriptor) ?? []);
  yield* call(selectMethod(mainClass, declared[0]), yield* construct(mainClass, "()V"), ...passed);
}

/** The helper takes each argument after a letter that says whether to expand it. */
function* argumentsFor(env: NativeEnv, args: readonly string[], patterns: readonly string[] = []): Routine<Handle> {
  if (!args.some((arg) => patterns.includes(arg))) return env.objects.arrayOf("java/lang/String", args);
  const marked = env.objects.arrayOf(
    "java/lang/String",
    args.map((arg) => (patterns.includes(arg) ? "T" : "F") + arg),
  );
  return yield* callStatic(helper(env), "expandArgs([Ljava/lang/String;)[Ljava/lang/String;", marked);
}

/** Java 25 has it under another name. */
function sourceLauncher({ image }: NativeEnv, original: string): string {
  const renamed = "com/sun/tools/javac/launcher/SourceLauncher";
  return image.read("jdk.compiler", `${renamed}.class`) ? `jdk.compiler/${externalName(renamed)}` : original;
}

/** Which form of `main` the helper has found (JLS §12.1.4). Java 25 notes it in two fields, and 21 in the bits of one. */
function mainMethodForm(env: NativeEnv): { isStatic: boolean; takesArguments: boolean } {
  const [isStatic, noArguments, bits] = ["isStaticMain", "noArgMain", "mainType"].map((name) => {
    const field = helper(env).findField(name);
    return field && env.memory.u8[field.offset];
  });
  if (bits !== undefined)
    return { isStatic: !(bits & MainType.instance), takesArguments: !(bits & MainType.noArguments) };
  return { isStatic: isStatic !== 0, takesArguments: noArguments !== 1 };
}
