// Files and folders that the user has chosen or dropped.
import { LIMITS } from "../../project.js";
import { Problem } from "../../text/problem.js";
import { checkedFile, checkSize, isClassFile, isJar, type UserFile } from "../../work.js";

/** `path` is the file's place in a folder that was added whole, or else empty. */
export interface Offered {
  readonly file: File;
  readonly path: string;
}

const isHidden = (path: string): boolean => /(^|\/)\./.test(path);

export function chosenFiles(files: FileList): Offered[] {
  const all = Array.from(files, (file) => ({ file, path: file.webkitRelativePath.replace(/^[^/]*\//, "") }));
  return all.filter(({ path }) => !isHidden(path));
}

export async function droppedFiles({ items }: DataTransfer): Promise<Offered[]> {
  const offered: Offered[] = [];
  const walk = async (folder: FileSystemDirectoryEntry, prefix: string): Promise<void> => {
    const reader = folder.createReader();
    const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let entries; (entries = await next()).length > 0;) {
      for (const entry of entries.filter(({ name }) => !isHidden(name))) {
        if (offered.length > LIMITS.files) return;
        const path = prefix + entry.name;
        if (entry.isDirectory) await walk(entry as FileSystemDirectoryEntry, `${path}/`);
        else
          offered.push({
            path,
            file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
          });
      }
    }
  };
  // The items are gone after the first `await`.
  const dropped = Array.from(items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await walk(entry as FileSystemDirectoryEntry, "");
    else if (file) offered.push({ file, path: "" });
  }
  return offered;
}

/** Of a Maven or Gradle project, that is `src/main`: the rest are its tests and what was built from it. */
export function programFiles(offered: readonly Offered[]): readonly Offered[] {
  const main = offered.filter(({ path }) => /(^|\/)src\/main\/(java|resources)\//.test(path));
  return main.length > 0 ? main : offered;
}

/** Any other file of a folder is a resource. Throws a `Problem`. */
export async function readOffered({ file, path }: Offered): Promise<UserFile> {
  const { name } = file;
  checkSize(name, file.size);
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) throw new Problem("unreadable", name);
  const bytes = new Uint8Array(buffer);
  const isCode = name.endsWith(".java") || isClassFile(name) || isJar(name);
  return isCode || !path
    ? checkedFile(name, bytes)
    : { name: path.replace(/^(.*\/)?src\/(main\/(java|resources)\/)?/, ""), bytes };
}
