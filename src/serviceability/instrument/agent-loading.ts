import { call, callVirtual } from "../../classes/calls.js";
import { isJavaException, type JavaException } from "../../classes/objects/exceptions.js";
import { callStatic, construct, throwableOf } from "../../classes/static-calls.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { isGiven } from "../../flags/flags.js";
import { orElse } from "../../host/host-error.js";
import type { NativeEnv } from "../../natives/env.js";
import { loadModule } from "../load-module.js";
import { Agent } from "./agent.js";
import { Agents } from "./agents.js";

/** When an agent comes: with `-javaagent`, with an executable jar, or from a tool. */
type Occasion = "option" | "launcher" | "attach";

const CLASS_ATTRIBUTES = { option: "Premain-Class", launcher: "Launcher-Agent-Class", attach: "Agent-Class" } as const;

/** The numbers are those that a tool is told. */
const AgentProblem = { badJar: 100, notOnClassPath: 101, startFailed: 102 } as const;

export class AgentFailure {
  constructor(
    readonly problem: number,
    readonly message: string,
    readonly cause: JavaException | null = null,
  ) {}
}

/** `argument` is `path[=options]`. Throws an `AgentFailure`. */
export function* loadAgent(env: NativeEnv, argument: string, occasion: Occasion): Routine {
  const { host, options } = env;
  const split = occasion === "launcher" ? -1 : argument.indexOf("=");
  const path = split < 0 ? argument : argument.slice(0, split);
  const unreadable = `Error opening zip file or JAR manifest missing : ${path}`;
  const attributes = yield* failingWith(AgentProblem.badJar, unreadable, readManifest(env, path, occasion));
  const [className, bootPath, ...flags] = attributes;
  if (!className)
    throw new AgentFailure(
      AgentProblem.badJar,
      `Failed to find ${CLASS_ATTRIBUTES[occasion]} manifest attribute in ${path}`,
    );

  const folder = orElse(() => host.files.realPath(path), path).replace(/[^/]*$/, "");
  for (const entry of bootPath?.split(" ").filter(Boolean) ?? []) {
    const file = yield* decodeUrlPath(env, entry);
    options.bootClassPath.push(file.startsWith("/") ? file : folder + file);
  }
  if (occasion !== "launcher")
    yield* failingWith(
      AgentProblem.notOnClassPath,
      `Unable to add ${path} to system class path`,
      appendToClassPath(env, path),
    );

  const [redefines, retransforms, prefixesNatives] = flags.map((value) => value?.toLowerCase() === "true");
  const agent = new Agent(env, path, { redefines, retransforms, prefixesNatives });
  const agentOptions = split >= 0 ? argument.slice(split + 1) : occasion === "launcher" ? "" : null;
  yield* failingWith(
    AgentProblem.startFailed,
    `The agent ${path} failed to start`,
    start(env, agent, occasion, className, agentOptions),
  );
}

/** For `-javaagent`. False, once it has said why, if the VM cannot go on. */
export function* loadAgentsOfOptions(env: NativeEnv, agents: readonly string[]): Routine<boolean> {
  try {
    for (const argument of agents) yield* loadAgent(env, argument, "option");
    return true;
  } catch (error) {
    if (!(error instanceof AgentFailure)) throw error;
    yield* reportAgentFailure(env, error);
    env.host.print(1, "Error occurred during initialization of VM\nagent library failed to init: instrument\n");
    return false;
  }
}

export function* reportAgentFailure(env: NativeEnv, { problem, message, cause }: AgentFailure): Routine {
  if (cause && problem !== AgentProblem.badJar) {
    env.host.print(2, `Exception in thread "${env.area.services.currentThreadName()}" `);
    yield* callVirtual(yield* throwableOf(env.area, cause), "printStackTrace()V");
  }
  env.host.print(2, `${message}\n`);
}

export function* appendToClassPath({ area }: NativeEnv, path: string): Routine {
  const loader = yield* callStatic(
    area.bootClass("java/lang/ClassLoader"),
    "getSystemClassLoader()Ljava/lang/ClassLoader;",
  );
  const append = loader.class.findMethod("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V");
  if (!append) throw javaLang("UnsupportedOperationException", "Not supported");
  yield* call(append, loader, path);
}

function* start(env: NativeEnv, agent: Agent, occasion: Occasion, className: string, options: string | null): Routine {
  const { all } = env.state(Agents);
  const isNew = all.every(({ jarPath }) => jarPath !== agent.jarPath);
  const warns = occasion === "attach" && isNew && !isGiven(env.options.flags, "EnableDynamicAgentLoading");
  yield* loadModule(env, "java.instrument");
  yield* agent.createInstrumentation(all.push(agent), warns);
  const entry = occasion === "option" ? "loadClassAndCallPremain" : "loadClassAndCallAgentmain";
  yield* callVirtual(agent.instrumentation, `${entry}(Ljava/lang/String;Ljava/lang/String;)V`, className, options);
}

/** The agent's class, its boot class path and its three capabilities. */
function* readManifest({ area }: NativeEnv, path: string, occasion: Occasion): Routine<(string | undefined)[]> {
  const names = ["Boot-Class-Path", "Can-Redefine-Classes", "Can-Retransform-Classes", "Can-Set-Native-Method-Prefix"];
  const jar = yield* construct(area.bootClass("java/util/jar/JarFile"), "(Ljava/lang/String;Z)V", path, false);
  const manifest = yield* callVirtual(jar, "getManifest()Ljava/util/jar/Manifest;");
  yield* callVirtual(jar, "close()V");
  const attributes = yield* callVirtual(manifest, "getMainAttributes()Ljava/util/jar/Attributes;");
  const values = [];
  for (const name of [CLASS_ATTRIBUTES[occasion], ...names])
    values.push(
      (yield* callVirtual(attributes, "getValue(Ljava/lang/String;)Ljava/lang/String;", name)).textOrNull?.trim(),
    );
  return values;
}

function* decodeUrlPath({ area }: NativeEnv, path: string): Routine<string> {
  const decoding = callStatic(
    area.bootClass("sun/net/www/ParseUtil"),
    "decode(Ljava/lang/String;)Ljava/lang/String;",
    path,
  );
  return (yield* failingWith(AgentProblem.badJar, `Illegal Boot-Class-Path entry: ${path}`, decoding)).text;
}

function* failingWith<Result>(problem: number, message: string, step: Routine<Result>): Routine<Result> {
  try {
    return yield* step;
  } catch (error) {
    throw isJavaException(error) ? new AgentFailure(problem, message, error) : error;
  }
}
