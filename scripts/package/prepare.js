// npm's `prepare` step, which makes all that a tarball holds: for `npm pack`, and for an install from a git URL.
// npm also runs it after `npm ci`, which needs none of that. It prints nothing on stdout, where `npm pack` gives its answer.
import { spawnSync } from "node:child_process";

if (process.env.npm_command !== "ci") {
  const { status } = spawnSync("npm run --silent build:package", { shell: true, stdio: ["ignore", 2, 2] });
  process.exitCode = status ?? 1;
}
