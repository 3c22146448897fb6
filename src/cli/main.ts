// The `dalgona` command.
import type { Flags } from "../flags/flags.js";
import { SystemHost } from "../host/node/this-system.js";
import { WindowsHost } from "../host/node/windows/windows-host.js";
import { disarmDebugSignal } from "../host/node/node-signals.js";
import { initializationError } from "../vm/arguments/refusal.js";
import { Memory } from "../memory/memory.js";
import { parseCommandLine } from "./command-line.js";
import { exec } from "./exec-command.js";
import { fail, print } from "./failure.js";
import { runVm } from "./run-vm.js";
import { optionReport } from "../vm/arguments/option-report.js";
import { tuneV8 } from "./v8-settings.js";
import { writeWebAssets } from "./web-assets/web-assets.js";
import { unquotedPatterns } from "./windows-arguments.js";

async function main(reserved: WebAssembly.Memory[], willRun: (flags: Flags) => void): Promise<number> {
  checkWorkingFolder();
  const host = new SystemHost();
  const command = parseCommandLine(process.argv.slice(2), {
    env: process.env,
    physicalMemory(heedsContainer) {
      host.system.heedsContainer = heedsContainer;
      return host.system.physicalMemory();
    },
    note: (line) => print("stderr", `${line}\n`),
  });
  if (command.kind === "run") {
    const { flags } = command.options;
    const report = optionReport(command.options);
    if (report) print(flags.DisplayVMOutputToStderr ? "stderr" : "stdout", report);
    willRun(flags);
    tuneV8();
    if (host instanceof WindowsHost && "args" in command.launch)
      command.launch.patterns = unquotedPatterns(host.commandLine);
    return runVm(host, new Memory(reserved.pop()), command.home, command.options, command.launch);
  }
  if (command.kind === "exec") return exec(command.words, command.env);
  if (command.kind === "web-assets") print("stdout", await writeWebAssets(host, command.folder, command.home.library));
  else if (command.kind === "types") {
    const { writeTypes } = await import("./types/types-command.js");
    writeTypes(host, command.home.library, command.args);
  } else if (command.kind === "inspect") {
    // Loaded here, or every command would wait for it.
    const { inspect } = await import("./inspect/inspect.js");
    await inspect(host, command.home, command.options, command.program, (text) => print("stdout", text));
  } else print(command.stream, command.text);
  return 0;
}

function checkWorkingFolder(): void {
  try {
    process.cwd();
  } catch {
    throw initializationError("Could not determine current working directory.");
  }
}

/** `bin/dalgona` calls this, with the memory that it has reserved, if it could. */
export function start(reserved: WebAssembly.Memory[]): void {
  disarmDebugSignal();
  let flags: Flags | undefined;
  const onFailure = (error: unknown) => fail(error, flags);
  process.on("uncaughtException", onFailure);
  main(reserved, (settled) => (flags = settled)).then((status) => process.exit(status), onFailure);
}
