import { Handle } from "../../classes/objects/handle.js";
import { callStatic } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";
import { AgentFailure, loadAgent, reportAgentFailure } from "../instrument/agent-loading.js";
import { loadModule } from "../load-module.js";
import type { DiagnosticCommand } from "./command.js";

/** The settings of the JMX agent, less `com.sun.management.`. */
const JMX_SETTINGS = `config.file jmxremote.host jmxremote.port jmxremote.local.port jmxremote.rmi.port jmxremote.ssl
  jmxremote.registry.ssl jmxremote.authenticate jmxremote.password.file jmxremote.login.config jmxremote.access.file
  jmxremote.ssl.enabled.cipher.suites jmxremote.ssl.enabled.protocols jmxremote.ssl.need.client.auth
  jmxremote.ssl.config.file jmxremote.autodiscovery jdp.port jdp.address jdp.source_addr jdp.ttl jdp.pause jdp.name`;

export const agentCommands = (): Record<string, DiagnosticCommand> => ({
  "JVMTI.agent_load": {
    description: "Loads a Java agent.",
    impact: "Low",
    needsAttach: true,
    parameters: [
      { name: "library path", description: "The agent's jar.", type: "STRING", isMandatory: true },
      { name: "agent option", description: "What its agentmain gets.", type: "STRING" },
    ],
    run(env, args) {
      const [path, option] = [args.get("library path")!, args.get("agent option")];
      return loadAgentLibrary(env, path.endsWith(".jar") ? "instrument" : path, option ? `${path}=${option}` : path);
    },
  },

  "ManagementAgent.start": {
    description: "Starts the remote JMX agent.",
    impact: "Low",
    needsAttach: true,
    parameters: JMX_SETTINGS.split(/\s+/).map((name) => ({
      name,
      description: `Sets com.sun.management.${name}.`,
      type: "STRING",
      isNamed: true,
    })),
    run(env, args) {
      const settings = Array.from(args, ([name, value]) => `com.sun.management.${name}=${value}`);
      return callJmxAgent(env, "startRemoteManagementAgent(Ljava/lang/String;)V", settings.join());
    },
  },

  "ManagementAgent.start_local": {
    description: "Starts the JMX agent for clients on this machine.",
    impact: "Low",
    needsAttach: true,
    run: (env) => callJmxAgent(env, "startLocalManagementAgent()V"),
  },

  "ManagementAgent.status": {
    description: "Prints the state of the JMX agent.",
    impact: "Low",
    needsAttach: true,
    run: (env) => callJmxAgent(env, "getManagementAgentStatus()Ljava/lang/String;"),
  },

  "ManagementAgent.stop": {
    description: "Stops the remote JMX agent.",
    impact: "Low",
    needsAttach: true,
    run: (env) => callJmxAgent(env, "stopRemoteManagementAgent()V"),
  },
});

/** Gives what a tool is told. `instrument` is the library that loads Java agents. */
export function* loadAgentLibrary(env: NativeEnv, library: string, argument: string): Routine<string> {
  if (!env.options.flags.EnableDynamicAgentLoading)
    return "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.\n";
  if (library !== "instrument") return `${library} was not loaded. Dalgona does not support native agents.\n`;
  try {
    yield* loadAgent(env, argument, "attach");
    return "return code: 0\n";
  } catch (error) {
    if (!(error instanceof AgentFailure)) throw error;
    yield* reportAgentFailure(env, error);
    return `return code: ${error.problem}\n`;
  }
}

function* callJmxAgent(env: NativeEnv, signature: string, ...args: string[]): Routine<string> {
  yield* loadModule(env, "jdk.management.agent");
  const result = yield* callStatic(env.area.bootClass("jdk/internal/agent/Agent"), signature, ...args);
  return result instanceof Handle ? result.text : "";
}
