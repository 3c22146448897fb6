import { type JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import type { NativeEnv } from "../../natives/env.js";

/** An argument of a diagnostic command. One whose name starts with a dash, or that `isNamed`, is given as `name=value`. */
export interface Parameter {
  readonly name: string;
  readonly description: string;
  readonly type: "BOOLEAN" | "STRING";
  readonly isMandatory?: boolean;
  readonly isNamed?: boolean;
}

/** By name. A `BOOLEAN` is there only if it is true. */
export type Arguments = ReadonlyMap<string, string>;

/** What `jcmd` and the diagnostic command bean can ask for. */
export interface DiagnosticCommand {
  readonly description: string;
  readonly impact: "Low" | "Medium" | "High";
  readonly parameters?: readonly Parameter[];
  /** It writes files, loads code or opens a port, so only the process's own user may ask for it, and no JMX client. */
  readonly needsAttach?: boolean;
  /** Gives what is printed. */
  run(env: NativeEnv, args: Arguments): string | Routine<string>;
}

export const isOption = ({ name, isNamed = false }: Parameter): boolean => isNamed || name.startsWith("-");

export const badCommand = (message: string): JavaError => javaLang("IllegalArgumentException", message);

/** Words are separated by spaces, and either kind of quote keeps spaces in one. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function parseArguments({ parameters = [] }: DiagnosticCommand, words: readonly string[]): Arguments {
  const args = new Map<string, string>();
  const positional = parameters.filter((parameter) => !isOption(parameter));
  for (const word of words) {
    const [key] = word.split("=");
    const named = parameters.find(({ name }) => name === key);
    const option = named && (isOption(named) || word !== key) ? named : undefined;
    const parameter = option ?? (word.startsWith("-") ? undefined : positional.find(({ name }) => !args.has(name)));
    if (!parameter) throw badCommand(`Unknown argument '${key}' in diagnostic command.`);
    const value = option ? word.slice(key.length + 1) : word;
    if (parameter.type === "BOOLEAN" && !/^(true|false|)$/i.test(value))
      throw badCommand(`Boolean parsing error in command argument '${key}'. Could not parse boolean: ${value}.`);
    if (parameter.type === "STRING" || value.toLowerCase() !== "false") args.set(parameter.name, value);
  }
  const missing = parameters.find(({ name, isMandatory }) => isMandatory && !args.has(name));
  if (missing) throw badCommand(`The argument '${missing.name}' is mandatory.`);
  return args;
}

export function helpFor(name: string, { description, impact, parameters = [] }: DiagnosticCommand): string {
  const options = parameters.filter(isOption);
  const positional = parameters.filter((parameter) => !isOption(parameter));
  const syntax = [
    name,
    ...(options.length > 0 ? ["[options]"] : []),
    ...positional.map((each) => (each.isMandatory ? `<${each.name}>` : `[<${each.name}>]`)),
  ];
  const line = (each: Parameter): string =>
    `\t${each.name} : ${each.isMandatory ? "" : "[optional] "}${each.description} (${each.type})\n`;
  const section = (title: string, list: readonly Parameter[]): string =>
    list.length === 0 ? "" : `\n${title}:\n${list.map(line).join("")}`;
  const heading = `${name}\n${description}\n\nImpact: ${impact}\n\nSyntax: ${syntax.join(" ")}\n`;
  return heading + section("Arguments", positional) + section("Options", options);
}
