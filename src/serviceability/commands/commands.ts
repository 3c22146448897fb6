import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";
import { agentCommands } from "./agent-commands.js";
import { badCommand, type DiagnosticCommand, helpFor, parseArguments, splitWords } from "./command.js";
import { heapCommands } from "./heap-commands.js";
import { vmCommands } from "./vm-commands.js";

/** Who asks for a command. */
export type Asker = "attach" | "bean";

/** The commands that are open to the asker, by name. */
export function commandsFor(asker: Asker): Map<string, DiagnosticCommand> {
  const help: DiagnosticCommand = {
    description: "Lists the commands, or explains one.",
    impact: "Low",
    parameters: [{ name: "command name", description: "The command to explain.", type: "STRING" }],
    run(_env, args) {
      const name = args.get("command name");
      if (name === undefined) return `The following commands are available:\n${[...commands.keys()].join("\n")}\n`;
      return commands.has(name)
        ? helpFor(name, commands.get(name)!)
        : `Help unavailable : '${name}' : No such command\n`;
    },
  };
  const all = Object.entries({ ...heapCommands(), ...agentCommands(), ...vmCommands(), help });
  const commands = new Map(all.filter(([, { needsAttach }]) => asker === "attach" || !needsAttach));
  return commands;
}

/** Runs a line such as `GC.heap_dump -all out.hprof`, and gives what it prints. */
export function executeCommand(env: NativeEnv, asker: Asker, line: string): Routine<string> {
  const [name = "help", ...words] = splitWords(line);
  return runCommand(env, asker, name, words);
}

export function* runCommand(env: NativeEnv, asker: Asker, name: string, words: readonly string[]): Routine<string> {
  const command = commandsFor(asker).get(name);
  if (!command)
    throw badCommand(name.startsWith("JFR.") ? "Dalgona has no Flight Recorder" : "Unknown diagnostic command");
  const output = command.run(env, parseArguments(command, words));
  return typeof output === "string" ? output : yield* output;
}
