import { DalgonaError } from "../errors.js";

/** Null if there is no such file. A host made for single-page applications answers that with its page. */
export async function download(url: URL, init?: RequestInit): Promise<Uint8Array<ArrayBuffer> | null> {
  let response;
  try {
    response = await fetch(url, init);
    if (response.status === 404 || (response.ok && isPage(response.headers.get("Content-Type")))) return null;
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
  } catch {
    throw unavailable(url, 0);
  }
  throw unavailable(url, response.status);
}

/** Blocks the worker until the file has come. */
export function downloadNow(url: URL): Uint8Array<ArrayBuffer> | null {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    throw unavailable(url, 0);
  }
  const isOk = request.status === 200;
  if (request.status === 404 || (isOk && isPage(request.getResponseHeader("Content-Type")))) return null;
  if (isOk) return new Uint8Array(request.response as ArrayBuffer);
  throw unavailable(url, request.status);
}

/** From zlib's format. It is several times as quick as an inflater in JavaScript that has yet to warm up. */
export async function decompress(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const isPage = (contentType: string | null) => contentType?.startsWith("text/html") ?? false;

function unavailable(url: URL, status: number): DalgonaError {
  const reason =
    status === 0 ? "the network failed, or the host allows no requests from this page" : `HTTP status ${status}`;
  return new DalgonaError("NOT_FOUND", `Cannot load ${url.href}: ${reason}`);
}
