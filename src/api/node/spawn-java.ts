// For packages that start `java` as a child process.
import type {
  ChildProcess,
  ChildProcessWithoutNullStreams,
  SpawnOptions,
  SpawnOptionsWithoutStdio,
} from "node:child_process";
import { join, resolve } from "node:path";
import { RUNTIME_OPTIONS } from "../../host/node/runtime.js";
import { INSTALLATION } from "../../installation/installation.js";
import { hasCommands, withJava } from "../../installation/java-environment.js";
import { findJavaHome } from "../../installation/java-home.js";
import { Refusal } from "../../vm/arguments/refusal.js";
import { DalgonaError, describeValue } from "../errors.js";

export interface JavaEnvOptions {
  /** The variables to start from. The default is `process.env`. */
  readonly env?: Record<string, string | undefined>;
  /** The folder of another class library: a JDK, or what a package such as `dalgona-library-17` exports. */
  readonly library?: string;
}

/** Variables with which any child process finds Dalgona as its Java, by `PATH` or by `JAVA_HOME`. */
export function javaEnv(options: JavaEnvOptions = {}): Record<string, string | undefined> {
  const env = withLibrary(options);
  return orNotFound(() => withJava(env, findJavaHome(env)));
}

/** Does what `spawn("java", args, options)` does on a machine with Java. */
export function spawnJava(
  args: readonly string[],
  options?: SpawnOptionsWithoutStdio & JavaEnvOptions,
): ChildProcessWithoutNullStreams;
export function spawnJava(args: readonly string[], options: SpawnOptions & JavaEnvOptions): ChildProcess;
export function spawnJava(args: readonly string[], options: SpawnOptions & JavaEnvOptions = {}): ChildProcess {
  if (!Array.isArray(args)) throw new TypeError(`The arguments must be an array, not ${describeValue(args)}`);
  const { spawn } = process.getBuiltinModule("node:child_process");
  if (options.shell) return spawn("java", args, { ...options, env: javaEnv(options) });
  const env = withLibrary(options);
  const home = orNotFound(() => findJavaHome(env));
  return spawn(process.execPath, [...RUNTIME_OPTIONS, join(INSTALLATION, "bin/dalgona"), "java", ...args], {
    ...options,
    env: hasCommands(home) ? withJava(env, home) : env,
  });
}

function withLibrary({ env = process.env, library }: JavaEnvOptions): Record<string, string | undefined> {
  if (library === undefined) return env;
  if (typeof library !== "string" || library === "")
    throw new TypeError(`library must be a folder's path, not ${describeValue(library)}`);
  return { ...env, DALGONA_JAVA_HOME: resolve(library) };
}

function orNotFound<T>(find: () => T): T {
  try {
    return find();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new DalgonaError("NOT_FOUND", error.message.replace(/^Error: /, "").trim());
  }
}
