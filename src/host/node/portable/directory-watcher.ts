import { watch } from "node:fs";
import { type DirectoryChange, type FileSystem, hasType, S_IFDIR } from "../../file-system.js";
import { orElse } from "../../host-error.js";
import { systemCall } from "../node-errors.js";
import { nodePath } from "../node-paths.js";

/** What an entry is known as. A directory has a text that no later one of its name will have. */
const FILE = "file";

/**
 * Node reports an entry's creation and its deletion alike, as "rename". For a file they alternate, so knowing which
 * entries exist tells them apart. Any change to a subdirectory is a "rename" too, so that one is judged by a look at the disk.
 */
export function watchDirectory(
  files: FileSystem,
  path: string,
  report: (change: DirectoryChange, name: string) => void,
): () => void {
  function lookAt(name: string): string | null {
    const status = orElse(() => files.status(`${path}/${name}`, false), null);
    if (status === null) return null;
    return hasType(status, S_IFDIR) ? [status.ino, status.birthtime.seconds, status.birthtime.nanos].join() : FILE;
  }
  const known = new Map(files.list(path).map((name) => [name, lookAt(name) ?? FILE]));
  /** The names that the last batch found gone, perhaps before the event that says so. */
  let gone = new Set<string>();
  let batch: { isRename: boolean; name: string }[] = [];
  let scheduled: NodeJS.Immediate | undefined;

  /** `isLast` says that the batch has no later "rename" for the name. */
  function changesOf(name: string, now: string | null, isLast: boolean): DirectoryChange[] {
    const before = known.get(name);
    if (before === undefined) {
      if (now !== null) return ["created"];
      if (gone.has(name)) return [];
      return isLast ? ["created", "deleted"] : ["created"];
    }
    // A file that is still there at the end had another moved over it.
    if (before === FILE) return [isLast && now !== null ? "created" : "deleted"];
    if (now === before) return ["modified"];
    if (!isLast) return [];
    return now === null ? ["deleted"] : ["deleted", "created"];
  }

  function deliver(): void {
    const events = batch;
    batch = [];
    const lastRenames = new Map(events.filter((event) => event.isRename).map((event) => [event.name, event]));
    const present = new Map(Array.from(lastRenames.keys(), (name) => [name, lookAt(name)]));
    const foundGone = new Set<string>();
    for (const event of events) {
      const { isRename, name } = event;
      // Changes to the directory itself come under the last name of the watched path.
      if (name === ".") continue;
      const now = present.get(name) ?? null;
      for (const change of isRename ? changesOf(name, now, lastRenames.get(name) === event) : (["modified"] as const)) {
        if (change === "created") known.set(name, now ?? FILE);
        if (change === "deleted") known.delete(name);
        if (change === "deleted" && now === null) for (const names of [gone, foundGone]) names.add(name);
        report(change, name);
      }
    }
    gone = foundGone;
    if (present.get(".") === null) report("gone", "");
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
