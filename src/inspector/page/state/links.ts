// A link holds a project in its fragment, which no server sees: `#link=` and the JSON, deflated, in URL-safe Base64.
import { LIMITS, parseProject, type Project } from "../../project.js";
import { Problem } from "../../text/problem.js";

export const LINK_PREFIX = "link=";
const MAX_JSON_BYTES = 8 * LIMITS.sourceBytes;

/** The parts of the page that an embedding may show. */
export const PARTS = ["source", "bytecode", "console", "areas", "classes", "heap", "jit"] as const;
export type Part = (typeof PARTS)[number];

/** What may follow the project, as in `&step=12&show=source,areas&lang=ko`. */
export interface LinkOptions {
  readonly step: number;
  /** Null unless the page is embedded in another. */
  readonly parts: readonly Part[] | null;
  readonly language: string | null;
}

export function optionsOf(fragment: string): LinkOptions {
  const options = new URLSearchParams(fragment);
  const shown = options.get("show")?.split(",");
  return {
    step: Number(/^\d{1,15}$/.exec(options.get("step") ?? "")?.[0] ?? 0),
    parts: shown ? PARTS.filter((part) => shown.includes(part)) : null,
    language: options.get("lang"),
  };
}

export async function encodeLink(project: Project): Promise<string> {
  return LINK_PREFIX + (await pack(JSON.stringify(project)));
}

/** Throws a `Problem`. */
export async function decodeLink(fragment: string): Promise<Project> {
  return parseProject(await unpack(fragment.split("&")[0].slice(LINK_PREFIX.length)));
}

export async function pack(json: string): Promise<string> {
  const deflated = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(packed: string): Promise<string> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, out) => ((size += chunk.length) > MAX_JSON_BYTES ? out.error() : out.enqueue(chunk)),
  });
  let json;
  try {
    const base64 = packed.replaceAll("-", "+").replaceAll("_", "/");
    const deflated = new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
    json = await new Response(
      deflated.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded),
    ).text();
  } catch {
    throw new Problem(size > MAX_JSON_BYTES ? "linkTooLarge" : "linkCutShort");
  }
  return json;
}
