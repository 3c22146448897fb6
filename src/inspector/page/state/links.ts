// A link holds a project in its fragment, which no server sees: `#link=` and the JSON, deflated, in URL-safe Base64.
import { LIMITS, parseProject, type Project } from "../../project.js";

export const LINK_PREFIX = "link=";
const MAX_JSON_BYTES = 8 * LIMITS.sourceBytes;

export async function encodeLink(project: Project): Promise<string> {
  const deflated = new Blob([JSON.stringify(project)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return LINK_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws an `Error` whose message is for the user. */
export async function decodeLink(fragment: string): Promise<Project> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, out) => ((size += chunk.length) > MAX_JSON_BYTES ? out.error() : out.enqueue(chunk)),
  });
  let json;
  try {
    const base64 = fragment.slice(LINK_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const deflated = new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
    json = await new Response(
      deflated.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded),
    ).text();
  } catch {
    throw new Error(size > MAX_JSON_BYTES ? "it is too large" : "it is cut short or damaged");
  }
  return parseProject(json);
}
