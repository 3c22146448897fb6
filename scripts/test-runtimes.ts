// Runs the test programs on Bun and on Deno, which it installs in build/: `npm run test:runtimes -- [bun | deno]`.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { INSTALLATION } from "../src/installation/installation.js";

/** Their makers' own packages. In conda-forge's build of Bun, the end of any worker is a crash. */
const RUNTIMES: Record<string, { name: string; version: string; program: string; options: string[] }> = {
  bun: { name: "@oven/bun-linux-x64", version: "1.5.0", program: "bin/bun", options: [] },
  deno: { name: "@deno/linux-x64-glibc", version: "2.9.6", program: "deno", options: ["-A"] },
};
const FILES = ["test/programs/programs", "test/programs/modern", "test/os/", "test/jni", "test/api/entry-point"];

for (const runtime of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RUNTIMES)) {
  const { name, version, program, options } = RUNTIMES[runtime];
  const prefix = join(INSTALLATION, "build", runtime);
  const install = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", prefix];
  execFileSync("npm", [...install, `${name}@${version}`], { stdio: "inherit" });
  const command = [join(prefix, "node_modules", name, program), ...options];
  const { status } = spawnSync(
    "vitest",
    ["run", ...FILES, "-t", "default$|on HotSpot$|C blocks|C sees|foreign linker|the entry point"],
    {
      env: {
        ...process.env,
        DALGONA_TEST_RUNTIME: JSON.stringify(command),
        DO_NOT_TRACK: "1",
        DENO_NO_UPDATE_CHECK: "1",
      },
      stdio: "inherit",
    },
  );
  if (status !== 0) process.exitCode = 1;
}
