import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** The plainest of hosts, on loopback: no compression unless asked, no ranges, and no header that would allow caching or shared memory. */
export class StaticHost {
  /** The paths asked for, and the bytes of all the answers' bodies. */
  requests: string[] = [];
  sentBytes = 0;
  /** Paths that it answers with an error. */
  broken: RegExp | null = null;
  /** Whether it sends a file's twin in brotli, where there is one. */
  sendsBrotli = false;

  private readonly server = createServer(({ url }, response) => {
    const path = decodeURIComponent(new URL(url!, this.url).pathname).replace(/\/$/, "/index.html");
    this.requests.push(path);
    if (this.broken?.test(path)) return void response.writeHead(503).end();
    const hasTwin = this.sendsBrotli && existsSync(join(this.root, `${path}.br`));
    if (hasTwin) response.setHeader("Content-Encoding", "br");
    readFile(join(this.root, hasTwin ? `${path}.br` : path)).then(
      (bytes) => {
        this.sentBytes += bytes.length;
        response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
      },
      () => response.writeHead(404).end(),
    );
  });

  constructor(private readonly root: string) {}

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
  }

  start(): Promise<void> {
    return new Promise((resolve) => this.server.listen(0, "127.0.0.1", resolve));
  }

  reset(): void {
    [this.requests, this.sentBytes, this.broken, this.sendsBrotli] = [[], 0, null, false];
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}
