import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives a run of the tests an empty cache, so that it neither learns from earlier runs nor fills the user's. */
export default function setup(): () => void {
  const cache = mkdtempSync(join(tmpdir(), "dalgona-cache-"));
  process.env.XDG_CACHE_HOME = cache;
  return () => rmSync(cache, { recursive: true, force: true });
}
