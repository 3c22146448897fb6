// A Windows machine for the tests: Wine, with conda-forge's Node and JDKs for Windows, and Dalgona installed as published.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { BUILD, stageDefaultLibrary, stageMain } from "../../scripts/package/staging.js";
import { type Outcome, ROOT, run, type RunOptions } from "../support/processes.js";

const WINE = "/usr/lib/wine/wine64";
const WINE_SERVER = "/usr/lib/wine/wineserver";
const NODE_RELEASE = process.env.WINDOWS_NODE ?? "20";
const NODE = join(BUILD, `conda-node-${NODE_RELEASE}-windows`, "node.exe");

const prefix = mkdtempSync(join(tmpdir(), "dalgona-wine-"));
const DRIVE = join(prefix, "drive_c");
const WINE_ENV = { WINEPREFIX: prefix, WINEDEBUG: "-all", WINEDLLOVERRIDES: "mscoree=;mshtml=", DALGONA_JAVA_HOME: "" };

/** The project that depends on Dalgona. */
const PROJECT = join(DRIVE, "My Project");

/** Wine shows the rest of this machine as drive Z. */
export const windowsPath = (path: string): string =>
  (path.startsWith(DRIVE) ? `C:${path.slice(DRIVE.length)}` : `Z:${path}`).replaceAll("/", "\\");

export const newFolder = (): string => mkdtempSync(join(PROJECT, "work "));

const withWine = (options: RunOptions = {}): RunOptions => ({
  cwd: PROJECT,
  timeoutMs: 300_000,
  ...options,
  env: { ...WINE_ENV, ...options.env },
});

const tidied = (outcome: Outcome): Outcome => ({
  ...outcome,
  stderr: outcome.stderr.replace(/^wine: Read access denied for device.*\n/gm, ""),
});

export const onWindows = async (program: string, args: readonly string[], options?: RunOptions): Promise<Outcome> =>
  tidied(await run(WINE, [program, ...args], withWine(options)));

/** Under Wine, Node cannot make its own streams of Linux's pipes, so its output goes through files. */
export async function node(args: readonly string[], options?: RunOptions): Promise<Outcome> {
  const [stdout, stderr] = ["stdout", "stderr"].map((name) => join(newFolder(), name));
  const script = 'exec "${@:3}" >"$1" 2>"$2"';
  const { status } = await run("bash", ["-c", script, "bash", stdout, stderr, WINE, NODE, ...args], withWine(options));
  return tidied({ status, stdout: readFileSync(stdout, "utf8"), stderr: readFileSync(stderr, "utf8") });
}

export const dalgona = (args: readonly string[], options?: RunOptions): Promise<Outcome> =>
  onWindows(NODE, [windowsPath(join(PROJECT, "node_modules/dalgona/bin/dalgona")), ...args], options);

function installNode(): void {
  if (existsSync(NODE)) return;
  const where = [
    "--prefix",
    join(NODE, ".."),
    "--platform",
    "win-64",
    "--override-channels",
    "--channel",
    "conda-forge",
  ];
  execFileSync("micromamba", ["create", "--yes", "--quiet", "--no-deps", ...where, `nodejs=${NODE_RELEASE}`]);
}

async function installDalgona(): Promise<void> {
  const { version } = JSON.parse(readFileSync(join(ROOT, "node_modules/koffi/package.json"), "utf8")) as {
    version: string;
  };
  const options = ["--os=win32", "--cpu=x64", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
  mkdirSync(PROJECT);
  execFileSync("npm", ["install", "--prefix", PROJECT, ...options, `koffi@${version}`]);
  stageMain(join(PROJECT, "node_modules/dalgona"));
  await stageDefaultLibrary("Windows", join(PROJECT, "node_modules"));
}

/** Makes the machine before the file's tests, and removes it after them. */
export function provideWindows(): void {
  // Wine's own processes outlast the command that starts them, so they must get none of its pipes.
  const options = { env: { ...process.env, ...WINE_ENV, LC_ALL: "C.UTF-8", TZ: "UTC" }, stdio: "ignore" } as const;
  const wine = (command: string, ...args: string[]) => spawnSync(command, args, options);
  beforeAll(async () => {
    if (!existsSync(WINE)) throw new Error("These tests need Debian's packages wine64 and wine");
    wine(WINE_SERVER, "--persistent");
    wine(WINE, "wineboot", "--init");
    installNode();
    // Wine's desktop lasts only while some program runs. Otherwise each HotSpot would start one, which takes seconds.
    spawn(WINE, [NODE, "--eval", "setInterval(() => {}, 1e6)"], options).unref();
    await installDalgona();
    wine(WINE, "winecfg", "-v", "win10");
  });
  afterAll(() => {
    wine(WINE_SERVER, "--kill");
    wine(WINE_SERVER, "--wait");
    rmSync(prefix, { recursive: true, force: true });
  });
}
