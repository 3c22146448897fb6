import { watch } from "node:fs";
import { type DirectoryChange, type FileSystem, hasType, S_IFDIR } from "../../file-system.js";
import { orElse } from "../../host-error.js";
import { systemCall } from "../node-errors.js";
import { nodePath } from "../node-paths.js";

/**
 * Node reports an entry's creation and its deletion alike, as "rename". They alternate, so knowing which entries exist
 * tells them apart; only the last event for a name needs a look at the disk.
 */
export function watchDirectory(
  files: FileSystem,
  path: string,
  report: (change: DirectoryChange, name: string) => void,
): () => void {
  const statusOf = (name: string) => orElse(() => files.status(`${path}/${name}`, false), null);
  const known = new Set(files.list(path));
  let batch: { isRename: boolean; name: string }[] = [];
  let scheduled: NodeJS.Immediate | undefined;

  function classifyRename(name: string, isLast: boolean): DirectoryChange {
    if (!known.has(name)) return "created";
    const status = isLast ? statusOf(name) : null;
    if (status === null) return "deleted";
    // Node says "rename" for any change to a subdirectory. A file that is still there had another moved over it.
    return hasType(status, S_IFDIR) ? "modified" : "created";
  }

  function deliver(): void {
    const events = batch;
    batch = [];
    const lastRenames = new Map(events.filter((event) => event.isRename).map((event) => [event.name, event]));
    for (const event of events) {
      const { isRename, name } = event;
      // Changes to the directory itself come under the last name of the watched path.
      if (name === ".") continue;
      const change = isRename ? classifyRename(name, lastRenames.get(name) === event) : "modified";
      if (change === "created") known.add(name);
      if (change === "deleted") known.delete(name);
      report(change, name);
    }
    if (lastRenames.has(".") && statusOf(".") === null) report("gone", "");
  }

  const watcher = systemCall(() =>
    watch(nodePath(`${path}/.`), (type, name) => {
      if (batch.push({ isRename: type === "rename", name: name ?? "." }) === 1) scheduled = setImmediate(deliver);
    }),
  );
  watcher.on("error", () => report("gone", ""));
  return () => {
    clearImmediate(scheduled);
    watcher.close();
  };
}
