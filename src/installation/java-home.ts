// `java.home`: a folder laid out like a JDK, whose data are links into the class library and whose commands run Dalgona.
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { RUNTIME_OPTIONS } from "../host/node/runtime.js";
import { GRAPHICS_FOLDER } from "../natives/graphics/graphics-folder.js";
import { type ClassLibrary, findClassLibrary, holderOf, libraryParts } from "./class-library.js";
import { listFolder } from "./class-path.js";
import { hashOfText } from "./hashes.js";
import { INSTALLATION, IS_WINDOWS } from "./installation.js";
import { launcherError } from "../vm/arguments/refusal.js";
import type { Surroundings } from "./surroundings.js";
import { TOOLS } from "./tools.js";
import { libraryOfWindowsHome, mendWindowsHome } from "./windows-home.js";

/** A home's command passes this, then its own path, before its arguments. */
export const HOME_COMMAND_OPTION = "--home-command";

/** Part of a home's name: raise it when a home should lose an entry. */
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
      mend({ path, library });
      removeOldSnapshots(env);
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
export function homeOfCommand(command: string, env: Surroundings["env"]): JavaHome {
  const path = join(command, "../..");
  const library = IS_WINDOWS ? libraryOfWindowsHome(path) : join(path, "library");
  const home = { path, library: findClassLibrary({ DALGONA_JAVA_HOME: library }) };
  // It may be part of a read-only image, where what the command needs is still whole.
  succeeds(() => mend(home));
  removeOldSnapshots(env, dirname(path));
  return home;
}

function cacheFolder(env: Surroundings["env"]): string {
  const chosen = [env.XDG_CACHE_HOME, IS_WINDOWS ? env.LOCALAPPDATA : undefined].find(
    (path) => path && isAbsolute(path),
  );
  return join(chosen ?? join(homedir(), ".cache"), "dalgona");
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

function succeeds(action: () => unknown): boolean {
  try {
    return action() !== false;
  } catch {
    return false;
  }
}

/** Version 0.1 kept snapshots in each home, and they could hold the values of system properties. */
function removeOldSnapshots(env: Surroundings["env"], ...otherParents: string[]): void {
  for (const parent of [() => cacheFolder(env), temporaryFolder, ...otherParents.map((path) => () => path)]) {
    succeeds(() => {
      const folders = existsSync(parent()) ? listFolder(parent()).filter((name) => name.startsWith("home-")) : [];
      for (const path of folders.map((name) => join(parent(), name, "snapshots")).filter(existsSync)) {
        privateFolder(parent());
        rmSync(path, { recursive: true, force: true });
      }
    });
  }
}

/** Makes each entry that is missing or wrong. An entry appears whole, however many processes do this at once. */
function mend({ path: home, library }: JavaHome): void {
  if (IS_WINDOWS)
    return mendWindowsHome(home, library, [process.execPath, join(INSTALLATION, "bin/dalgona"), HOME_COMMAND_OPTION]);
  const ensure = (name: string, isRight: (path: string) => boolean, make: (draft: string) => void) => {
    const path = `${home}/${name}`;
    if (existsSync(path) && succeeds(() => isRight(path))) return;
    const draft = `${home}/.${process.pid}-${Math.random().toString(36).slice(2)}`;
    make(draft);
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) rmSync(path, { recursive: true, force: true });
    renameSync(draft, path);
  };
  const link = (name: string, target: string) =>
    ensure(
      name,
      (path) => readlinkSync(path) === target,
      (draft) => symlinkSync(target, draft),
    );
  const file = (name: string, text: string) =>
    ensure(
      name,
      (path) => (accessSync(path, constants.X_OK), readFileSync(path, "utf8") === text),
      (draft) => writeFileSync(draft, text, { mode: 0o700 }),
    );

  for (const folder of [home, `${home}/bin`, `${home}/lib`]) {
    const status = lstatSync(folder, { throwIfNoEntry: false });
    if (status?.isDirectory()) continue;
    if (status) rmSync(folder, { force: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  link("library", library.home);
  for (const part of [...libraryParts(library.home), GRAPHICS_FOLDER])
    link(part, `${holderOf(library.home, part)}/${part}`);
  // With this and no libawt_xawt.so, AWT is headless even where there is a display.
  file("lib/libawt_headless.so", "");
  file("package.json", '{ "type": "commonjs" }\n');
  const script = command();
  for (const name of [...TOOLS.keys(), "java"]) file(`bin/${name}`, script);
}

/** No shell stands between, as it would change the environment. Naming Node in full lets a command run without `PATH`. */
function command(): string {
  // A first line can give only one option. Deno's "run" may be left out.
  const interpreter = [process.execPath, ...RUNTIME_OPTIONS.slice(-1)].join(" ");
  const fitsFirstLine = /^\S{1,120}$/.test(process.execPath);
  return `#!${fitsFirstLine ? interpreter : "/usr/bin/env node"}
process.argv.splice(2, 0, "${HOME_COMMAND_OPTION}", __filename);
require(${JSON.stringify(join(INSTALLATION, "bin/dalgona"))});
`;
}
