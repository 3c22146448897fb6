import { basename, join } from "node:path";
import { isGiven } from "../flags/flags.js";
import { VM_NAME } from "../natives/jdk/internal/util/system-props.js";
import type { Launch, OutputStream, ProgramLaunch, VmOptions } from "../vm/options.js";
import { expandWildcards } from "../installation/class-path.js";
import { runCacheCommand } from "./cache-command.js";
import { helpText } from "./help.js";
import { type InspectOptions, parseInspectOptions } from "./inspect/options.js";
import { IS_WINDOWS, LIBRARY_SYSTEM } from "../installation/installation.js";
import { checkJar } from "../installation/jar-check.js";
import { withJava } from "../installation/java-environment.js";
import { findJavaHome, HOME_COMMAND_OPTION, homeOfCommand, type JavaHome } from "../installation/java-home.js";
import { checkedExtraOptions, parseLauncherArguments } from "./launcher-arguments.js";
import { launcherError, Refusal } from "../vm/arguments/refusal.js";
import { LOG_HELP } from "../vm/arguments/log-option.js";
import type { Surroundings } from "../installation/surroundings.js";
import { toolArguments, TOOLS } from "../installation/tools.js";
import { optionReport } from "../vm/arguments/option-report.js";
import { splitOptions, vmOptionsOf } from "./vm-options.js";
import { splitQuoted } from "./words.js";

export type Command =
  | { kind: "print"; stream: OutputStream; text: string }
  | { kind: "exec"; words: readonly string[]; env: NodeJS.ProcessEnv }
  | { kind: "types"; home: JavaHome; args: readonly string[] }
  | { kind: "web-assets"; home: JavaHome; folder: string }
  | { kind: "inspect"; home: JavaHome; options: InspectOptions; program: { options: VmOptions; launch: Launch } | null }
  | { kind: "run"; home: JavaHome; options: VmOptions; launch: Launch };

/** Decides what a command line asks for, or throws a `Refusal`. */
export function parseCommandLine(args: readonly string[], surroundings: Surroundings): Command {
  if (args[0] === HOME_COMMAND_OPTION && args.length > 1) {
    // A launcher on Windows passes its whole command line on, with the name that it was called by.
    const rest = args.slice(IS_WINDOWS ? 3 : 2);
    return parseCommand(basename(args[1], ".exe"), rest, homeOfCommand(args[1], surroundings.env), surroundings);
  }
  const home = findJavaHome(surroundings.env);
  if (args[0] === "home" && args.length === 1) return { kind: "print", stream: "stdout", text: `${home.path}\n` };
  if (args[0] === "cache") return { kind: "print", stream: "stdout", text: runCacheCommand(args.slice(1), home) };
  if (args[0] === "exec") {
    const words = args.slice(args[1] === "--" ? 2 : 1);
    if (!words[0] || words[0].startsWith("-")) throw new Refusal("Usage: dalgona exec <command> [args...]\n");
    return { kind: "exec", words, env: withJava(surroundings.env, home) };
  }
  if (args[0] === "types") return { kind: "types", home, args: args.slice(1) };
  if (args[0] === "web-assets") {
    if (args.length !== 2 || /^(-|$)/.test(args[1])) throw new Refusal("Usage: dalgona web-assets <folder>\n");
    return { kind: "web-assets", home, folder: args[1] };
  }
  if (args[0] === "inspect") return parseInspection(args.slice(1), home, surroundings);
  return args[0] === "java" || TOOLS.has(args[0])
    ? parseCommand(args[0], args.slice(1), home, surroundings)
    : parseCommand("java", args, home, surroundings);
}

function parseInspection(args: readonly string[], home: JavaHome, surroundings: Surroundings): Command {
  const options = parseInspectOptions(args);
  if (options.javaArguments.length === 0) return { kind: "inspect", home, options, program: null };
  const command = parseCommand("java", options.javaArguments, home, surroundings);
  return command.kind === "run" ? { kind: "inspect", home, options, program: command } : command;
}

