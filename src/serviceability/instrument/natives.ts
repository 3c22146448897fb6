import type { ClassLoader } from "../../classes/class-loader.js";
import type { JavaClass } from "../../classes/java-class.js";
import type { MethodArea } from "../../classes/method-area.js";
import { isModifiable, RedefinitionRefused, type Refusal } from "../../classes/redefinition-rules.js";
import { classArray } from "../../classes/reflected-members.js";
import { JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { objectSize } from "../../heap/objects.js";
import type { NativeEnv } from "../../natives/env.js";
import { nativesOf } from "../../natives/native-method.js";
import { AgentFailure, reportAgentFailure, appendToClassPath, loadAgent } from "./agent-loading.js";
import type { Agent } from "./agent.js";
import { Agents, type Change } from "./agents.js";

/** What a refused redefinition attempted, in HotSpot's words. */
const ATTEMPTS: Readonly<Record<Exclude<Refusal, "unmodifiable" | "name">, string>> = {
  hierarchy: "change superclass or interfaces",
  "class modifiers": "change the class modifiers",
  "class attribute": "change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute",
  schema: "change the schema (add/remove fields)",
  "added method": "add a method",
  "deleted method": "delete a method",
  "method modifiers": "change method modifiers",
};

const agentOf = (env: NativeEnv, id: bigint): Agent => env.state(Agents).all[Number(id) - 1];

export const instrumentationNatives = nativesOf("sun/instrument/InstrumentationImpl", {
  "jarFile(J)Ljava/lang/String;": (env, _self, id) => agentOf(env, id).jarPath,
  "isModifiableClass0(JLjava/lang/Class;)Z": (_env, _self, _id, type) => isModifiable(type.mirroredClass),
  "isRetransformClassesSupported0(J)Z": (env, _self, id) => agentOf(env, id).capabilities.retransforms,
  "setHasTransformers(JZ)V": (env, _self, id, has) => setHasTransformers(env, id, false, has),
  "setHasRetransformableTransformers(JZ)V": (env, _self, id, has) => setHasTransformers(env, id, true, has),

  "retransformClasses0(J[Ljava/lang/Class;)V": (env, _self, _id, types) =>
    redefine(
      env,
      types.elements.map((type) => [type.mirroredClass, null]),
    ),

  "redefineClasses0(J[Ljava/lang/instrument/ClassDefinition;)V": (env, _self, _id, definitions) =>
    redefine(
      env,
      definitions.elements.map((each) => [
        each.getObject("mClass").mirroredClass,
        each.getObject("mClassFile").bytes().slice(),
      ]),
    ),

  "getAllLoadedClasses0(J)[Ljava/lang/Class;": ({ area }) =>
    classArray(
      area,
      area.allClasses().filter((type) => !type.isPrimitive),
    ),

  "getInitiatedClasses0(JLjava/lang/ClassLoader;)[Ljava/lang/Class;": ({ area }, _self, _id, loader) =>
    classArray(area, initiatedClasses(area, area.loaderOf(loader))),

  "getObjectSize0(JLjava/lang/Object;)J": ({ memory }, _self, _id, object) => BigInt(objectSize(memory, object.target)),

  *"appendToClassLoaderSearch0(JLjava/lang/String;Z)V"(env, _self, _id, { text: path }, isBootstrap) {
    if (isBootstrap) env.options.bootClassPath.push(path);
    else yield* appendToClassPath(env, path);
  },

  "setNativeMethodPrefixes(J[Ljava/lang/String;Z)V"(env, _self, id, prefixes, isRetransforming) {
    agentOf(env, id).nativePrefixes[Number(isRetransforming)] = prefixes.elements.flatMap(
      (each) => each.textOrNull || [],
    );
  },

  /** For `Launcher-Agent-Class`. */
  *"static loadAgent0(Ljava/lang/String;)V"(env, path) {
    try {
      yield* loadAgent(env, path.text, "launcher");
    } catch (error) {
      if (!(error instanceof AgentFailure)) throw error;
      // The launcher names only the jar.
      yield* reportAgentFailure(env, error);
      throw javaLang("InternalError", error.message);
    }
  },
});

/** Those that the loader can find by name, and the array classes that have been made of them. */
export function initiatedClasses(area: MethodArea, loader: ClassLoader): JavaClass[] {
  return area.allClasses().filter((type) => {
    const element = type.elementType;
    return element.isPrimitive ? type.isArray : loader.classes.get(element.name) === element;
  });
}

function setHasTransformers(env: NativeEnv, id: bigint, isRetransforming: boolean, has: boolean): void {
  agentOf(env, id).hasTransformers[Number(isRetransforming)] = has;
  env.state(Agents).watchLoading();
}

function* redefine(env: NativeEnv, changes: readonly Change[]): Routine {
  try {
    yield* env.state(Agents).redefine(changes);
  } catch (error) {
    if (!(error instanceof RedefinitionRefused)) throw error;
    const { refusal } = error;
    if (refusal === "unmodifiable")
      throw new JavaError("java/lang/instrument/UnmodifiableClassException", "Invalid class");
    if (refusal === "name") throw javaLang("NoClassDefFoundError", "class names don't match");
    throw javaLang("UnsupportedOperationException", `class redefinition failed: attempted to ${ATTEMPTS[refusal]}`);
  }
}
