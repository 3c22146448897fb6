// `java.home`: a folder laid out like a JDK, whose data are links into the class library and whose commands run Dalgona.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { type ClassLibrary, findClassLibrary, libraryParts } from "./class-library.js";
import { hashOfText } from "./hashes.js";
import { INSTALLATION } from "./installation.js";
import { launcherError } from "./refusal.js";
import type { Surroundings } from "./surroundings.js";
import { TOOLS } from "./tools.js";

/** A home's command passes this, then its own path, before its arguments. */
export const HOME_COMMAND_OPTION = "--home-command";

/** Part of a home's name: raise it whenever `fill` changes. */
const LAYOUT_VERSION = 1;

export interface JavaHome {
  readonly path: string;
  readonly library: ClassLibrary;
}

/** The home of the library that the environment chooses. It is made at its first use. */
export function findJavaHome(env: Surroundings["env"]): JavaHome {
  const library = findClassLibrary(env);
  const identity = [LAYOUT_VERSION, library.home, library.fullVersion, INSTALLATION, process.execPath];
  const name = `home-${library.release}-${hashOfText(identity.join("\0"))}`;
  const failures = [];
  for (const parent of [cacheFolder, temporaryFolder]) {
    try {
      const path = join(privateFolder(parent(env)), name);
      if (!isComplete(path)) make(path, library);
      return { path, library };
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  // Where nothing can be written, a library is its own home, unless that would hand child processes to another JVM.
  if (!existsSync(join(library.home, "bin"))) return { path: library.home, library };
  throw launcherError(`Cannot make a Java home (${failures.join("; ")}). Set XDG_CACHE_HOME to a folder of your own.`);
}

/** The home that a command belongs to, whatever the environment says. */
export function homeOfCommand(command: string): JavaHome {
  const path = join(command, "../..");
  return { path, library: findClassLibrary({ DALGONA_JAVA_HOME: join(path, "library") }) };
}

function cacheFolder(env: Surroundings["env"]): string {
  return join(env.XDG_CACHE_HOME?.startsWith("/") ? env.XDG_CACHE_HOME : join(homedir(), ".cache"), "dalgona");
}

function temporaryFolder(): string {
  return join(tmpdir(), `dalgona-${process.geteuid?.() ?? "user"}`);
}

/** A home holds code that will run as this user, so nobody else may be able to write there. */
function privateFolder(path: string): string {
  if (!existsSync(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(path);
  if (process.geteuid && (uid !== process.geteuid() || mode & 0o022)) throw new Error(`${path} is not private`);
  return realpathSync.native(path);
}

function isComplete(home: string): boolean {
  return existsSync(join(home, "bin/java"));
}

/** The home appears whole or not at all, however many processes make it at once. */
function make(home: string, library: ClassLibrary): void {
  const draft = mkdtempSync(`${home}.`);
  try {
    fill(draft, library);
    if (existsSync(home) && !isComplete(home)) rmSync(home, { recursive: true, force: true });
    renameSync(draft, home);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!isComplete(home)) throw error;
  }
}

function fill(home: string, library: ClassLibrary): void {
  for (const folder of ["bin", "lib"]) mkdirSync(join(home, folder));
  symlinkSync(library.home, join(home, "library"));
  for (const part of libraryParts(library.home)) symlinkSync(join(library.home, part), join(home, part));
  writeFileSync(join(home, "package.json"), '{ "type": "commonjs" }\n');
  for (const name of ["java", ...TOOLS.keys()]) writeFileSync(join(home, "bin", name), command(), { mode: 0o700 });
}

/** No shell stands between, as it would change the environment. Naming Node in full lets a command run without `PATH`. */
function command(): string {
  const fitsFirstLine = /^\S{1,120}$/.test(process.execPath);
  return `#!${fitsFirstLine ? process.execPath : "/usr/bin/env node"}
process.argv.splice(2, 0, "${HOME_COMMAND_OPTION}", __filename);
require(${JSON.stringify(join(INSTALLATION, "bin/dalgona"))});
`;
}
