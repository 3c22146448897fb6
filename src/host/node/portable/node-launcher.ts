import type { Launcher } from "../launcher.js";

export const nodeLauncher: Launcher = {
  start({ path, argv, environment, directory, streams }) {
    const child = process.getBuiltinModule("node:child_process").spawn(path, argv.slice(1), {
      argv0: argv[0],
      cwd: directory ?? undefined,
      env: Object.fromEntries(environment),
      stdio: streams.map((fd) => fd ?? "ignore"),
    });
    const { pid } = child;
    if (pid === undefined) return new Promise((_, reject) => child.on("error", reject));
    const { signals } = process.getBuiltinModule("node:os").constants;
    const exit = new Promise<number>((resolve) => {
      child.on("exit", (status, signal) => resolve(status ?? 128 + signals[signal!]));
    });
    return { pid, exit };
  },
};
