import { strict as assert } from "node:assert";
import fc from "fast-check";
import { describe, it } from "vitest";
import type { HeapOptions } from "../../src/heap/heap-options.js";
import { objectSize } from "../../src/heap/objects.js";
import { GB, KB, MB } from "../../src/memory/address-map.js";
import { ObjectKind } from "../../src/memory/metadata-layout.js";
import { Mark, ObjectHeader } from "../../src/memory/object-layout.js";
import { element, MockMachine, NODE, REFERENCE } from "./mock-machine.js";

const ROOTS = 8;
const AGE_BITS = Mark.maxAge << Mark.ageShift;
/** An instance that spans several cards. */
const WIDE = { size: 1600, offsets: [8, 500, 512, 1100, 1596] };

/** What an object should hold. The weak root with its id says where it is. */
interface ModelObject {
  readonly id: number;
  readonly size: number;
  readonly mark: number;
  readonly isWeak: boolean;
  readonly offsets: readonly number[];
  readonly fields: Map<number, ModelObject>;
  readonly bytes: number;
}

const root = fc.nat(ROOTS - 1);
const length = fc.oneof(fc.nat(5), fc.nat(400), fc.nat(40 * KB));
const shape = fc.constantFrom("node", "node", "wide", "weak", "objects", "bytes");
const operation = fc.oneof(
  { weight: 8, arbitrary: fc.record({ do: fc.constant("new"), root, shape, length, mark: fc.integer() }) },
  { weight: 10, arbitrary: fc.record({ do: fc.constant("store"), root, field: fc.nat(), from: root }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("load"), root, field: fc.nat(), from: root }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("minor") }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constantFrom("full", "drop"), root }) },
);
type Operation = typeof operation extends fc.Arbitrary<infer Value> ? Value : never;

/** Applies each operation both to a heap and to plain JavaScript objects. */
class Model {
  private readonly roots = new Array<ModelObject | undefined>(ROOTS);
  private readonly wide: number;
  private readonly weak: number;

  constructor(private readonly machine: MockMachine) {
    machine.strong.unshift(...new Array<number>(ROOTS).fill(0));
    this.wide = machine.defineClass(ObjectKind.instance, WIDE.size, WIDE.offsets);
    this.weak = machine.defineClass(ObjectKind.weakReference, REFERENCE.size, [REFERENCE.next, REFERENCE.discovered]);
  }

  apply(step: Operation): void {
    const { machine, roots } = this;
    const collections = machine.reports.length;
    if (step.do === "new") return this.create(step.root, step.shape, step.length, step.mark & ~AGE_BITS);
    if (step.do === "store") this.store(roots[step.root], step.field, roots[step.from]);
    else if (step.do === "load")
      this.setRoot(step.root, [...(roots[step.from]?.fields.values() ?? [])][step.field % 2]);
    else if (step.do === "drop") this.setRoot(step.root, undefined);
    else if (step.do === "minor") machine.fillEden();
    else machine.heap.collect("System.gc()");
    if (machine.reports.length > collections) this.check();
  }

  private addressOf(object: ModelObject | undefined): number {
    return object ? this.machine.weak[object.id] : 0;
  }

  private setRoot(index: number, object: ModelObject | undefined): void {
    this.roots[index] = object;
    this.machine.strong[index] = this.addressOf(object);
  }

  private create(index: number, shape: string, length: number, mark: number): void {
    const { machine } = this;
    const collections = machine.reports.length;
    const [address, offsets] = this.allocate(shape, length);
    if (machine.reports.length > collections) this.check();
    const size = objectSize(machine.memory, address);
    const body = shape === "bytes" || shape === "objects" ? element(0) : ObjectHeader.mark;
    assert(machine.memory.bytes(address + body, size - body).every((byte) => byte === 0));

    const id = machine.weak.push(address) - 1;
    const bytes = shape === "bytes" ? length : 0;
    machine.memory.setWord(address + ObjectHeader.mark, mark);
    machine.memory.bytes(address + element(0), bytes).fill(id);
    const previous = this.roots[index];
    const object = { id, size, mark, isWeak: shape === "weak", offsets, fields: new Map(), bytes };
    this.store(object, length, previous);
    this.setRoot(index, object);
  }

