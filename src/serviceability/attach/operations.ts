import { describeException, isJavaException } from "../../classes/objects/exceptions.js";
import type { Routine } from "../../control/routine.js";
import { flagOption } from "../../flags/flag-listing.js";
import { isFlagName } from "../../flags/flags.js";
import { HostError } from "../../host/host-error.js";
import type { NativeEnv } from "../../natives/env.js";
import { loadAgentLibrary } from "../commands/agent-commands.js";
import { executeCommand, runCommand } from "../commands/commands.js";
import { changeFlag, propertiesText } from "../commands/vm-commands.js";
import { writeNewFile } from "./files.js";

/** What a tool is told: 0 or an error's number, and a text. */
export interface Answer {
  readonly status: number;
  readonly output: string;
}

const FAILED = -1;

/** The operations of HotSpot's attach protocol. Each has three arguments, which may be empty. */
export function* perform(env: NativeEnv, operation: string, args: readonly string[]): Routine<Answer> {
  const [first, second, third] = args;
  const command = (name: string, ...words: (string | false)[]) =>
    runCommand(
      env,
      "attach",
      name,
      words.filter((word) => word !== false),
    );
  const done = (output: string): Answer => ({ status: 0, output });
  switch (operation) {
    case "jcmd": {
      let output = "";
      for (const line of first.split("\n")) if (line.trim()) output += yield* executeCommand(env, "attach", line);
      return done(output);
    }
    case "load":
      return done(yield* loadAgentLibrary(env, first, third));
    case "properties":
      return done(yield* command("VM.system_properties"));
    case "agentProperties":
      return done(yield* propertiesText(env, "serializeAgentPropertiesToByteArray"));
    case "threaddump":
      return done(yield* command("Thread.print", first.includes("l") && "-l", first.includes("e") && "-e"));
    case "datadump":
      env.host.print(1, yield* command("Thread.print"));
      return done("");
    case "dumpheap":
      if (third) return { status: FAILED, output: "Dalgona does not compress heap dumps\n" };
      return done(yield* command("GC.heap_dump", `filename=${first}`, second === "-all" && "-all"));
    case "inspectheap": {
      const histogram = yield* command("GC.class_histogram", first === "-all" && "-all");
      if (!second) return done(histogram);
      writeNewFile(env.host, second, new TextEncoder().encode(histogram));
      return done(`Heap inspection file created: ${second}\n`);
    }
    case "setflag": {
      const problem = changeFlag(env, first, second);
      return { status: problem ? FAILED : 0, output: problem };
    }
    case "printflag":
      return done(isFlagName(first) ? `${flagOption(env.options.flags, first)}\n` : `no such flag '${first}'\n`);
    default:
      return { status: FAILED, output: `Operation ${operation} not recognized!` };
  }
}

/** The answer for an operation that has thrown. */
export function failure({ area }: NativeEnv, error: unknown): Answer {
  if (error instanceof HostError) return { status: FAILED, output: `${error.message}\n` };
  if (!isJavaException(error)) throw error;
  return { status: FAILED, output: `${describeException(area, error)}\n` };
}
