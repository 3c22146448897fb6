import { describe, expect, it } from "vitest";
import { MB } from "../../src/memory/address-map.js";
import { ObjectKind } from "../../src/memory/metadata-layout.js";
import { MockMachine, NODE, REFERENCE } from "./mock-machine.js";

const { softReference, weakReference, finalReference, phantomReference } = ObjectKind;

/** Makes a strongly held `Reference`, and returns a function that gives its address. */
function refer(machine: MockMachine, kind: number, referent: number): () => number {
  const reference = machine.new(machine.defineClass(kind, REFERENCE.size, [REFERENCE.next, REFERENCE.discovered]));
  machine.memory.setReference(reference + REFERENCE.referent, referent);
  const root = machine.strong.push(reference) - 1;
  return () => machine.strong[root];
}

function referentOf(machine: MockMachine, reference: () => number): number {
  return machine.memory.word(reference() + REFERENCE.referent);
}

describe.each<[string, (machine: MockMachine) => unknown]>([
  ["minor", (machine) => machine.fillEden()],
  ["full", (machine) => machine.heap.collect("System.gc()")],
])("a %s collection", (_, collect) => {
  it.each([softReference, weakReference, finalReference, phantomReference])("follows a live referent (%d)", (kind) => {
    const machine = new MockMachine();
    const object = machine.new(machine.node);
    const reference = refer(machine, kind, object);
    machine.strong.push(object);
    collect(machine);
    expect(referentOf(machine, reference)).toBe(machine.strong[1]);
    expect(machine.takePending()).toEqual([]);
  });

  it("clears weak references before finalization, and phantom ones after it", () => {
    const machine = new MockMachine();
    const [object, child] = [machine.new(machine.node), machine.new(machine.node)];
    machine.memory.setReference(object + NODE.left, child);
    const [phantom, weak] = [refer(machine, phantomReference, child), refer(machine, weakReference, child)];
    const finalizers = [refer(machine, finalReference, object), refer(machine, finalReference, child)];
    machine.weak.push(child);

    collect(machine);
    collect(machine);
    expect(new Set(machine.takePending())).toEqual(new Set([weak(), finalizers[0](), finalizers[1]()]));
    expect(referentOf(machine, weak)).toBe(0);
    expect(machine.memory.word(finalizers[0]() + REFERENCE.next)).toBe(finalizers[0]());
    expect(machine.memory.word(referentOf(machine, finalizers[0]) + NODE.left)).toBe(machine.weak[0]);
    expect(referentOf(machine, phantom)).toBe(machine.weak[0]);

    for (const finalizer of finalizers) machine.memory.setWord(finalizer() + REFERENCE.referent, 0);
    collect(machine);
    expect(machine.takePending()).toEqual([phantom()]);
    expect([referentOf(machine, phantom), machine.weak[0]]).toEqual([0, 0]);
  });

  it("keeps a soft reference for a second for each free megabyte", () => {
    const machine = new MockMachine({ maxSize: 8 * MB });
    const [idle, used] = [0, 1].map(() => refer(machine, softReference, machine.new(machine.node)));
    for (machine.time of [7000, 7001]) collect(machine);
    expect(machine.takePending()).toEqual([]);
    machine.memory.setWord(used() + REFERENCE.softTimestamp, machine.memory.word(machine.softClock));
    collect(machine);
    expect(machine.takePending()).toEqual([idle()]);
    expect(referentOf(machine, used)).not.toBe(0);
  });

  it("does not enqueue a reference that is itself dead", () => {
    const machine = new MockMachine();
    refer(machine, weakReference, machine.new(machine.node));
    machine.strong.pop();
    collect(machine);
    expect(machine.takePending()).toEqual([]);
  });
});

it("clears soft references rather than run out of memory", () => {
  const machine = new MockMachine({ maxSize: 8 * MB });
  const soft = refer(machine, softReference, machine.newArray(machine.byteArray, 5 * MB));
  expect(machine.newArray(machine.byteArray, 5 * MB)).not.toBe(0);
  expect(machine.takePending()).toEqual([soft()]);
});

describe("an arena", () => {
  function machineWithArena() {
    const machine = new MockMachine();
    const [holder, constant] = [machine.new(machine.node), machine.new(machine.node)];
    const arena = machine.defineArena(holder);
    machine.arenas.get(arena)!.push(constant, holder);
    machine.weak.push(holder, constant);
    return { machine, arena, holder };
  }

  it("is unloaded by a full collection only, though its own roots lead to its holder", () => {
    const { machine } = machineWithArena();
    machine.fillEden();
    expect(machine.weak).not.toContain(0);
    machine.heap.collect("System.gc()");
    expect([machine.arenas.size, machine.heap.used]).toEqual([0, 0]);
  });

  it("lives while one of its classes has an instance", () => {
    const { machine, arena } = machineWithArena();
    machine.strong.push(machine.new(machine.defineClass(ObjectKind.instance, 8, [], arena)));
    machine.heap.collect("System.gc()");
    expect(machine.weak).not.toContain(0);
    expect(machine.arenas.get(arena)).toEqual(machine.weak.toReversed());
  });

  it("lives while a live arena leads to its holder", () => {
    const { machine, holder } = machineWithArena();
    machine.strong.push(machine.new(machine.node));
    machine.arenas.get(machine.defineArena(machine.strong[0]))!.push(holder);
    machine.heap.collect("System.gc()");
    expect(machine.arenas.size).toBe(2);
    expect(machine.weak).not.toContain(0);
  });

  it("lives while its holder awaits finalization", () => {
    const { machine, holder } = machineWithArena();
    refer(machine, finalReference, holder);
    machine.heap.collect("System.gc()");
    expect(machine.weak).not.toContain(0);
  });
});
