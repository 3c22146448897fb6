import { existsSync, readdirSync } from "node:fs";
import { delimiter, sep } from "node:path";

/** Replaces each entry `folder/*` with the folder's jars. An entry that matches none stays as it is. */
export function expandWildcards(classPath: string): string {
  return classPath.split(delimiter).flatMap(expandEntry).join(delimiter);
}

export function expandEntry(entry: string): string[] {
  if (!(entry === "*" || entry.endsWith("/*") || entry.endsWith(`${sep}*`)) || existsSync(entry)) return [entry];
  const folder = entry.slice(0, -1);
  const jars = listFolder(folder || ".").filter((name) => /\.(jar|JAR)$/.test(name) && !name.includes(delimiter));
  return jars.length > 0 ? jars.map((name) => folder + name) : [entry];
}

/** A folder that cannot be read counts as empty. */
export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
