// What the user is told when the VM cannot start or go on.
import { readFileSync, writeFileSync, writeSync } from "node:fs";
import { JavaError } from "../control/java-error.js";
import type { Flags } from "../flags/flags.js";
import { initializationError, launcherError, Refusal } from "../vm/arguments/refusal.js";
import { IS_WINDOWS } from "../installation/installation.js";
import { KB } from "../memory/address-map.js";
import { NoAddressSpace } from "../memory/memory.js";
import { LogFileError } from "../vm/log-file.js";
import type { OutputStream } from "../vm/options.js";
import { invalidLogOption } from "../vm/arguments/log-option.js";

/** What a shell reports for a VM that aborted. It tells a fault of the VM's from one of the program's. */
const INTERNAL_FAILURE = 134;

/** The limits that can keep the VM from reserving its memory: Linux's name for each, the shell's, and what is enough. */
const MEMORY_LIMITS = [
  ["Max address space", "The virtual memory limit (ulimit -v)", "12 GB"],
  ["Max data size", "The data segment limit (ulimit -d)", "5 GB"],
] as const;

/** Goes straight to the descriptor: touching `process.stdout` would make a pipe non-blocking for the Java program too. */
export function print(stream: OutputStream, text: string): void {
  writeSync(stream === "stdout" ? 1 : 2, text);
}

/** `flags` are the VM's, if it has come as far as having any. */
export function fail(error: unknown, flags?: Flags): never {
  const refusal = refusalOf(error);
  if (refusal) {
    print("stdout", refusal.stdout);
    print("stderr", refusal.stderr);
    process.exit(1);
  }
  if (process.env.DALGONA_DEBUG) console.error(error);
  else print("stderr", `Error: Dalgona failed internally: ${summarize(error)} (set DALGONA_DEBUG=1 for a trace)\n`);
  try {
    if (flags) reportFailure(error, flags);
  } finally {
    process.exit(INTERNAL_FAILURE);
  }
}

function refusalOf(error: unknown): Refusal | null {
  if (error instanceof LogFileError) return invalidLogOption(error.message);
  if (error instanceof NoAddressSpace) return initializationError([error.message, ...limitsInTheWay()].join("\n"));
  if (IS_WINDOWS && String(error).includes("Cannot find module 'koffi'"))
    return launcherError(
      "On Windows, Dalgona needs the package koffi. Install dalgona with its optional dependencies.",
    );
  return error instanceof Refusal ? error : null;
}

function limitsInTheWay(): string[] {
  const limits = process.platform === "linux" ? readFileSync("/proc/self/limits", "latin1") : "";
  return MEMORY_LIMITS.flatMap(([label, name, enough]) => {
    const bytes = new RegExp(`^${label} +(\\d+)`, "m").exec(limits)?.[1];
    if (bytes === undefined) return [];
    return `${name} is ${Math.floor(Number(bytes) / KB)} KB. Dalgona needs about ${enough}, whatever the heap's size; it touches only what it uses.`;
  });
}

function summarize(error: unknown): string {
  return String(error instanceof JavaError ? `${error.className}: ${error.message}` : error).split("\n")[0];
}

function reportFailure(error: unknown, { ErrorFile, OnError }: Flags): void {
  const expand = (text: string) => text.replace(/%([p%])/g, (_, code) => (code === "p" ? String(process.pid) : "%"));
  for (const command of OnError.split(/[;\n]/).filter((each) => each.trim()))
    process.getBuiltinModule("node:child_process").spawnSync(expand(command), { shell: true, stdio: "inherit" });
  if (ErrorFile) writeFileSync(expand(ErrorFile), `${(error instanceof Error && error.stack) || summarize(error)}\n`);
}
