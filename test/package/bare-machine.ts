import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { run } from "../support/processes.js";

const TIMEOUT_MS = 550_000;

export const QUIET = ["--no-audit", "--no-fund", "--no-update-notifier"];

/** The variables of a machine that has Node, a shell and `commands`, but no Java and no network. It is made in `folder`. */
export function bareMachine(folder: string, commands: readonly string[] = []) {
  const env = {
    PATH: join(folder, "bin"),
    HOME: join(folder, "home"),
    XDG_CACHE_HOME: "",
    JAVA_HOME: "",
    DALGONA_JAVA_HOME: "",
    npm_config_cache: join(folder, "home/.npm"),
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  for (const path of [env.PATH, env.HOME]) mkdirSync(path);
  for (const name of ["node", "npm", "npx", "sh", ...commands]) {
    const candidates = process.env.PATH!.split(delimiter).map((parent) => join(parent, name));
    symlinkSync(candidates.find(existsSync)!, join(env.PATH, name));
  }
  return env;
}

/** Gives its output, once it has succeeded. */
export async function succeedIn(
  env: Record<string, string>,
  cwd: string,
  [command, ...args]: string[],
): Promise<string> {
  const { status, stdout, stderr } = await run(command, args, { cwd, env, timeoutMs: TIMEOUT_MS });
  expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}
