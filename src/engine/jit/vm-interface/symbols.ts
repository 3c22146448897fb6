import type { Arena } from "../../../classes/arena.js";
import { Field } from "../../../classes/field.js";
import { JavaClass } from "../../../classes/java-class.js";
import { Method } from "../../../classes/method.js";
import type { Handle } from "../../../classes/objects/handle.js";

/** An object that code holds as a constant. */
export class HeapConstant {
  constructor(
    readonly handle: Handle,
    /** An arena that reaches the object already, so that a root there keeps nothing more alive. */
    readonly arena: Arena,
    /** A root slot that holds it for good, or 0. */
    readonly slot: number,
  ) {}
}

/** Bits that are fixed in one run and may differ in the next: an address in the method area, or a program's own constant. */
export class Datum {
  constructor(
    readonly arena: Arena,
    readonly low: number,
    readonly high = 0,
  ) {}
}

/** What a symbol stands for. */
export type Entity = JavaClass | Method | Field | HeapConstant | Datum;

/** What code counts on: a method's not being overridden, a class's staying usable, or a call site, by its identity hash. */
export type Dependency = Method | JavaClass | number;

/** A compilation's symbols as they are in this run, and what must stay true while its code is in use. */
export interface Binding {
  readonly entities: readonly Entity[];
  readonly dependencies: ReadonlySet<Dependency>;
}

export function holderOf(entity: Entity): JavaClass | null {
  if (entity instanceof JavaClass) return entity;
  return entity instanceof Method || entity instanceof Field ? entity.holder : null;
}

export function arenaOf(entity: Entity): Arena {
  return entity instanceof Method || entity instanceof Field ? entity.holder.arena : entity.arena;
}

/** Good until the next collection, for an object. */
export function addressOf(entity: Entity): number {
  if (entity instanceof HeapConstant) return entity.handle.address;
  if (entity instanceof Datum) return entity.low >>> 0;
  return entity instanceof Field ? entity.offset : entity.address;
}

/**
 * What must be equal for an entity of another run to stand in for this one: a text and a number.
 * They cover all that the compiler reads without asking, which is the class file and how far the VM trusts it.
 */
export function fingerprintOf(entity: Entity): string {
  if (entity instanceof Method && entity.isIntrinsic) return entity.signature;
  return holderOf(entity)?.fingerprint ?? "";
}

export function variantOf(entity: Entity): number {
  const holder = holderOf(entity);
  if (!holder) return entity instanceof Datum ? 0 : 1;
  const trust = Number(holder.loader.isBootstrap) + Number(holder.loader.isPrivileged) + (holder.isHidden ? 4 : 0);
  const member =
    entity instanceof Method ? 2 * Math.max(entity.index, 0) + 1 : entity instanceof Field ? 2 * entity.index + 2 : 0;
  return 8 * (member + 1) + trust;
}

export function nameOf(entity: Entity, index: number): string {
  if (entity instanceof JavaClass) return entity.name;
  return entity instanceof Method || entity instanceof Field ? `${entity.holder.name}.${entity.name}` : String(index);
}
