// Saved work: each workspace's project as JSON in `localStorage`, which is written at once, and its binaries in IndexedDB.
import { parseProject, type Project } from "../../project.js";
import type { Binaries, Work } from "../../work.js";

const NAME = "dalgona-inspector";
const BINARIES = "binaries";

export const storageKey = (workspace: string): string => `${NAME}:${workspace}`;

function settled<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function inStore<Result>(
  mode: IDBTransactionMode,
  act: (store: IDBObjectStore) => IDBRequest<Result>,
): Promise<Result> {
  const opening = indexedDB.open(NAME);
  opening.onupgradeneeded = () => opening.result.createObjectStore(BINARIES);
  const database = await settled(opening);
  const transaction = database.transaction(BINARIES, mode);
  const request = act(transaction.objectStore(BINARIES));
  database.close();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** What has been saved of a workspace. A project that cannot be read throws, after a copy has been put aside. */
export async function loadSaved(workspace: string): Promise<Partial<Work>> {
  const json = localStorage.getItem(storageKey(workspace));
  const binaries = (await inStore("readonly", (store) => store.get(workspace))) as Binaries | undefined;
  try {
    return { ...(json !== null && { project: parseProject(json) }), ...(binaries && { binaries }) };
  } catch (error) {
    const aside = `${storageKey(workspace)}:unreadable`;
    localStorage.setItem(aside, json!);
    throw new Error(`${(error as Error).message}. A copy is in the browser's local storage, as ${aside}`, {
      cause: error,
    });
  }
}

export function saveProject(workspace: string, project: Project): void {
  localStorage.setItem(storageKey(workspace), JSON.stringify(project));
}

export async function saveBinaries(workspace: string, binaries: Binaries): Promise<void> {
  await inStore("readwrite", (store) => store.put(binaries, workspace));
}

export async function forgetSaved(workspace: string): Promise<void> {
  localStorage.removeItem(storageKey(workspace));
  await inStore("readwrite", (store) => store.delete(workspace));
}
