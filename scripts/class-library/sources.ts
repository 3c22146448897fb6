// The places that a JDK can come from. None of them runs it.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import {
  type ClassLibrary,
  describeLibrary,
  isSupported,
  NATIVE_CODE,
  SUPPORTED_RELEASES,
} from "../../src/installation/class-library.js";
import { listFolder } from "../../src/installation/class-path.js";
import { IS_WINDOWS, LIBRARY_SYSTEM, type LibrarySystem } from "../../src/installation/installation.js";

type Environment = Readonly<Record<string, string | undefined>>;

export const TEMURIN_API = "https://api.adoptium.net";

/** The best first. Of the libraries for Windows, that of Java 25 has not been run. */
export const PREFERRED_RELEASES = { Linux: SUPPORTED_RELEASES, Windows: [21, 17, 25] };

/** A Windows library is the same for each processor, and conda-forge has only this one. */
const isArm = (system: LibrarySystem) => system === "Linux" && process.arch === "arm64";

const EXE = IS_WINDOWS ? ".exe" : "";
/** Where the makers of JDKs install them, within Program Files. */
const VENDORS = ["Java", "Eclipse Adoptium", "Microsoft", "Zulu", "Amazon Corretto", "BellSoft"];

/** The supported JDKs on this machine, the preferred release first. */
export function installedJdks(env: Environment): ClassLibrary[] {
  const within = (parent: string) => listFolder(parent).map((name) => join(parent, name));
  const homes = [
    ...[env.DALGONA_JAVA_HOME, env.JAVA_HOME].flatMap((home) => home || []),
    ...onPath("java", env).map((java) => join(realpathSync.native(java), "../..")),
    ...["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt"].flatMap(within),
    ...(env.ProgramFiles ? VENDORS : []).flatMap((vendor) => within(join(env.ProgramFiles!, vendor))),
    ...[".sdkman/candidates/java", ".jdks"].flatMap((parent) => within(join(homedir(), parent))),
  ];
  return homes
    .flatMap((home) => describeLibrary(home) ?? [])
    .filter((jdk) => isSupported(jdk) && isWholeJdk(jdk.home))
    .sort((a, b) => rank(a) - rank(b));
}

/** Lower is better. */
export function rank({ release }: ClassLibrary): number {
  return PREFERRED_RELEASES[LIBRARY_SYSTEM].indexOf(release);
}

/** A JRE lacks the tools. Dalgona's own Java home, which lacks native code, only links to some other library. */
function isWholeJdk(home: string): boolean {
  return [`bin/javac${EXE}`, NATIVE_CODE[LIBRARY_SYSTEM]].every((file) => existsSync(join(home, file)));
}

function onPath(command: string, env: Environment): string[] {
  return (env.PATH?.split(delimiter) ?? []).map((folder) => join(folder, command + EXE)).filter(existsSync);
}

/** conda-forge's `openjdk`, installed in `prefix`. Null if there is no micromamba or conda, or it fails. */
export function condaJdk(
  release: number,
  prefix: string,
  env: Environment,
  system = LIBRARY_SYSTEM,
): ClassLibrary | null {
  const installed = () => describeLibrary(join(prefix, system === "Windows" ? "Library/lib/jvm" : "lib/jvm"));
  const [conda] = [...onPath("micromamba", env), ...onPath("conda", env)];
  if (installed() || conda === undefined) return installed();
  console.error(`Installing conda-forge's OpenJDK ${release}...`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  // Another system's package is needed only for its files.
  const foreign = process.platform === (system === "Windows" ? "win32" : "linux") ? [] : ["--no-deps"];
  spawnSync(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...foreign, `openjdk=${release}`], {
    env: { ...env, CONDA_SUBDIR: system === "Windows" ? "win-64" : isArm(system) ? "linux-aarch64" : "linux-64" },
    stdio: ["ignore", 2, 2],
  });
  return installed();
}

/** Temurin's latest build of a release, unpacked in `folder` once it matches the checksum that its publisher gives. */
export async function downloadJdk(
  release: number,
  folder: string,
  api: string,
  system = LIBRARY_SYSTEM,
): Promise<ClassLibrary> {
  const query = `architecture=${isArm(system) ? "aarch64" : "x64"}&image_type=jdk&os=${system.toLowerCase()}&vendor=eclipse`;
  const listing = await get(`${api}/v3/assets/latest/${release}/hotspot?${query}`);
  const [asset] = (await listing.json()) as ({ binary: { package: { link: string; checksum: string } } } | undefined)[];
  if (!asset) throw new Error(`${api} lists no Temurin ${release}`);
  const { link, checksum } = asset.binary.package;

  console.error(`Downloading ${link}...`);
  const archive = new Uint8Array(await (await get(link)).arrayBuffer());
  const actual = createHash("sha256").update(archive).digest("hex");
  if (actual !== checksum) throw new Error(`${link} has the SHA-256 ${actual}, but its publisher gives ${checksum}`);

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const jdk = describeLibrary((system === "Windows" ? unzip : untar)(archive, folder));
  if (jdk?.system !== system || !SUPPORTED_RELEASES.includes(jdk.release))
    throw new Error(`${link} holds no supported JDK`);
  return jdk;
}

/** This and `unzip` give the JDK's home. */
function untar(archive: Uint8Array, folder: string): string {
  execFileSync("tar", ["-xzf", "-", "--strip-components=1", "-C", folder], { input: archive });
  return folder;
}

/** Windows' own `tar` reads zip files. Git's, which may come first on the path, does not. */
function unzip(archive: Uint8Array, folder: string): string {
  const path = join(folder, "jdk.zip");
  writeFileSync(path, archive);
  if (IS_WINDOWS) execFileSync(join(process.env.SystemRoot!, "System32/tar.exe"), ["-xf", path], { cwd: folder });
  else execFileSync("unzip", ["-q", path], { cwd: folder });
  rmSync(path);
  return join(folder, listFolder(folder)[0]);
}

async function get(url: string): Promise<Response> {
  const response = await fetch(url).catch((error: Error) => {
    throw new Error(`${url}: ${(error.cause as Error | undefined)?.message ?? error.message}`);
  });
  if (!response.ok) throw new Error(`${url}: HTTP status ${response.status}`);
  return response;
}
