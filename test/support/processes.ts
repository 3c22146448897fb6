import { spawn } from "node:child_process";
import { join } from "node:path";
import { REFERENCE_HOME } from "./jdk.js";

export const ROOT = join(import.meta.dirname, "../..");

/** What runs the VM: Node, unless `npm run test:runtimes` names another. */
export const RUNTIME_COMMAND = JSON.parse(
  process.env.DALGONA_TEST_RUNTIME ?? JSON.stringify([process.execPath]),
) as string[];

/** The environment of a machine where the optional package is missing. */
export const WITHOUT_KOFFI = { NODE_OPTIONS: `--require "${join(import.meta.dirname, "without-koffi.cjs")}"` };

export interface Outcome {
  /** The exit status, or the signal that ended the process. */
  readonly status: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunOptions {
  readonly cwd?: string;
  readonly env?: Record<string, string>;
  readonly timeoutMs?: number;
}

/** Variables of the developer's own that would change what a VM runs or prints. */
const UNSET = ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

export function run(command: string, args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !UNSET.includes(name)));
  const child = spawn(command, args, {
    cwd: options.cwd ?? ROOT,
    env: { ...inherited, LC_ALL: "C.UTF-8", TZ: "UTC", ...options.env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: options.timeoutMs ?? 100_000,
    killSignal: "SIGKILL",
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => resolve({ status: signal ?? code!, ...output }));
  });
}

/** Runs what `npm run build` last built. */
export function dalgona(args: readonly string[], options?: RunOptions): Promise<Outcome> {
  const [runtime, ...runtimeOptions] = RUNTIME_COMMAND;
  return run(runtime, [...runtimeOptions, join(ROOT, "bin/dalgona"), ...args], options);
}

/** Runs `java`, `javac` or another command of the JDK whose class library Dalgona uses. */
export function hotSpot(command: string, args: readonly string[], options?: RunOptions): Promise<Outcome> {
  return run(join(REFERENCE_HOME, "bin", command), args, options);
}

/** Compiles with HotSpot's `javac`, and throws its messages if it fails. */
export async function compile(output: string, args: readonly string[]): Promise<void> {
  const quickStart = ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1"];
  const { status, stderr } = await hotSpot("javac", [...quickStart, "-d", output, ...args]);
  if (status !== 0) throw new Error(`javac failed:\n${stderr}`);
}
