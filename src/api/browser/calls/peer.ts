// Calls between a page and its worker. Each end has a `Peer`. Data is copied, and an object stays where it is.
import { defineEntry, isPlainData } from "../../calls/data.js";

/** What the other end needs to make a stand-in for an object. */
export interface Shape {
  readonly name: string;
  readonly isFunction: boolean;
  readonly methods: readonly string[];
  readonly fields: readonly string[];
}

/** An object in a message. A promise has no shape. */
type Mention = { readonly mine: number; readonly shape: Shape | null } | { readonly yours: number };

/** In `value`, a `Number` object stands for the mention with that index. No data is one. */
interface Encoded {
  readonly value: unknown;
  readonly mentions: readonly Mention[];
}

/** The request that the stand-in for a promise makes. */
const AWAIT = "await";

export type PeerMessage =
  | { kind: "request"; id: number; operation: string; args: Encoded }
  /** `arrays` are the request's typed arrays, as the operation has left them. */
  | { kind: "reply"; id: number; hasFailed: boolean; value: Encoded; arrays: ArrayBufferView[] }
  /** A stand-in is gone. A later mention of its object may be on the way, so the mentions are counted. */
  | { kind: "dropped"; object: number; mentions: number };

/** What differs between the two ends. */
export interface Side {
  post(message: PeerMessage): void;
  perform(operation: string, args: unknown[]): unknown;
  shapeOf(object: object): Shape;
  createStandIn(shape: Shape): object;
  /** Turns what an operation threw into a value that can be sent, and such a value into what a request throws. */
  packError(error: unknown): unknown;
  unpackError(value: unknown): unknown;
}

interface Request {
  readonly arrays: ArrayBufferView[];
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

interface Import {
  readonly id: number;
  readonly standIn: WeakRef<object>;
  mentions: number;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => new Uint8Array(buffer, byteOffset, byteLength);

export class Peer {
  private readonly requests = new Map<number, Request>();
  private readonly exports = new Map<number, { readonly object: object; mentions: number }>();
  private readonly exportIds = new WeakMap<object, number>();
  private readonly imports = new Map<number, Import>();
  private readonly importIds = new WeakMap<object, number>();
  private readonly dropped = new FinalizationRegistry<Import>((entry) => {
    if (this.imports.get(entry.id) === entry) this.imports.delete(entry.id);
    if (!this.ended) this.side.post({ kind: "dropped", object: entry.id, mentions: entry.mentions });
  });
  private lastId = 0;
  private ended: { readonly reason: unknown } | null = null;

  constructor(private readonly side: Side) {}

  request(operation: string, ...args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended.reason;
      const [id, arrays] = [++this.lastId, []];
      this.side.post({ kind: "request", id, operation, args: this.encode(args, arrays) });
      this.requests.set(id, { resolve, reject, arrays });
    });
  }

  receive(message: PeerMessage): void {
    if (message.kind === "request") void this.answer(message);
    else if (message.kind === "reply") this.settle(message);
    else if ((this.exports.get(message.object)!.mentions -= message.mentions) === 0)
      this.exports.delete(message.object);
  }

  /** Fails the requests in progress, and all later ones. */
  end(reason: unknown): void {
    this.ended = { reason };
    for (const { reject } of this.requests.values()) reject(reason);
    this.requests.clear();
    this.exports.clear();
  }

  private async answer({ id, operation, args }: PeerMessage & { kind: "request" }): Promise<void> {
    const arrays: ArrayBufferView[] = [];
    const reply = (hasFailed: boolean, value: unknown) => {
      if (!this.ended) this.side.post({ kind: "reply", id, hasFailed, value: this.encode(value, []), arrays });
    };
    try {
      const values = this.decode(args, arrays) as unknown[];
      reply(false, await (operation === AWAIT ? values[0] : this.side.perform(operation, values)));
    } catch (error) {
      reply(true, this.side.packError(error));
    }
  }

  private settle({ id, hasFailed, value, arrays }: PeerMessage & { kind: "reply" }): void {
    const request = this.requests.get(id)!;
    this.requests.delete(id);
    for (const [index, array] of arrays.entries()) bytesOf(request.arrays[index]).set(bytesOf(array));
    const decoded = this.decode(value, []);
    if (hasFailed) request.reject(this.side.unpackError(decoded));
    else request.resolve(decoded);
  }

  private encode(value: unknown, arrays: ArrayBufferView[]): Encoded {
    const mentions: Mention[] = [];
    return {
      mentions,
      value: mapObjects(value, arrays, (object) => Object(mentions.push(this.mention(object)) - 1) as object),
    };
  }

  private mention(object: object): Mention {
    const yours = this.importIds.get(object);
    if (yours !== undefined) return { yours };
    const shape = object instanceof Promise ? null : this.side.shapeOf(object);
    const id = this.exportIds.get(object) ?? ++this.lastId;
    this.exportIds.set(object, id);
    this.exports.set(id, { object, mentions: (this.exports.get(id)?.mentions ?? 0) + 1 });
    // The other end is about to await it, and so takes its failure on.
    if (object instanceof Promise) object.catch(() => {});
    return { mine: id, shape };
  }

  private promiseStandIn(): Promise<unknown> {
    const standIn: Promise<unknown> = Promise.resolve().then(() => this.request(AWAIT, standIn));
    standIn.catch(() => {});
    return standIn;
  }

  private decode({ value, mentions }: Encoded, arrays: ArrayBufferView[]): unknown {
    return mapObjects(value, arrays, (object) => {
      const mention = mentions[Number(object)];
      if ("yours" in mention) return this.exports.get(mention.yours)!.object;
      const known = this.imports.get(mention.mine);
      const kept = known?.standIn.deref();
      if (kept) {
        known!.mentions++;
        return kept;
      }
      const standIn = mention.shape ? this.side.createStandIn(mention.shape) : this.promiseStandIn();
      const entry = { id: mention.mine, standIn: new WeakRef(standIn), mentions: 1 };
      this.imports.set(entry.id, entry);
      this.importIds.set(standIn, entry.id);
      this.dropped.register(standIn, entry);
      return standIn;
    });
  }
}

/** Copies a value with all but its data replaced, and lists its typed arrays in `arrays`. Containers may hold each other. */
function mapObjects(root: unknown, arrays: ArrayBufferView[], replace: (object: object) => object): unknown {
  const copies = new Map<object, object>();
  const map = (value: unknown): unknown => {
    if (typeof value === "symbol") throw new TypeError(`Cannot convert ${value.toString()} to a Java value`);
    if (Object(value) !== value || value instanceof Date) return value;
    if (ArrayBuffer.isView(value)) {
      arrays.push(value);
      return value;
    }
    const object = value as object;
    const copy = copies.get(object) ?? emptyLike(object);
    if (!copy) return replace(object);
    copies.set(object, copy);
    return copy;
  };
  const result = map(root);
  for (const [original, copy] of copies) {
    if (Array.isArray(copy)) for (const element of original as unknown[]) copy.push(map(element));
    else if (copy instanceof Set) for (const element of original as Set<unknown>) copy.add(map(element));
    else if (copy instanceof Map) for (const [key, value] of original as typeof copy) copy.set(map(key), map(value));
    else for (const [key, value] of Object.entries(original)) defineEntry(copy, key, map(value));
  }
  return result;
}

function emptyLike(object: object): object | null {
  if (Array.isArray(object)) return [];
  if (object instanceof Set) return new Set();
  if (object instanceof Map) return new Map();
  return isPlainData(object) ? {} : null;
}