  private allocate(shape: string, length: number): [address: number, offsets: number[]] {
    const { machine } = this;
    if (shape === "node") return [machine.new(machine.node), [NODE.left, NODE.right]];
    if (shape === "wide") return [machine.new(this.wide), WIDE.offsets];
    if (shape === "weak") return [machine.new(this.weak), [REFERENCE.referent]];
    if (shape === "bytes") return [machine.newArray(machine.byteArray, length), []];
    const indexes = [0, 1, length >> 1, length - 1].filter((index) => index >= 0 && index < length);
    return [machine.newArray(machine.objectArray, length), indexes.map(element)];
  }

  private store(object: ModelObject | undefined, field: number, value: ModelObject | undefined): void {
    if (!object?.offsets.length) return;
    const offset = object.offsets[field % object.offsets.length];
    this.machine.memory.setReference(this.addressOf(object) + offset, this.addressOf(value));
    if (value) object.fields.set(offset, value);
    else object.fields.delete(offset);
  }

  private reachable(throughWeak: boolean): Set<ModelObject> {
    const reached = new Set(this.roots.filter((object) => object !== undefined));
    for (const object of reached) {
      if (throughWeak || !object.isWeak) for (const target of object.fields.values()) reached.add(target);
    }
    return reached;
  }

  /** Runs after each collection. A minor one may keep garbage; a full one must keep exactly what is reachable. */
  private check(): void {
    const { memory, strong, weak, reports } = this.machine;
    const pending = this.machine.takePending();
    const strongly = this.reachable(false);
    for (const object of this.reachable(true)) {
      const referent = object.isWeak && object.fields.get(REFERENCE.referent);
      if (!referent || this.addressOf(referent) !== 0) continue;
      assert(!strongly.has(referent), "a strongly reachable referent died");
      assert(!strongly.has(object) || pending.includes(this.addressOf(object)), "a cleared reference is not pending");
      object.fields.clear();
    }
    for (const [index, object] of this.roots.entries()) assert.equal(strong[index], this.addressOf(object));
    for (const object of this.reachable(true)) {
      const address = this.addressOf(object);
      assert.notEqual(address, 0);
      assert.equal(objectSize(memory, address), object.size);
      assert.equal(memory.int(address + ObjectHeader.mark) & ~AGE_BITS, object.mark);
      assert(memory.bytes(address + element(0), object.bytes).every((byte) => byte === (object.id & 0xff)));
      for (const offset of object.offsets) {
        assert.equal(memory.word(address + offset), this.addressOf(object.fields.get(offset)));
      }
    }
    if (reports.at(-1)!.tenuring === null) assert.equal(weak.filter((address) => address !== 0).length, strongly.size);
  }
}

const SMALL = { maxSize: 16 * MB, initialSize: 2 * MB, youngSize: 256 * KB };

describe("a random object graph survives", () => {
  it.each<[string, Partial<HeapOptions>, number]>([
    ["ageing and promotion", SMALL, 0],
    ["immediate promotion", { ...SMALL, maxTenuringThreshold: 0 }, 0],
    ["a low tenuring threshold", { ...SMALL, maxTenuringThreshold: 2, survivorRatio: 1 }, 0],
    ["stress", { ...SMALL, stressInterval: 1 }, 0],
    ["addresses on both sides of 2 GiB", { ...SMALL, maxSize: 2 * GB }, 703 * MB - 20 * KB],
  ])("%s", (_, options, ballast) => {
    const property = fc.property(fc.array(operation, { maxLength: 400, size: "max" }), (steps) => {
      const machine = new MockMachine({ ...options, verify: ballast === 0 });
      if (ballast > 0) machine.strong.push(machine.newArray(machine.byteArray, ballast));
      const model = new Model(machine);
      for (const step of steps) model.apply(step);
      model.apply({ do: "full", root: 0 });
    });
    fc.assert(property, { seed: 17, numRuns: ballast > 0 ? 4 : 25 });
  });
});
