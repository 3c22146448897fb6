// Writes the tarball of each package to a folder, build/packages by default: `npm run pack:all -- [folder] [system...]`.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { SUPPORTED_RELEASES } from "../../src/installation/class-library.js";
import type { LibrarySystem } from "../../src/installation/installation.js";
import { BUILD, stage, stageDefaultLibrary, stageLibrary, stageMain, SYSTEMS } from "./staging.js";

const [target = join(BUILD, "packages"), ...named] = process.argv.slice(2);
const systems = (named.length > 0 ? named : Object.keys(SYSTEMS)) as LibrarySystem[];
if (!systems.every((system) => system in SYSTEMS))
  throw new Error(`The systems are ${Object.keys(SYSTEMS).join(" and ")}`);

const staged = join(BUILD, "staged");
const folders = [stageMain(join(staged, "dalgona")), stage("java", join(staged, "dalgona-java"))];
for (const system of systems) folders.push(await stageDefaultLibrary(system, staged));
for (const release of SUPPORTED_RELEASES.slice(1)) {
  folders.push(stage("library", join(staged, `dalgona-library-${release}`), { RELEASE: String(release) }));
  for (const system of systems) folders.push(await stageLibrary(release, system, staged));
}
mkdirSync(target, { recursive: true });
execFileSync(process.execPath, [process.env.npm_execpath!, "pack", "--loglevel=error", ...folders], {
  cwd: resolve(target),
  stdio: "inherit",
});
