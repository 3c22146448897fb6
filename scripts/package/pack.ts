// Writes the tarball of each package to a folder, build/packages by default: `npm run pack:all -- [folder]`.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { SUPPORTED_RELEASES } from "../../src/installation/class-library.js";
import { INSTALLATION } from "../../src/installation/installation.js";
import { compressImage } from "../class-library/compression.js";
import { copyClassLibrary } from "../class-library/embedding.js";
import { condaJdk, downloadJdk, TEMURIN_API } from "../class-library/sources.js";

const BUILD = join(INSTALLATION, "build");
const { version } = JSON.parse(readFileSync(join(INSTALLATION, "package.json"), "utf8")) as { version: string };

/** Copies a folder of packages/ and fills in its blanks. */
function stage(template: string, name: string, blanks: Record<string, string>): string {
  const folder = join(BUILD, "staged", name);
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(INSTALLATION, "packages", template), folder, { recursive: true });
  for (const path of readdirSync(folder).map((file) => join(folder, file)))
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace(/\$([A-Z]+)/g, (_, blank: string) => blanks[blank]),
    );
  cpSync(join(INSTALLATION, "LICENSE"), join(folder, "LICENSE"));
  return folder;
}

/** An installed JDK will not do: a distribution's has this machine's certificates, and keeps its licence elsewhere. */
async function stageLibrary(release: number): Promise<string> {
  const jdk =
    condaJdk(release, join(BUILD, `conda-jdk-${release}`), process.env) ??
    (await downloadJdk(release, join(BUILD, `temurin-${release}`), TEMURIN_API));
  const folder = stage("library", `library-${release}`, { VERSION: version, RELEASE: String(release) });
  copyClassLibrary(jdk.home, join(folder, "library"));
  compressImage(join(folder, "library/lib/modules"));
  return folder;
}

const target = resolve(process.argv[2] ?? join(BUILD, "packages"));
mkdirSync(target, { recursive: true });
const folders = [INSTALLATION, stage("java", "java", { VERSION: version })];
for (const release of SUPPORTED_RELEASES.slice(1)) folders.push(await stageLibrary(release));
execFileSync(process.execPath, [process.env.npm_execpath!, "pack", "--loglevel=error", ...folders], {
  cwd: target,
  stdio: "inherit",
});
