// What keeps the objects of the two heaps alive for each other.
import type { Forward } from "../../heap/roots.js";

/** A Java object that JavaScript holds. The address follows it, and is 0 once it is released. */
export class Reference {
  holder!: WeakRef<object>;

  constructor(
    /** Tells the VMs apart. */
    readonly owner: object,
    public address: number,
  ) {}
}

/** The key of a handle's, or a type's, `Reference`. */
const REFERENCE = Symbol("Java reference");

export function referenceOf(value: unknown): Reference | undefined {
  return (value as { [REFERENCE]?: Reference } | null | undefined)?.[REFERENCE];
}

/** A JavaScript value that lives as long as a Java object. The address is 0 once that has died. */
export interface Attachment {
  address: number;
  readonly value: unknown;
}

export class References {
  private readonly held = new Set<Reference>();
  /** Made again when first needed after a collection. */
  private heldByAddress: Map<number, Reference> | null = null;
  private readonly dropped = new FinalizationRegistry<Reference>((reference) => this.release(reference));
  private attachments = new Map<number, Attachment>();

  constructor(private readonly owner: object) {}

  /** Keeps the object alive for as long as JavaScript keeps `holder`. */
  hold<Holder extends object>(holder: Holder, address: number): Holder {
    const reference = new Reference(this.owner, address);
    this.held.add(reference);
    this.dropped.register(holder, reference);
    return Object.defineProperty(holder, REFERENCE, { value: reference });
  }

  /** The one handle of an object, which `create` makes if JavaScript has none. */
  handleOf<Holder extends object>(address: number, create: () => Holder): Holder {
    this.heldByAddress ??= new Map([...this.held].filter((each) => each.holder).map((each) => [each.address, each]));
    const known = this.heldByAddress.get(address)?.holder.deref();
    if (known) return known as Holder;
    const handle = this.hold(create(), address);
    const reference = referenceOf(handle)!;
    reference.holder = new WeakRef(handle);
    this.heldByAddress.set(address, reference);
    return handle;
  }

  release(reference: Reference): void {
    if (this.heldByAddress?.get(reference.address) === reference) this.heldByAddress.delete(reference.address);
    this.held.delete(reference);
    reference.address = 0;
  }

  attach(address: number, value: unknown): Attachment {
    const attachment = { address, value };
    this.attachments.set(address, attachment);
    return attachment;
  }

  attachmentOf(address: number): Attachment | undefined {
    return this.attachments.get(address);
  }

  updateStrong(forward: Forward): void {
    for (const reference of this.held) reference.address = forward(reference.address);
    this.heldByAddress = null;
  }

  updateWeak(forward: Forward): void {
    const survivors = [...this.attachments.values()].filter((each) => (each.address = forward(each.address)) !== 0);
    this.attachments = new Map(survivors.map((each) => [each.address, each]));
  }
}
