// The places that a JDK can come from. None of them runs it.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import {
  type ClassLibrary,
  describeLibrary,
  isSupported,
  SUPPORTED_RELEASES,
} from "../../src/installation/class-library.js";
import { listFolder } from "../../src/installation/class-path.js";

type Environment = Readonly<Record<string, string | undefined>>;

export const TEMURIN_API = "https://api.adoptium.net";

const IS_ARM = process.arch === "arm64";

/** The supported JDKs on this machine, the preferred release first. */
export function installedJdks(env: Environment): ClassLibrary[] {
  const within = (parent: string) => listFolder(parent).map((name) => join(parent, name));
  const homes = [
    ...[env.DALGONA_JAVA_HOME, env.JAVA_HOME].flatMap((home) => home || []),
    ...onPath("java", env).map((java) => join(realpathSync.native(java), "../..")),
    ...["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt"].flatMap(within),
    ...[".sdkman/candidates/java", ".jdks"].flatMap((parent) => within(join(homedir(), parent))),
  ];
  return homes
    .flatMap((home) => describeLibrary(home) ?? [])
    .filter((jdk) => isSupported(jdk) && isWholeJdk(jdk.home))
    .sort((a, b) => rank(a) - rank(b));
}

/** Lower is better. */
export function rank({ release }: ClassLibrary): number {
  return SUPPORTED_RELEASES.indexOf(release);
}

/** A JRE lacks the tools. Dalgona's own Java home, which lacks native code, only links to some other library. */
function isWholeJdk(home: string): boolean {
  return ["bin/javac", "lib/libjava.so"].every((file) => existsSync(join(home, file)));
}

function onPath(command: string, env: Environment): string[] {
  return (env.PATH?.split(delimiter) ?? []).map((folder) => join(folder, command)).filter(existsSync);
}

/** conda-forge's `openjdk`, installed in `prefix`. Null if there is no micromamba or conda, or it fails. */
export function condaJdk(release: number, prefix: string, env: Environment): ClassLibrary | null {
  const installed = () => describeLibrary(join(prefix, "lib/jvm"));
  const [conda] = [...onPath("micromamba", env), ...onPath("conda", env)];
  if (installed() || conda === undefined) return installed();
  console.error(`Installing conda-forge's OpenJDK ${release}...`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  // On another system it is still Linux's package that is needed, and only for its files.
  const foreign = process.platform === "linux" ? [] : ["--no-deps"];
  spawnSync(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...foreign, `openjdk=${release}`], {
    env: { ...env, CONDA_SUBDIR: IS_ARM ? "linux-aarch64" : "linux-64" },
    stdio: ["ignore", 2, 2],
  });
  return installed();
}

/** Temurin's latest build of a release, unpacked in `folder` once it matches the checksum that its publisher gives. */
export async function downloadJdk(release: number, folder: string, api: string): Promise<ClassLibrary> {
  const query = `architecture=${IS_ARM ? "aarch64" : "x64"}&image_type=jdk&os=linux&vendor=eclipse`;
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
  const tar = spawnSync("tar", ["-xzf", "-", "--strip-components=1", "-C", folder], { input: archive });
  if (tar.status !== 0) throw new Error(`tar could not unpack ${link}: ${tar.error?.message ?? String(tar.stderr)}`);
  const jdk = describeLibrary(folder);
  if (!jdk || !isSupported(jdk)) throw new Error(`${link} holds no supported JDK`);
  return jdk;
}

async function get(url: string): Promise<Response> {
  const response = await fetch(url).catch((error: Error) => {
    throw new Error(`${url}: ${(error.cause as Error | undefined)?.message ?? error.message}`);
  });
  if (!response.ok) throw new Error(`${url}: HTTP status ${response.status}`);
  return response;
}
