import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { launcherError } from "../../vm/arguments/refusal.js";
import type { ServedFiles } from "./served-files.js";

const LOOPBACK = "127.0.0.1";
/** The browser keeps saved work by port, so one is preferred. */
const USUAL_PORT = 7361;

const TYPES: Readonly<Record<string, string>> = {
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

/**
 * Serves the files on loopback, and gives the page's URL. The token in it keeps other users of the machine out, and checking
 * the Host header keeps out a web page whose name has been pointed at this address.
 */
export async function serve(files: ServedFiles, wantedPort: number | null): Promise<string> {
  const { createServer } = await import("node:http");
  const { randomBytes, timingSafeEqual } = await import("node:crypto");
  const root = `/${randomBytes(16).toString("hex")}/`;
  const server = createServer((request, response) => void answer(request, response));
  const port = () => (server.address() as AddressInfo).port;

  async function answer({ method, headers, url = "" }: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = (status: number, type: string, body: Uint8Array | string) =>
      void response.writeHead(status, { ...HEADERS, "Content-Type": type }).end(body);
    const refuse = (status: number, reason: string) => send(status, TYPES[".txt"], `${reason}\n`);
    const hosts = [LOOPBACK, "localhost"].map((name) => new URL(`http://${name}:${port()}`).host);
    if (!hosts.includes(headers.host ?? "")) return refuse(403, "The inspector answers only under its own address.");
    const prefix = Buffer.alloc(root.length, url, "latin1");
    if (!timingSafeEqual(prefix, Buffer.from(root)))
      return refuse(403, 'Open the whole URL that "dalgona inspect" printed, with its token.');
    if (method !== "GET" && method !== "HEAD") return refuse(405, "The inspector only serves files.");
    const path = url.slice(root.length).split("?")[0];
    const content = files.get(path);
    if (!content) return refuse(404, "There is no such file.");
    send(
      200,
      path === "" ? "text/html; charset=utf-8" : (TYPES[extname(path)] ?? "application/octet-stream"),
      await content(),
    );
  }

  const listen = (number: number) =>
    new Promise<void>((resolve, reject) => server.once("error", reject).listen(number, LOOPBACK, resolve));
  await listen(wantedPort ?? USUAL_PORT)
    .catch((error) => (wantedPort === null ? listen(0) : Promise.reject(error)))
    .catch((error: Error) => Promise.reject(launcherError(`Cannot serve the inspector: ${error.message}`)));
  return `http://${LOOPBACK}:${port()}${root}`;
}
