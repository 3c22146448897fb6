// Copies a JDK's class library, without its native code, into the build.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { type ClassLibrary, describeLibrary, libraryParts } from "../../src/installation/class-library.js";
import { LIBRARY_SYSTEM } from "../../src/installation/installation.js";
import { PREFERRED_RELEASES, rank } from "./sources.js";

/** Where the build may get a JDK. */
export interface Sources {
  /** The preferred release first. */
  readonly installed: readonly ClassLibrary[];
  conda(release: number): ClassLibrary | null;
  download(release: number): Promise<ClassLibrary>;
}

/** The file in an embedded library that names the JDK that it came from. */
const ORIGIN = "origin";

export function originOf(embedded: string): string {
  return fs.readFileSync(join(embedded, ORIGIN), "utf8");
}

/** Keeps the library that `target` has, unless its JDK has been updated or a preferred release has been installed. */
export async function embedClassLibrary(target: string, sources: Sources, say: (line: string) => void): Promise<void> {
  const [preferred] = PREFERRED_RELEASES[LIBRARY_SYSTEM];
  const best = sources.installed.at(0);
  const current = describeLibrary(target);
  let jdk;
  if (!current) {
    jdk =
      best?.release === preferred ? best : (sources.conda(preferred) ?? best ?? (await sources.download(preferred)));
  } else if (best && rank(best) < rank(current)) jdk = best;
  else {
    jdk = describeLibrary(originOf(target));
    if (!jdk || jdk.fullVersion === current.fullVersion) return;
  }
  const reason = jdk.release === preferred ? "" : `, as no JDK ${preferred} was found`;
  say(`Embedding the class library of JDK ${jdk.fullVersion} from ${jdk.home}${reason}`);

  const draft = `${target}.${process.pid}.tmp`;
  copyClassLibrary(jdk.home, draft);
  fs.writeFileSync(join(draft, ORIGIN), jdk.home);
  fs.rmSync(target, { recursive: true, force: true });
  fs.renameSync(draft, target);
}

export function copyClassLibrary(home: string, target: string): void {
  for (const part of libraryParts(home)) copy(join(home, part), join(target, part));
}

/** Follows links, since distributions link a JDK's settings into /etc, and skips those that lead nowhere. */
function copy(from: string, to: string): void {
  const stats = fs.statSync(from, { throwIfNoEntry: false });
  if (stats?.isDirectory()) for (const name of fs.readdirSync(from)) copy(join(from, name), join(to, name));
  else if (stats) {
    fs.mkdirSync(dirname(to), { recursive: true });
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  }
}
