import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { listFolder } from "./class-path.js";
import { launcherError } from "./refusal.js";
import type { Surroundings } from "./surroundings.js";

/** The one feature release whose class library this VM runs. */
const SUPPORTED_RELEASE = 17;

/** A JDK's run-time image, as its `release` file describes it. */
export interface ClassLibrary {
  readonly home: string;
  /** The feature release, such as 17. */
  readonly release: number;
  readonly fullVersion: string;
  readonly system: string;
}

/** `DALGONA_JAVA_HOME` if it is set, or else the first installed JDK that is supported. No JDK is run. */
export function findClassLibrary(env: Surroundings["env"]): ClassLibrary {
  const wanted = `a Linux JDK ${SUPPORTED_RELEASE}`;
  const chosen = env.DALGONA_JAVA_HOME;
  if (chosen) {
    const library = describe(chosen);
    if (library && isSupported(library)) return library;
    const found = library
      ? `a ${library.system} JDK ${library.release}`
      : "not a JDK (it needs the files release and lib/modules)";
    throw launcherError(`DALGONA_JAVA_HOME names ${chosen}, which is ${found}. Dalgona needs ${wanted}.`);
  }
  for (const home of installedHomes(env)) {
    const library = describe(home);
    if (library && isSupported(library)) return library;
  }
  throw launcherError(
    `Dalgona needs the class library of ${wanted} and found none. Install one (Debian and Ubuntu: ` +
      `apt install openjdk-${SUPPORTED_RELEASE}-jdk-headless), or unpack one and set DALGONA_JAVA_HOME to its folder.`,
  );
}

/** The natives are those of Linux's library, whatever system the VM itself runs on. */
function isSupported({ release, system }: ClassLibrary): boolean {
  return release === SUPPORTED_RELEASE && system === "Linux";
}

function* installedHomes(env: Surroundings["env"]): Generator<string> {
  const within = (parent: string) => listFolder(parent).map((name) => join(parent, name));
  if (env.JAVA_HOME) yield env.JAVA_HOME;
  for (const folder of env.PATH?.split(delimiter) ?? []) {
    const java = join(folder, "java");
    if (existsSync(java)) yield join(realpathSync.native(java), "../..");
  }
  for (const parent of ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt"]) yield* within(parent);
  for (const parent of [".sdkman/candidates/java", ".jdks"]) yield* within(join(homedir(), parent));
}

function describe(home: string): ClassLibrary | null {
  const releaseFile = join(home, "release");
  if (!existsSync(releaseFile) || !existsSync(join(home, "lib/modules"))) return null;
  const text = readFileSync(releaseFile, "utf8");
  const field = (name: string) => new RegExp(`^${name}="(.*)"`, "m").exec(text)?.[1];
  const version = field("JAVA_VERSION");
  if (version === undefined) return null;
  return {
    home: realpathSync.native(home),
    release: parseInt(version),
    fullVersion: field("JAVA_RUNTIME_VERSION") ?? version,
    // An image made by jlink does not name its system.
    system: field("OS_NAME") ?? (existsSync(join(home, "lib/libjava.so")) ? "Linux" : "non-Linux"),
  };
}
