import { CacheFolder } from "../cache/node/cache-folder.js";
import type { JavaHome } from "../installation/java-home.js";
import { Refusal } from "../vm/arguments/refusal.js";
import { dirname, join } from "node:path";
import { MB } from "../memory/address-map.js";

/** The folders beside the Java homes. The homes themselves are small, and running programs need them. */
const PARTS = { programs: "What programs have learnt", boots: "Snapshots of the booted library" };

/** `dalgona cache [clear]`. Gives what to print. */
export function runCacheCommand(args: readonly string[], { path, library }: JavaHome): string {
  if (args.length > 1 || (args.length === 1 && args[0] !== "clear"))
    throw new Refusal("Usage: dalgona cache [clear]\n");
  if (path === library.home) return "There is no cache. Set XDG_CACHE_HOME to a folder of your own.\n";
  const lines = [dirname(path)];
  for (const [name, description] of Object.entries(PARTS)) {
    const folder = new CacheFolder(join(dirname(path), name));
    const kept = args.length > 0 ? folder.clear() : [];
    if (kept.length > 0) throw new Refusal(`Error: Could not remove ${kept[0]}\n`);
    const bytes = folder.list().reduce((sum, { size }) => sum + size, 0);
    lines.push(`${(bytes / MB).toFixed(1).padStart(7)} MB  ${description}`);
  }
  return `${lines.join("\n")}\n`;
}
