// Saved work: each workspace's project as JSON in `localStorage`, which is written at once, and its binaries in IndexedDB.
import { parseProject, type Project } from "../../project.js";
import { type Binaries, withChange, type Work } from "../../work.js";
import { Problem } from "../../text/problem.js";

const NAME = "dalgona-inspector";
const BINARIES = "binaries";

const storageKey = (workspace: string): string => `${NAME}:${workspace}`;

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
  const binaries = (await inStore("readonly", (store) => store.get(workspace))) as Binaries | undefined;
  const json = localStorage.getItem(storageKey(workspace));
  try {
    return { ...(json !== null && { project: parseProject(json) }), ...(binaries && { binaries }) };
  } catch (error) {
    const aside = `${storageKey(workspace)}:unreadable`;
    localStorage.setItem(aside, json!);
    throw new Problem("savedWorkPutAside", (error as Problem).phrase[0] === "fromLaterVersion", aside);
  }
}

/** Null forgets it. */
export function saveProject(workspace: string, project: Project | null): void {
  if (project) localStorage.setItem(storageKey(workspace), JSON.stringify(project));
  else localStorage.removeItem(storageKey(workspace));
}

const otherTabs = new BroadcastChannel(NAME);

/** Only the difference is written, as another tab may have saved files that this one has yet to hear of. Null forgets them all. */
export async function saveBinaries(workspace: string, before: Binaries, after: Binaries | null): Promise<void> {
  await inStore("readwrite", (store) => {
    if (!after) return store.delete(workspace);
    const reading = store.get(workspace);
    reading.onsuccess = () =>
      store.put(withChange((reading.result as Binaries | undefined) ?? before, before, after), workspace);
    return reading;
  });
  otherTabs.postMessage(workspace);
}

export function watchOtherTabs(changed: (workspace: string, part: keyof Work) => void): void {
  otherTabs.onmessage = ({ data }: MessageEvent<string>) => changed(data, "binaries");
  addEventListener(
    "storage",
    ({ key }) => key?.startsWith(storageKey("")) && changed(key.slice(storageKey("").length), "project"),
  );
}

/** Each workspace keeps what was last made from one `input`, so that a visit need not wait for `javac`. */
export async function recall<Made>(workspace: string, input: string): Promise<Made | undefined> {
  const kept = await inStore<{ input: string; made: Made } | undefined>("readonly", (store) =>
    store.get(`${workspace}:compiled`),
  );
  return kept?.input === input ? kept.made : undefined;
}

export async function remember(workspace: string, input: string, made: unknown): Promise<void> {
  await inStore("readwrite", (store) => store.put({ input, made }, `${workspace}:compiled`));
}
