import { SOURCE_LAUNCHER } from "../vm/launcher.js";
import { existsSync } from "node:fs";
import type { LaunchAction, OutputStream, ProgramLaunch } from "../vm/options.js";
import { ArgumentReader } from "./argument-reader.js";
import { expandWildcards } from "../installation/class-path.js";
import { helpText } from "./help.js";
import { launcherError, Refusal } from "../vm/arguments/refusal.js";
import { readOption, SPELLINGS } from "../vm/arguments/spellings.js";

/** A command line as the launcher sees it: what to run, and the options it leaves to the VM, each as one word. */
export interface LauncherArguments {
  action: LaunchAction | { mode: "help"; stream: OutputStream } | { mode: "full-version"; stream: OutputStream } | null;
  vmArguments: string[];
  showVersion?: OutputStream;
  showSettings?: string;
  showResolvedModules?: boolean;
}

/** Options that end the command line: nothing after them is read. */
const TERMINAL: ReadonlyMap<string, "help" | "version" | "full-version"> = new Map([
  ["-help", "help"],
  ["--help", "help"],
  ["-version", "version"],
  ["--version", "version"],
  ["-fullversion", "full-version"],
  ["--full-version", "full-version"],
]);

const streamOf = (name: string): OutputStream => (name.startsWith("--") ? "stdout" : "stderr");

/** Reads options up to the word that names the program. The words after that one are the program's. */
export function parseLauncherArguments(args: readonly string[]): LauncherArguments {
  const reader = new ArgumentReader(args);
  const result: LauncherArguments = { action: null, vmArguments: [] };
  let mode: ProgramLaunch["mode"] | undefined;
  let dryRun = false;
  let word: string | undefined;

  while (mode !== "module" && (word = reader.next())?.startsWith("-")) {
    const { name, value } = readOption(word!, reader);
    const terminal = TERMINAL.get(name);
    if (terminal) return { ...result, action: { mode: terminal, stream: streamOf(name) } };
    if (mode === "source" && (name === "-jar" || name === "--module")) {
      throw launcherError(`option ${word} is not allowed with --source`);
    }
    switch (name) {
      case "-jar":
        mode = "jar";
        break;
      case "--module":
        mode = "module";
        word = value;
        break;
      case "--source":
        mode = "source";
        result.vmArguments.push(`-Djdk.internal.javac.source=${value}`);
        break;
      case "--class-path":
        result.vmArguments.push(`-Djava.class.path=${expandWildcards(value!)}`);
        break;
      case "--list-modules":
        result.action = { mode: "list-modules" };
        break;
      case "--describe-module":
        result.action = { mode: "describe-module", what: value! };
        break;
      case "--validate-modules":
        result.action ??= { mode: "validate-modules" };
        result.vmArguments.push("-Djdk.module.validation=true");
        break;
      case "--show-module-resolution":
        result.vmArguments.push("-Djdk.module.showModuleResolution=true");
        break;
      case "--show-resolved-modules":
        result.showResolvedModules = true;
        break;
      case "-showversion":
      case "--show-version":
        result.showVersion = streamOf(name);
        break;
      case "--dry-run":
        dryRun = true;
        break;
      case "--disable-@files":
        reader.expandsFiles = false;
        break;
      case "-server":
      case "-client":
        break;
      default:
        if (/^-XshowSettings(:|$)/.test(name)) result.showSettings = name;
        else result.vmArguments.push(value === undefined ? name : `${name}=${value}`);
    }
  }

  if (result.action) return result;
  if (word === undefined && mode === "jar")
    throw new Refusal(`Error: -jar requires jar file specification\n${helpText()}`);
  mode ??= word?.endsWith(".java") && existsSync(word) ? "source" : "class";
  if (mode === "source") {
    result.vmArguments.push("--add-modules=ALL-DEFAULT");
    result.action = { mode, what: SOURCE_LAUNCHER, args: word === undefined ? [] : [word, ...reader.rest()], dryRun };
  } else if (word !== undefined) {
    result.action = { mode, what: word, args: reader.rest(), dryRun };
  }
  return result;
}

/** `JDK_JAVA_OPTIONS` may add options, but not choose what runs. Gives its words, with `@files` expanded. */
export function checkedExtraOptions(words: string[], variable: string): string[] {
  const reader = new ArgumentReader(words);
  const checked: string[] = [];
  for (let word = reader.next(); word !== undefined; word = reader.next()) {
    if (!word.startsWith("-")) throw launcherError(`Cannot specify main class in environment variable ${variable}`);
    const name = SPELLINGS.get(word) ?? word.split("=")[0];
    if (TERMINAL.has(name) || ["-jar", "--module", "--dry-run"].includes(name)) {
      throw launcherError(`Option ${word} is not allowed in environment variable ${variable}`);
    }
    const option = readOption(word, reader);
    checked.push(option.value === undefined ? word : `${option.name}=${option.value}`);
  }
  return checked;
}