/** `name` is `java` or a tool's. */
function parseCommand(name: string, args: readonly string[], home: JavaHome, surroundings: Surroundings): Command {
  const tool = TOOLS.get(name);
  const { action, vmArguments, showSettings, ...preamble } = parseLauncherArguments(
    tool ? toolArguments(tool, args, home.path, surroundings.env) : withLauncherOptions(args, surroundings),
  );
  if (action?.mode === "help") return { kind: "print", stream: action.stream, text: helpText() };

  const { library } = home;
  if (action?.mode === "full-version") {
    const version = action.stream === "stdout" ? library.fullVersion : `full version "${library.fullVersion}"`;
    return { kind: "print", stream: action.stream, text: `openjdk ${version}\n` };
  }
  if (vmArguments.includes("-Xinternalversion"))
    return { kind: "print", stream: "stdout", text: internalVersion(home) };
  if (vmArguments.includes("-Xlog:help")) return { kind: "print", stream: "stdout", text: LOG_HELP };
  if (action?.mode === "jar") checkJar(action.what);

  const { CLASSPATH } = surroundings.env;
  const program = action && "args" in action ? action : null;
  const options = vmOptionsOf(home, surroundings, [
    ["command line", [`-Djava.class.path=${program?.mode === "module" ? "" : "."}`]],
    ["environment", optionsFromVariable("JAVA_TOOL_OPTIONS", surroundings)],
    ["command line", CLASSPATH === undefined ? [] : [`-Djava.class.path=${expandWildcards(CLASSPATH)}`]],
    ["command line", [...vmArguments, ...(program ? programArguments(program) : [])]],
    ["environment", optionsFromVariable("_JAVA_OPTIONS", surroundings)],
  ]);
  if (home.path !== library.home)
    options.command = [join(home.path, "bin", IS_WINDOWS ? `${name}.exe` : name), ...args];
  const { flags } = options;
  if (flags.PrintFlagsInitial) return { kind: "print", stream: "stdout", text: optionReport(options) };
  if (!action) throw new Refusal(helpText(), optionReport(options));

  const launch: Launch = { ...action, ...preamble };
  if (showSettings) {
    launch.showSettings = {
      option: showSettings,
      initialHeapSize: options.heap.initialSize ?? 0,
      maxHeapSize: isGiven(flags, "MaxHeapSize") ? options.heap.maxSize : 0,
      stackSize: isGiven(flags, "ThreadStackSize") ? options.stackSize : 0,
    };
  }
  return { kind: "run", home, options, launch };
}

function internalVersion({ library: { fullVersion } }: JavaHome): string {
  const platform = `${LIBRARY_SYSTEM.toLowerCase()}-${process.arch === "arm64" ? "aarch64" : "amd64"}`;
  return `${VM_NAME} (${fullVersion}) for ${platform} JRE (${fullVersion}), running on Node ${process.version}\n`;
}

function withLauncherOptions(args: readonly string[], { env, note }: Surroundings): string[] {
  const variable = "JDK_JAVA_OPTIONS";
  const text = env[variable];
  if (text === undefined) return [...args];
  note(`NOTE: Picked up ${variable}: ${text}`);
  const words = splitQuoted(text);
  if (!words) throw launcherError(`Unmatched quote in environment variable ${variable}`);
  return [...checkedExtraOptions(words, variable), ...args];
}

function optionsFromVariable(variable: string, { env, note }: Surroundings): string[] {
  const text = env[variable];
  if (!text) return [];
  note(`Picked up ${variable}: ${text}`);
  return splitOptions(text, variable);
}

/** How the launcher tells the library what it runs. */
function programArguments({ mode, what, args }: ProgramLaunch): string[] {
  return [
    ...(mode === "jar" ? [`-Djava.class.path=${what}`] : []),
    ...(mode === "module" ? [`-Djdk.module.main=${what.split("/")[0]}`] : []),
    `-Dsun.java.command=${[what, ...args].join(" ")}`,
  ];
}
