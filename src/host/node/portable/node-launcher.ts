import type { Launcher } from "../launcher.js";
import { lacksKoffi } from "../libc.js";

/** A byte that is not UTF-8 is kept as a lone surrogate, which Node would replace. */
const STRAY_BYTE = /\p{Surrogate}/u;

export const nodeLauncher: Launcher = {
  start({ path, argv, environment, directory, streams }) {
    if ([path, ...argv, directory ?? "", ...[...environment].flat()].some((text) => STRAY_BYTE.test(text)))
      throw lacksKoffi("Giving a child a name, an argument or a variable that is not UTF-8");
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
