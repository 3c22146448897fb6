import { findBootClass } from "../../classes/loading/bootstrap-loader.js";
import { callStatic } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { flagListing, flagOptions } from "../../flags/flag-listing.js";
import { flagNamed, isFlagName, parseFlagValue, rangeProblem, setFlag } from "../../flags/flags.js";
import type { NativeEnv } from "../../natives/env.js";
import { vmProperties } from "../../natives/jdk/internal/util/system-props.js";
import { threadDump } from "../../natives/sun/management/thread-dump.js";
import { badCommand, type DiagnosticCommand } from "./command.js";
import { withPid } from "./heap-commands.js";

export const vmCommands = (): Record<string, DiagnosticCommand> => ({
  "Thread.dump_to_file": {
    description: "Writes the stacks of all threads, virtual ones too, to a file. It needs Java 21 or later.",
    impact: "Medium",
    needsAttach: true,
    parameters: [
      { name: "filepath", description: "The file. %p is the process id.", type: "STRING", isMandatory: true },
      { name: "-overwrite", description: "An existing file is replaced.", type: "BOOLEAN" },
      { name: "-format", description: "plain or json.", type: "STRING" },
    ],
    *run(env, args) {
      const dumper = findBootClass(env.area, "jdk/internal/vm/ThreadDumper");
      if (!dumper) throw badCommand("Thread.dump_to_file needs the library of Java 21 or later");
      const name = args.get("-format") === "json" ? "dumpThreadsToJson" : "dumpThreads";
      const path = withPid(env, args.get("filepath")!);
      const report = yield* callStatic(dumper, `${name}(Ljava/lang/String;Z)[B`, path, args.has("-overwrite"));
      return new TextDecoder().decode(report.bytes());
    },
  },

  "Thread.print": {
    description: "Prints each thread's stack and locks, and any deadlocks.",
    impact: "Medium",
    parameters: [
      { name: "-l", description: "The locks of java.util.concurrent are listed too.", type: "BOOLEAN" },
      { name: "-e", description: "The bytes that each thread has allocated are shown.", type: "BOOLEAN" },
    ],
    run: (env, args) => threadDump(env, { withSynchronizers: args.has("-l"), withAllocation: args.has("-e") }),
  },

  "VM.command_line": {
    description: "Prints the options and the command that the VM was started with.",
    impact: "Low",
    run: ({ options: { inputArguments, properties } }) =>
      [
        "VM Arguments:",
        ...(inputArguments.length > 0 ? [`jvm_args: ${inputArguments.join(" ")} `] : []),
        `java_command: ${properties.get("sun.java.command") ?? "<unknown>"}`,
        `java_class_path (initial): ${properties.get("java.class.path") || "<not set>"}`,
        "Launcher Type: SUN_STANDARD\n",
      ].join("\n"),
  },

  "VM.flags": {
    description: "Prints the flags that were given or worked out.",
    impact: "Low",
    parameters: [{ name: "-all", description: "Every flag is printed.", type: "BOOLEAN" }],
    run: ({ options: { flags } }, args) =>
      args.has("-all") ? flagListing(flags) : `${flagOptions(flags).join(" ")} \n`,
  },

  "VM.set_flag": {
    description: "Changes a manageable flag.",
    impact: "Low",
    parameters: [
      { name: "flag name", description: "The flag.", type: "STRING", isMandatory: true },
      { name: "string value", description: "Its new value.", type: "STRING" },
    ],
    run: (env, args) => changeFlag(env, args.get("flag name")!, args.get("string value") ?? ""),
  },

  "VM.system_properties": {
    description: "Prints the system properties.",
    impact: "Low",
    run: (env) => propertiesText(env, "serializePropertiesToByteArray"),
  },

  "VM.uptime": {
    description: "Prints how long the VM has run.",
    impact: "Low",
    run: ({ host, started }) => `${((host.monotonicMs() - started.monotonicMs) / 1000).toFixed(3)} s\n`,
  },

  "VM.version": {
    description: "Prints the versions of the VM and of its library.",
    impact: "Low",
    *run(env) {
      const properties = vmProperties(env);
      const system = env.area.bootClass("java/lang/System");
      const library = yield* callStatic(system, "getProperty(Ljava/lang/String;)Ljava/lang/String;", "java.version");
      return `${properties.get("java.vm.name")} version ${properties.get("java.vm.version")}\nJDK ${library.textOrNull}\n`;
    },
  },
});

/** In the format of `Properties.store`. */
export function* propertiesText({ area }: NativeEnv, serializer: string): Routine<string> {
  const bytes = yield* callStatic(area.bootClass("jdk/internal/vm/VMSupport"), `${serializer}()[B`);
  return new TextDecoder("latin1").decode(bytes.bytes());
}

/** Gives why it cannot be done, or "". */
export function changeFlag({ options: { flags } }: NativeEnv, name: string, text: string): string {
  if (!isFlagName(name)) return `flag ${name} does not exist\n`;
  const { isManageable, type } = flagNamed(name);
  if (!isManageable) return "only 'writeable' flags can be set\n";
  const value = parseFlagValue(name, type === "bool" ? text.replace(/^1$/, "true").replace(/^0$/, "false") : text);
  if (value === null) return `flag value must be of type ${type}\n`;
  const problem = rangeProblem(name, value);
  if (problem) return `${problem}\n`;
  setFlag(flags, name, value, "attach");
  return "";
}
