// Calls between a page and its worker. Each end has a `Peer`. Data is copied, and an object stays where it is.

/** What the other end needs to make a stand-in for an object. */
export interface Shape {
  readonly name: string;
  readonly isFunction: boolean;
  readonly methods: readonly string[];
  readonly fields: readonly string[];
}

/** An object in a message. All else there is a primitive value, a typed array, or an array of any of these. */
type Mention = { readonly mine: number; readonly shape: Shape } | { readonly yours: number };

export type PeerMessage =
  | { kind: "request"; id: number; operation: string; args: unknown }
  /** `arrays` are the request's typed arrays, as the operation has left them. */
  | { kind: "reply"; id: number; hasFailed: boolean; value: unknown; arrays: ArrayBufferView[] }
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
      reply(false, await this.side.perform(operation, this.decode(args, arrays) as unknown[]));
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

  private encode(value: unknown, arrays: ArrayBufferView[]): unknown {
    return mapObjects(value, arrays, (object): Mention => {
      const yours = this.importIds.get(object);
      if (yours !== undefined) return { yours };
      const shape = this.side.shapeOf(object);
      const id = this.exportIds.get(object) ?? ++this.lastId;
      this.exportIds.set(object, id);
      this.exports.set(id, { object, mentions: (this.exports.get(id)?.mentions ?? 0) + 1 });
      return { mine: id, shape };
    });
  }

  private decode(value: unknown, arrays: ArrayBufferView[]): unknown {
    return mapObjects(value, arrays, (object) => {
      const mention = object as Mention;
      if ("yours" in mention) return this.exports.get(mention.yours)!.object;
      const known = this.imports.get(mention.mine);
      const kept = known?.standIn.deref();
      if (kept) {
        known!.mentions++;
        return kept;
      }
      const standIn = this.side.createStandIn(mention.shape);
      const entry = { id: mention.mine, standIn: new WeakRef(standIn), mentions: 1 };
      this.imports.set(entry.id, entry);
      this.importIds.set(standIn, entry.id);
      this.dropped.register(standIn, entry);
      return standIn;
    });
  }
}

/** Copies a value with its objects replaced, and lists its typed arrays in `arrays`. Arrays may hold each other. */
function mapObjects(root: unknown, arrays: ArrayBufferView[], replace: (object: object) => object): unknown {
  const copies = new Map<readonly unknown[], unknown[]>();
  const map = (value: unknown): unknown => {
    if (typeof value === "symbol") throw new TypeError(`Cannot convert ${value.toString()} to a Java value`);
    if (Object(value) !== value) return value;
    if (ArrayBuffer.isView(value)) {
      arrays.push(value);
      return value;
    }
    if (!Array.isArray(value)) return replace(value as object);
    if (!copies.has(value)) copies.set(value, []);
    return copies.get(value);
  };
  const result = map(root);
  for (const [array, copy] of copies) for (const element of array) copy.push(map(element));
  return result;
}
