import { Handle } from "../../classes/objects/handle.js";
import { callStatic } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";
import { loadModule } from "../load-module.js";
import type { DiagnosticCommand } from "./command.js";

/** The settings of the JMX agent, less `com.sun.management.`. */
const JMX_SETTINGS = `config.file jmxremote.host jmxremote.port jmxremote.local.port jmxremote.rmi.port jmxremote.ssl
  jmxremote.registry.ssl jmxremote.authenticate jmxremote.password.file jmxremote.login.config jmxremote.access.file
  jmxremote.ssl.enabled.cipher.suites jmxremote.ssl.enabled.protocols jmxremote.ssl.need.client.auth
  jmxremote.ssl.config.file jmxremote.autodiscovery jdp.port jdp.address jdp.source_addr jdp.ttl jdp.pause jdp.name`;

export const agentCommands = (): Record<string, DiagnosticCommand> => ({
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

function* callJmxAgent(env: NativeEnv, signature: string, ...args: string[]): Routine<string> {
  yield* loadModule(env, "jdk.management.agent");
  const result = yield* callStatic(env.area.bootClass("jdk/internal/agent/Agent"), signature, ...args);
  return result instanceof Handle ? result.text : "";
}
