// Lays out the packages as they are published. A class library is in a package for its system, so that npm fetches only one.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { type ClassLibrary, describeLibrary } from "../../src/installation/class-library.js";
import {
  EMBEDDED_LIBRARY,
  INSTALLATION,
  LIBRARY_SYSTEM,
  type LibrarySystem,
  systemPackage,
} from "../../src/installation/installation.js";
import { GRAPHICS_FOLDER } from "../../src/natives/graphics/graphics-folder.js";
import { copyClassLibrary } from "../class-library/embedding.js";
import { shrinkLibrary } from "../class-library/shrinking.js";
import { condaJdk, downloadJdk, PREFERRED_RELEASES, TEMURIN_API } from "../class-library/sources.js";
import { shipSnapshots } from "../snapshots.js";

export const BUILD = join(INSTALLATION, "build");

/** The value of `os` in each system's packages. */
export const SYSTEMS = { Linux: "!win32", Windows: "win32" } as const;

/** The folders of dist/ that belong to one system. */
const SYSTEM_PARTS = ["library", "snapshots", "compiler-cache"];

const manifest = JSON.parse(readFileSync(join(INSTALLATION, "package.json"), "utf8")) as {
  version: string;
  files: string[];
  optionalDependencies: Record<string, string>;
};

function emptyFolder(folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  cpSync(join(INSTALLATION, "LICENSE"), join(folder, "LICENSE"));
  return folder;
}

/** Copies a folder of packages/ and fills in its blanks. */
export function stage(template: string, folder: string, blanks: Record<string, string> = {}): string {
  const source = join(INSTALLATION, "packages", template);
  const values: Record<string, string> = { VERSION: manifest.version, ...blanks };
  emptyFolder(folder);
  for (const name of readdirSync(source)) {
    cpSync(join(source, name), join(folder, name));
    writeFileSync(
      join(folder, name),
      readFileSync(join(source, name), "utf8").replace(/\$([A-Z]+)/g, (_, blank: string) => values[blank]),
    );
  }
  return folder;
}

/** Leaves out `omitted`, and the plain paths that `files` in package.json excludes. */
function copyPublished(path: string, target: string, omitted: readonly string[] = []): void {
  const excluded = [...omitted, ...manifest.files.flatMap((each) => (each.startsWith("!") ? each.slice(1) : []))];
  const filter = (source: string) => !excluded.some((each) => relative(join(INSTALLATION, each), source) === "");
  cpSync(join(INSTALLATION, path), target, { recursive: true, filter });
}

/** The package `dalgona`, which depends on its class library where the checkout holds it. */
export function stageMain(folder: string): string {
  emptyFolder(folder);
  const omitted = SYSTEM_PARTS.map((part) => `dist/${part}`);
  for (const path of ["README.md", ...manifest.files.filter((each) => !each.startsWith("!"))])
    copyPublished(path, join(folder, path), omitted);
  const optionalDependencies = { ...manifest.optionalDependencies };
  for (const system of Object.keys(SYSTEMS) as LibrarySystem[])
    optionalDependencies[systemPackage("dalgona", system)] = manifest.version;
  const published = { ...manifest, optionalDependencies, scripts: undefined, devDependencies: undefined };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(published, null, 2)}\n`);
  return folder;
}

/** An installed JDK will not do: a distribution's has this machine's certificates, and keeps its licence elsewhere. */
export async function fetchJdk(release: number, system: LibrarySystem): Promise<ClassLibrary> {
  const suffix = system === LIBRARY_SYSTEM ? release : `${release}-${system.toLowerCase()}`;
  return (
    condaJdk(release, join(BUILD, `conda-jdk-${suffix}`), process.env, system) ??
    (await downloadJdk(release, join(BUILD, `temurin-${suffix}`), TEMURIN_API, system))
  );
}

async function fetchLibrary(release: number, system: LibrarySystem, home: string): Promise<void> {
  copyClassLibrary((await fetchJdk(release, system)).home, home);
  shrinkLibrary(home);
}

function stageSystem(parent: string, system: LibrarySystem, release: number, parentFolder: string): string {
  const NAME = systemPackage(parent, system);
  const blanks = { NAME, PARENT: parent, SYSTEM: system, OS: SYSTEMS[system], RELEASE: String(release) };
  return stage("system", join(parentFolder, NAME), blanks);
}

/** The library of `dalgona-library-17` or its like, for one system. */
export async function stageLibrary(release: number, system: LibrarySystem, parentFolder: string): Promise<string> {
  const folder = stageSystem(`dalgona-library-${release}`, system, release, parentFolder);
  await fetchLibrary(release, system, join(folder, "library"));
  return folder;
}

/** The library of `dalgona` for one system. A snapshot boots in the sandbox, so any system can make another's. */
export async function stageDefaultLibrary(system: LibrarySystem, parentFolder: string): Promise<string> {
  if (system === LIBRARY_SYSTEM) {
    const folder = stageSystem("dalgona", system, describeLibrary(EMBEDDED_LIBRARY)!.release, parentFolder);
    for (const part of SYSTEM_PARTS) copyPublished(`dist/${part}`, join(folder, part));
    return folder;
  }
  const folder = stageSystem("dalgona", system, PREFERRED_RELEASES[system][0], parentFolder);
  const home = join(folder, "library");
  await fetchLibrary(PREFERRED_RELEASES[system][0], system, home);
  cpSync(join(EMBEDDED_LIBRARY, GRAPHICS_FOLDER), join(home, GRAPHICS_FOLDER), { recursive: true });
  await shipSnapshots([], { ...describeLibrary(home)!, isEmbedded: true });
  return folder;
}
