// The `dalgona` command.
import { writeSync } from "node:fs";
import { totalmem } from "node:os";
import { JavaError } from "../control/java-error.js";
import { disarmDebugSignal } from "../host/node/node-signals.js";
import type { OutputStream } from "../vm/options.js";
import { parseCommandLine } from "./command-line.js";
import { Refusal } from "../installation/refusal.js";
import { inspect } from "./inspect/inspect.js";
import { runVm } from "./run-vm.js";
import { writeWebAssets } from "./web-assets/web-assets.js";

/** Goes straight to the descriptor: touching `process.stdout` would make a pipe non-blocking for the Java program too. */
function print(stream: OutputStream, text: string): void {
  writeSync(stream === "stdout" ? 1 : 2, text);
}

async function main(): Promise<number> {
  const command = parseCommandLine(process.argv.slice(2), {
    env: process.env,
    physicalMemory: Math.min(totalmem(), process.constrainedMemory() || Infinity),
    note: (line) => print("stderr", `${line}\n`),
  });
  if (command.kind === "run") return runVm(command.home, command.options, command.launch);
  if (command.kind === "web-assets") print("stdout", await writeWebAssets(command.folder, command.home.library));
  else if (command.kind === "inspect")
    await inspect(command.home.library, command.options, command.given, (text) => print("stdout", text));
  else print(command.stream, command.text);
  return 0;
}

/** What a shell reports for a VM that aborted. It tells a fault of the VM's from one of the program's. */
const INTERNAL_FAILURE = 134;

function fail(error: unknown): never {
  if (error instanceof Refusal) {
    print("stdout", error.stdout);
    print("stderr", error.stderr);
    process.exit(1);
  }
  if (process.env.DALGONA_DEBUG) console.error(error);
  else print("stderr", `Error: Dalgona failed internally: ${summarize(error)} (set DALGONA_DEBUG=1 for a trace)\n`);
  process.exit(INTERNAL_FAILURE);
}

function summarize(error: unknown): string {
  return String(error instanceof JavaError ? `${error.className}: ${error.message}` : error).split("\n")[0];
}

disarmDebugSignal();
process.on("uncaughtException", fail);
main().then((status) => process.exit(status), fail);
