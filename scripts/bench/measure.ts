import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const scratch = mkdtempSync(join(tmpdir(), "dalgona-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Loading extra certificates slows every start of Node. */
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export function run(
  command: string,
  args: readonly string[],
  mayFail = false,
  variables: NodeJS.ProcessEnv = {},
): { ms: number; stdout: string } {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { env: { ...env, ...variables }, encoding: "utf8" });
  if (status !== 0 && !mayFail) throw new Error(`${command} ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return { ms: performance.now() - started, stdout };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

const GNU_TIME = "/usr/bin/time";

/** A stand-in for a JVM that notes the peak resident size of each run. Null without GNU time. */
export function memoryMeter(name: string, java: string): { command: string; takePeaks(): Map<string, number> } | null {
  if (!existsSync(GNU_TIME)) return null;
  const command = join(scratch, name);
  const log = `${command}.log`;
  const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  writeFileSync(
    command,
    `#!/bin/sh\nexec ${GNU_TIME} -q -a -o ${quote(log)} -f "%M \${HERE##*/}" ${quote(java)} "$@"\n`,
    { mode: 0o755 },
  );
  return {
    command,
    /** In megabytes, by the scenario of the apps suite that was running. */
    takePeaks() {
      const peaks = new Map<string, number>();
      for (const [, kilobytes, scenario] of readFileSync(log, "utf8").matchAll(/^(\d+) (.*)$/gm)) {
        peaks.set(scenario, Math.max(peaks.get(scenario) ?? 0, Number(kilobytes) / 1024));
      }
      rmSync(log);
      return peaks;
    },
  };
}
