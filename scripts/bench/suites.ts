import { existsSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const DALGONA = join(ROOT, "bin/dalgona");

/** The suites that compare a JVM with HotSpot are not part of this repository. */
const SUITES = process.env.DALGONA_SUITES ?? join(ROOT, "../shared");

export function hasSuite(name: string): boolean {
  return existsSync(join(SUITES, name));
}

export function suiteFolder(name: string): string {
  if (hasSuite(name)) return join(SUITES, name);
  console.error(`There is no suite "${name}" in ${SUITES}. Name the folder that holds it in DALGONA_SUITES.`);
  process.exit(2);
}
