import { inflate } from "pako";
import { DalgonaError } from "../errors.js";
import { decompress, download, downloadNow } from "./download.js";
import type { Progress } from "./options.js";

type Bytes = Uint8Array<ArrayBuffer>;

/** A cache is named after its folder. */
const CACHE_PREFIX = "dalgona-pieces ";
/** What a worker has made lies under this name in the folder, and is read only when asked for. */
const MADE = "made";

const parentOf = (folder: URL | string) => new URL("..", folder).href;

/**
 * The pieces in one folder of a static host. The VM cannot wait for a promise in the middle of a read, and Cache Storage
 * has no other way to answer. So all that it has is taken out at the start, and the rest comes by synchronous requests.
 */
export class PieceStore {
  private readonly compressed = new Map<string, Bytes>();
  private readonly inflated = new Map<string, Uint8Array>();
  private readonly counted = new Set<string>();
  private readonly writes: Promise<void>[] = [];
  private readonly progress = { loadedBytes: 0, totalBytes: 0, downloadedBytes: 0 };
  private packSizes: ReadonlyMap<string, number> = new Map();
  private cache: Cache | undefined;

  constructor(
    private readonly folder: URL,
    private readonly report: (progress: Progress) => void,
    private readonly isCached: boolean,
  ) {}

  /** Takes out what is cached, and gets the pieces that will surely be needed, all at once. */
  async open(packSizes: ReadonlyMap<string, number>, needed: readonly string[]): Promise<void> {
    this.packSizes = packSizes;
    // Only secure contexts have Cache Storage, and a user may forbid it. Then the HTTP cache is the only one.
    if (this.isCached) await this.readCache().catch(() => (this.cache = undefined));
    for (const name of needed) this.progress.totalBytes += packSizes.get(name)!;
    this.report({ ...this.progress });
    await Promise.all(
      needed.map(async (name) => {
        const cached = this.compressed.get(name);
        // A VM that starts from a snapshot reads the first and few others, so those are inflated at their first use.
        if (cached && name !== needed[0]) return this.count(name, cached);
        const bytes = cached ?? (await download(this.urlOf(name))) ?? this.fail(name, "missing");
        this.accept(name, bytes, await decompress(bytes).catch(() => this.fail(name, "damaged")));
      }),
    );
  }

  contentsOf(name: string): Uint8Array {
    const known = this.inflated.get(name);
    if (known) return known;
    const bytes = this.compressed.get(name) ?? downloadNow(this.urlOf(name)) ?? this.fail(name, "missing");
    if (!this.counted.has(name)) this.progress.totalBytes += this.sizeOf(name, bytes);
    let contents;
    try {
      contents = inflate(bytes);
    } catch {
      this.fail(name, "damaged");
    }
    this.accept(name, bytes, contents);
    return contents;
  }

  /** What `make` gave on an earlier visit, or gives now. Without a cache it gives null, as making would be in vain. */
  async keep(name: string, make: () => Promise<Bytes | null>): Promise<Uint8Array | null> {
    const { cache } = this;
    if (!cache) return null;
    const url = this.urlOf(`${MADE}?${encodeURIComponent(name)}`);
    const kept = await cache
      .match(url)
      .then((response) => response?.arrayBuffer())
      .catch(() => undefined);
    if (kept) return new Uint8Array(kept);
    const made = await make();
    if (made) await cache.put(url, new Response(made)).catch(() => {});
    return made;
  }

  /** Resolves when the worker may be ended without losing a download. */
  async flush(): Promise<void> {
    await Promise.all(this.writes.splice(0));
  }

  private async readCache(): Promise<void> {
    const cache = (this.cache = await caches.open(CACHE_PREFIX + this.folder.href));
    for (const name of await caches.keys()) {
      const folder = name.startsWith(CACHE_PREFIX) ? name.slice(CACHE_PREFIX.length) : this.folder.href;
      const isReplaced = folder !== this.folder.href && parentOf(folder) === parentOf(this.folder);
      if (isReplaced) await caches.delete(name);
    }
    const take = async (request: Request) => {
      const bytes = await (await cache.match(request))?.arrayBuffer();
      if (bytes) this.compressed.set(request.url.slice(this.folder.href.length), new Uint8Array(bytes));
    };
    await Promise.all((await cache.keys()).filter(({ url }) => !url.startsWith(this.urlOf(MADE).href)).map(take));
  }

  private accept(name: string, bytes: Bytes, contents: Uint8Array): void {
    if (!this.compressed.delete(name)) {
      this.progress.downloadedBytes += this.sizeOf(name, bytes);
      // A full cache only means another download.
      if (this.cache) this.writes.push(this.cache.put(this.urlOf(name), new Response(bytes)).catch(() => {}));
    }
    this.inflated.set(name, contents);
    this.count(name, bytes);
  }

  private count(name: string, bytes: Bytes): void {
    if (this.counted.has(name)) return;
    this.counted.add(name);
    this.progress.loadedBytes += this.sizeOf(name, bytes);
    this.report({ ...this.progress });
  }

  /** A pack counts the same if the browser has decoded its twin. */
  private sizeOf(name: string, { length }: Bytes): number {
    return this.packSizes.get(name) ?? length;
  }

  private urlOf(name: string): URL {
    return new URL(name, this.folder);
  }

  private fail(name: string, fault: string): never {
    throw new DalgonaError("NOT_FOUND", `The class library's piece ${this.urlOf(name).href} is ${fault}`);
  }
}
