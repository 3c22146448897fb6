// The playground, each example, each link and each program from the command line is a workspace, and is saved on its own.
import { download } from "../../../api/browser/download.js";
import type { Panel } from "../../messages.js";
import { FORMAT_VERSION, GIVEN_CLASSES, GIVEN_PROGRAM, givenFile, type GivenProgram } from "../../project.js";
import type { Phrase } from "../../text/phrases.js";
import { type Example, EXAMPLES } from "../examples.js";
import { decodeLink, LINK_PREFIX, type LinkOptions, optionsOf, unpack } from "./links.js";
import { type Binaries, checkedFile, withFiles, type Work } from "../../work.js";

export interface Workspace extends Omit<LinkOptions, "language"> {
  /** What names it in the page's URL. */
  readonly fragment: string;
  /** What it is saved under. */
  readonly key: string;
  readonly example: Example["id"] | null;
  /** For one that is no example. */
  readonly title?: Phrase;
  readonly panel: Panel;
  readonly original: Work;
  /** As in `GivenProgram`. */
  readonly extras: Binaries;
  readonly modules: Binaries;
  /** The classes of the original, as `encodePrecompiled` gives them. */
  readonly precompiled?: () => Promise<string>;
}

const PLAIN = { step: 0, parts: null, extras: {}, modules: {} };

export const BUILT_IN: readonly Workspace[] = EXAMPLES.map(({ id, panel, project }) => ({
  ...PLAIN,
  fragment: id,
  key: id,
  example: id,
  panel,
  original: { project, binaries: {} },
}));

/** It is named after its contents, so that changed files are not hidden by edits to the old ones. */
function named(kind: string, fragment: string, title: Phrase, original: Work): Workspace {
  const parts = [new TextEncoder().encode(JSON.stringify(original.project)), ...Object.values(original.binaries)];
  const hashes = [0x01000193, 0x5bd1e995].map(
    (factor) =>
      parts.reduce(
        (seed, bytes) => bytes.reduce((hash, byte) => Math.imul(hash ^ (hash >>> 15) ^ byte, factor), seed),
        1,
      ) >>> 0,
  );
  return { ...PLAIN, fragment, key: `${kind}-${hashes.join("-")}`, example: null, title, panel: "areas", original };
}

export async function linkedWorkspace(fragment: string): Promise<Workspace> {
  const { step, parts } = optionsOf(fragment);
  const classes = new URLSearchParams(fragment).get("classes");
  const panel = parts?.find((part) => part !== "source" && part !== "bytecode" && part !== "console") ?? "areas";
  return {
    ...named("link", fragment, ["fromLink"], { project: await decodeLink(fragment), binaries: {} }),
    step,
    parts,
    panel,
    precompiled: classes ? () => unpack(classes) : undefined,
  };
}

export const isLink = (fragment: string): boolean => fragment.startsWith(LINK_PREFIX);

/** What `dalgona inspect` was given. */
export async function givenWorkspace(): Promise<Workspace> {
  const get = async (path: string) => (await download(new URL(path, location.href)))!;
  const { files, extras, modules, settings } = (await new Response(await get(GIVEN_PROGRAM)).json()) as GivenProgram;
  let count = 0;
  const read = async (names: readonly string[]) => {
    const entries = [];
    for (const name of names) entries.push([name, await get(givenFile(count++))] as const);
    return entries;
  };
  const checked = (await read(files)).map(([name, bytes]) => checkedFile(name, bytes));
  const empty: Work = { project: { version: FORMAT_VERSION, sources: [], settings }, binaries: {} };
  // Of two files with one name, Java finds the first.
  const byName = async (names: readonly string[]) => Object.fromEntries((await read(names)).reverse());
  return {
    ...named("given", "given", ["verbatim", settings.main || files[0]], withFiles(empty, checked)),
    extras: await byName(extras),
    modules: await byName(modules),
    precompiled: async () => new Response(await get(GIVEN_CLASSES)).text(),
  };
}
