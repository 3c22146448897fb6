// The playground, each example, each link and each program from the command line is a workspace, and is saved on its own.
import { download } from "../../../api/browser/download.js";
import type { Panel } from "../../messages.js";
import { FORMAT_VERSION, GIVEN_PROGRAM, givenFile, type GivenProgram } from "../../project.js";
import { EXAMPLES, PLAYGROUND } from "../examples.js";
import { decodeLink, LINK_PREFIX } from "./links.js";
import { checkedFile, withFiles, type Work } from "../../work.js";

export interface Workspace {
  /** What names it in the page's URL. */
  readonly fragment: string;
  /** What it is saved under. */
  readonly key: string;
  readonly title: string;
  readonly guide: string;
  readonly panel: Panel;
  readonly original: Work;
}

export const BUILT_IN: readonly Workspace[] = [PLAYGROUND, ...EXAMPLES].map(({ id, title, guide, panel, project }) => ({
  fragment: id,
  key: id,
  title,
  guide,
  panel,
  original: { project, binaries: {} },
}));

const GUIDE =
  "Press Step to run one instruction, and Back to undo it. Click beside a line to set a breakpoint, then press Run. " +
  "Edits are kept in this browser only. The menu at the top left has guided examples.";

/** It is named after its contents, so that changed files are not hidden by edits to the old ones. */
function named(kind: string, fragment: string, title: string, original: Work): Workspace {
  const parts = [new TextEncoder().encode(JSON.stringify(original.project)), ...Object.values(original.binaries)];
  const hashes = [0x01000193, 0x5bd1e995].map(
    (factor) =>
      parts.reduce(
        (seed, bytes) => bytes.reduce((hash, byte) => Math.imul(hash ^ (hash >>> 15) ^ byte, factor), seed),
        1,
      ) >>> 0,
  );
  return { fragment, key: `${kind}-${hashes.join("-")}`, title, guide: GUIDE, panel: "areas", original };
}

export async function linkedWorkspace(fragment: string): Promise<Workspace> {
  return named("link", fragment, "From a link", { project: await decodeLink(fragment), binaries: {} });
}

export const isLink = (fragment: string): boolean => fragment.startsWith(LINK_PREFIX);

/** What `dalgona inspect` was given. Throws an `Error` whose message is for the user. */
export async function givenWorkspace(): Promise<Workspace> {
  const get = async (path: string) => (await download(new URL(path, location.href)))!;
  const { files, settings } = (await new Response(await get(GIVEN_PROGRAM)).json()) as GivenProgram;
  const checked = [];
  for (const [index, name] of files.entries()) checked.push(checkedFile(name, await get(givenFile(index))));
  const empty: Work = { project: { version: FORMAT_VERSION, sources: [], settings }, binaries: {} };
  return named("given", "given", settings.main || files[0], withFiles(empty, checked));
}
