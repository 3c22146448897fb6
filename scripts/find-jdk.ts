// Prints the home of a JDK of the given release: an installed one, or else conda-forge's, which it installs in build/.
import { join } from "node:path";
import { INSTALLATION } from "../src/installation/installation.js";
import { condaJdk, installedJdks } from "./class-library/sources.js";

const release = Number(process.argv[2]);
const jdk =
  installedJdks(process.env).find((installed) => installed.release === release) ??
  condaJdk(release, join(INSTALLATION, `build/conda-jdk-${release}`), process.env);

if (jdk) console.log(jdk.home);
else {
  console.error(`Error: JDK ${release} is not installed, and micromamba or conda could not get it.`);
  process.exitCode = 1;
}
