import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { readText } from "./node-paths.js";

const ROOT = "/sys/fs/cgroup";

/** This process's control group and those above it, whose limits all hold. `controller` names a version 1 hierarchy. */
function groupFolders(controller: string): string[] {
  const groups = readText("/proc/self/cgroup");
  const legacy = new RegExp(`^\\d+:(?:\\w+,)*${controller}(?:,\\w+)*:(/.*)$`, "m").exec(groups)?.[1];
  const root = legacy === undefined ? ROOT : `${ROOT}/${controller}`;
  const folders = [root];
  for (let path = legacy ?? /^0::(\/.*)$/m.exec(groups)?.[1] ?? "/"; path !== "/"; path = dirname(path))
    folders.push(root + path);
  return folders;
}

/** Most of these files are missing, and an exception costs more than a look. */
const read = (path: string): string => (existsSync(path) ? readText(path) : "");

/** "max", -1 and a missing file all mean that there is no limit. */
const least = (limits: number[]): number => Math.min(...limits.filter((limit) => limit > 0));

/** In bytes. Node's own figure leaves out the groups above. */
export function containerMemory(): number {
  const limitOf = (folder: string) => read(`${folder}/memory.max`) || read(`${folder}/memory.limit_in_bytes`);
  return least(groupFolders("memory").map((folder) => Number(limitOf(folder))));
}

/** The CPU quota, rounded up to whole processors. */
export function containerProcessors(): number {
  const shares = groupFolders("cpu").map((folder) => {
    const legacy = () => `${read(`${folder}/cpu.cfs_quota_us`)} ${read(`${folder}/cpu.cfs_period_us`)}`;
    const [quota, period] = (read(`${folder}/cpu.max`) || legacy()).split(/\s+/).map(Number);
    return Math.ceil(quota / period);
  });
  return least(shares);
}
