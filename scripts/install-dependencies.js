// Runs `npm ci` unless the locked packages are in place. It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

function isInstalled([folder, { version, optional }]) {
  const manifest = `${folder}/package.json`;
  return folder === "" || optional || (existsSync(manifest) && readJson(manifest).version === version);
}

if (!Object.entries(readJson("package-lock.json").packages).every(isInstalled)) {
  console.error("Installing dependencies...");
  const { status } = spawnSync("npm ci --include=dev --no-audit --no-fund", { shell: true, stdio: ["ignore", 2, 2] });
  process.exitCode = status ?? 1;
}
