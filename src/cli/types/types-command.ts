// `dalgona types`: TypeScript's declarations for the classes of some jars.
import { writeFileSync } from "node:fs";
import type { Host } from "../../host/host.js";
import { RuntimeImage } from "../../host/runtime-image.js";
import type { ClassLibrary } from "../../installation/class-library.js";
import { launcherError, Refusal } from "../../vm/arguments/refusal.js";
import { ClassSource } from "./class-source.js";
import { Declarations } from "./declarations.js";

const USAGE = "Usage: dalgona types [--browser] [-o <file.d.ts>] <jar, folder or JDK package>...\n";

function optionsOf(args: readonly string[]) {
  try {
    const options = { browser: { type: "boolean" }, output: { type: "string", short: "o" } } as const;
    return process.getBuiltinModule("node:util").parseArgs({ args: [...args], options, allowPositionals: true });
  } catch {
    throw new Refusal(USAGE);
  }
}

export function writeTypes(host: Host, library: ClassLibrary, args: readonly string[]): void {
  const { values, positionals } = optionsOf(args);
  const { output, browser = false } = values;
  // With a jar's name there by mistake, the jar would be lost.
  if (positionals.length === 0 || (output !== undefined && !/\.d\.[cm]?ts$/.test(output))) throw new Refusal(USAGE);
  try {
    const text = new Declarations(new ClassSource(new RuntimeImage(host, library.home), positionals), browser).write();
    if (output === undefined) host.print(1, text);
    else writeFileSync(output, text);
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? launcherError(error.message) : error;
  }
}
