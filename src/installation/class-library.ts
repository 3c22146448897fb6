import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { GRAPHICS_FOLDER } from "../natives/graphics/graphics-folder.js";
import { hashOfText } from "./hashes.js";
import { EMBEDDED_LIBRARY, INSTALLATION, LIBRARY_SYSTEM, systemPackage } from "./installation.js";
import { launcherError } from "../vm/arguments/refusal.js";
import type { Surroundings } from "./surroundings.js";

/** The feature releases whose class libraries this VM runs, in the order that the build prefers them. */
export const SUPPORTED_RELEASES: readonly number[] = [25, 21, 17];

/** The file by which each system's JDK is known. */
export const NATIVE_CODE = { Linux: "lib/libjava.so", Windows: "bin/java.dll" };

/** A JDK's run-time image, as its `release` file describes it. */
export interface ClassLibrary {
  readonly home: string;
  /** The feature release, such as 17. */
  readonly release: number;
  readonly fullVersion: string;
  readonly system: string;
  readonly isEmbedded: boolean;
}

/** `DALGONA_JAVA_HOME` if it is set, or else the embedded library. No JDK is run. */
export function findClassLibrary({ DALGONA_JAVA_HOME: chosen }: Surroundings["env"]): ClassLibrary {
  const library = describeLibrary(chosen || EMBEDDED_LIBRARY);
  if (library && isSupported(library)) return library;
  if (!chosen)
    throw launcherError(`Dalgona has no class library${library ? ` for ${LIBRARY_SYSTEM}` : ""}. ${adviceOnLibrary()}`);
  const found = library
    ? `a ${library.system} JDK ${library.release}`
    : "not a JDK (it needs the files release and lib/modules)";
  const releases = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(SUPPORTED_RELEASES.map(String).sort());
  throw launcherError(
    `DALGONA_JAVA_HOME names ${chosen}, which is ${found}. Dalgona needs a ${LIBRARY_SYSTEM} JDK ${releases}.`,
  );
}

function adviceOnLibrary(): string {
  return existsSync(join(INSTALLATION, "scripts"))
    ? `Run "npm run setup" in ${INSTALLATION}`
    : `Install dalgona again with its optional dependencies, among which is ${systemPackage("dalgona", LIBRARY_SYSTEM)}.`;
}

export function isSupported({ release, system }: ClassLibrary): boolean {
  return SUPPORTED_RELEASES.includes(release) && system === LIBRARY_SYSTEM;
}

export function describeLibrary(home: string): ClassLibrary | null {
  const releaseFile = join(home, "release");
  if (!existsSync(releaseFile) || !existsSync(join(home, "lib/modules"))) return null;
  const text = readFileSync(releaseFile, "utf8");
  const field = (name: string) => new RegExp(`^${name}="(.*)"`, "m").exec(text)?.[1];
  const version = field("JAVA_VERSION");
  if (version === undefined) return null;
  const realHome = realpathSync.native(home);
  return {
    home: realHome,
    isEmbedded: realHome === EMBEDDED_LIBRARY,
    release: parseInt(version.replace(/^1\./, "")),
    fullVersion: field("JAVA_RUNTIME_VERSION") ?? version,
    // An image made by jlink does not name its system.
    system:
      field("OS_NAME") ??
      Object.entries(NATIVE_CODE).find(([, file]) => existsSync(join(home, file)))?.[0] ??
      `non-${LIBRARY_SYSTEM}`,
  };
}

/** The parts of a JDK that a class library may read, relative to its home. None of them is native code. */
export function libraryParts(home: string): string[] {
  const inLib = ["modules", "ct.sym", "jrt-fs.jar", "tzdb.dat", "security", "jfr", "psfontj2d.properties"];
  const ofWindows = ["tzmappings", "fontconfig.bfc"];
  const parts = [
    "release",
    "NOTICE",
    "conf",
    "include",
    "legal",
    ...[...inLib, ...ofWindows].map((name) => `lib/${name}`),
  ];
  return parts.filter((part) => existsSync(join(home, part)));
}

/** The home that really holds a file of the library at `home`. Every library is shown with the embedded one's graphics folder. */
export function holderOf(home: string, path: string): string {
  return `${path}/`.startsWith(`${GRAPHICS_FOLDER}/`) ? EMBEDDED_LIBRARY : home;
}

/**
 * An image is too large to hash at each start, but no program can change a file and keep its `ctime`.
 * The embedded one changes only with a build, and must stay the same library when it is copied to another machine.
 */
export function identityOf({ home, fullVersion, isEmbedded }: ClassLibrary): string {
  const { size, ino, ctimeMs } = statSync(join(home, "lib/modules"));
  return hashOfText([fullVersion, size, ...(isEmbedded ? [] : [ino, ctimeMs])].join());
}

/** The same on every machine that has this JDK. */
export function portableIdentityOf({ home, fullVersion }: ClassLibrary): string {
  return `${fullVersion} ${statSync(join(home, "lib/modules")).size}`;
}
