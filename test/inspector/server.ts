import { spawn } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../support/processes.js";

export interface Served {
  readonly url: string;
  stop(): void;
}

/** Starts `dalgona inspect` on a free port. */
export function serveInspector(args: readonly string[] = [], cwd = ROOT): Promise<Served> {
  const command = [join(ROOT, "bin/dalgona"), "inspect", "--no-open", "--port", "0", ...args];
  const child = spawn(process.execPath, command, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  return new Promise((resolve, reject) => {
    child.on("exit", (status) => reject(new Error(`dalgona inspect ended with status ${status}`)));
    child.stdout.once("data", (text) => resolve({ url: String(text).split("\n")[0], stop: () => void child.kill() }));
  });
}
