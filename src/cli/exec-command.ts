// `dalgona exec <command> [args...]`: runs a command on a machine that seems to have Java.
import { constants } from "node:os";
import { print } from "./failure.js";

/** What a shell answers for a command that it cannot find, and for one that it cannot start. */
const NOT_FOUND = 127;
const NOT_STARTED = 126;

/** A terminal sends these to the command as well, and a second interrupt makes many programs skip their clean-up. */
const KEYBOARD_SIGNALS = ["SIGINT", "SIGQUIT"] as const;
const OTHER_SIGNALS = process.platform === "win32" ? [] : (["SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const);

/** Gives the command's exit status, or ends this process by the signal that ended the command. */
export async function exec([command, ...args]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  // On Windows, npm's commands are batch files, which Node alone will not start.
  const { spawn } = await import("cross-spawn");
  const hasKeyboard = [0, 1, 2].some(process.getBuiltinModule("node:tty").isatty);
  for (const signal of KEYBOARD_SIGNALS) process.on(signal, () => hasKeyboard || child.kill(signal));
  for (const signal of OTHER_SIGNALS) process.on(signal, () => child.kill(signal));
  // Only now, or an early signal would end this process and leave the command running.
  const child = spawn(command, args, { env, stdio: "inherit" });

  return new Promise((resolve) => {
    child.on("error", ({ code }: NodeJS.ErrnoException) => {
      print("stderr", `Error: ${code === "ENOENT" ? "Command not found" : `Cannot run (${code})`}: ${command}\n`);
      resolve(code === "ENOENT" ? NOT_FOUND : NOT_STARTED);
    });
    child.on("exit", (status, signal) => {
      if (signal === null) return resolve(status!);
      process.removeAllListeners(signal).kill(process.pid, signal);
      resolve(128 + constants.signals[signal]);
    });
  });
}
