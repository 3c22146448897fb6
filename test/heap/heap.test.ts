import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { objectSize } from "../../src/heap/objects.js";
import { GB, HEAP_START, KB, MAX_HEAP_SIZE, MB } from "../../src/memory/address-map.js";
import { HeapGlobals } from "../../src/memory/globals.js";
import { element, MockMachine, NODE } from "./mock-machine.js";

/** Adds a node to the list in the first root. Returns false if the heap is full. */
function prepend(machine: MockMachine): boolean {
  const node = machine.new(machine.node);
  if (node === 0) return false;
  machine.memory.setReference(node + NODE.left, machine.strong[0] ?? 0);
  machine.strong[0] = node;
  return true;
}

describe("sizes", () => {
  it("are those of HotSpot's Serial collector for -Xmx32m -Xms32m", () => {
    const { heap } = new MockMachine({ maxSize: 32 * MB, initialSize: 32 * MB });
    expect([heap.max, heap.capacity]).toEqual([32440320, 32440320]);
    expect(heap.pools.map((pool) => pool.usage.committed / KB)).toEqual([8704, 1088, 21888]);
  });

  it("stay within the reservation, with Eden below 2 GiB, whatever the options", () => {
    const size = fc.oneof(fc.nat(8 * MB), fc.integer({ min: 0, max: 8 * GB }));
    const options = fc.record(
      { maxSize: size, initialSize: size, youngSize: size, survivorRatio: fc.nat(1000) },
      { requiredKeys: ["maxSize"] },
    );
    const property = fc.property(options, (chosen) => {
      const machine = new MockMachine(chosen);
      const { heap, memory } = machine;
      expect(heap.end).toBeLessThanOrEqual(HEAP_START + MAX_HEAP_SIZE);
      expect(memory.word(HeapGlobals.edenLimit)).toBeLessThan(2 * GB);
      expect(heap.capacity).toBeLessThanOrEqual(heap.max);
      expect(machine.new(machine.node) % 8).toBe(0);
      expect(heap.pools[0].usage.used).toBe(NODE.size);
    });
    fc.assert(property, { seed: 3 });
  });

  it("let Eden grow only when collecting is costly", () => {
    const machine = new MockMachine({ maxSize: GB });
    const edenAfter = (mutatorTime: number) => {
      machine.time += mutatorTime;
      return machine.fillEden().after.capacities.eden / MB;
    };
    machine.tick = 1;
    expect([100, 10, 1, 100].map(edenAfter)).toEqual([8, 16, 64, 64]);
  });
});

describe("allocation", () => {
  it("fails exactly when live objects and the new one would pass the maximum", () => {
    const step = fc.record({ root: fc.nat(30), length: fc.oneof(fc.nat(KB), fc.nat(100 * KB), fc.nat(MB)) });
    const property = fc.property(fc.array(step, { maxLength: 200, size: "max" }), (steps) => {
      const machine = new MockMachine({ maxSize: 2 * MB });
      const { heap, memory, strong } = machine;
      strong.push(...new Array<number>(31).fill(0));
      for (const { root, length } of steps) {
        const live = strong.reduce((sum, array) => sum + (array && objectSize(memory, array)), 0);
        strong[root] = machine.newArray(machine.byteArray, length);
        expect(strong[root] !== 0).toBe(live + element(0) + length <= heap.max);
        expect(heap.used <= heap.capacity && heap.capacity <= heap.max).toBe(true);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 30 });
  });

  it("fills the heap with a list of over a million nodes, in few full collections, and recovers", () => {
    const machine = new MockMachine({ maxSize: 32 * MB, verify: false });
    let count = 0;
    while (prepend(machine)) count++;
    expect(count).toBe(Math.floor(machine.heap.max / NODE.size));
    expect(machine.heap.collectors[1].count).toBeLessThan(6);
    machine.strong[0] = 0;
    expect(prepend(machine)).toBe(true);
    expect(machine.heap.used).toBe(NODE.size);
  });

  it("refuses 16 GB", () => {
    expect(new MockMachine().heap.allocate(16 * GB)).toBe(0);
  });

  it("puts a large array straight in the old generation", () => {
    const machine = new MockMachine({ maxSize: 64 * MB });
    machine.newArray(machine.byteArray, 20 * MB);
    expect(machine.heap.pools.map((pool) => pool.usage.used)).toEqual([0, 0, 20 * MB + element(0)]);
    expect(machine.reports).toEqual([]);
  });

  it("handles an array of more than 2 GiB", () => {
    const machine = new MockMachine({ maxSize: MAX_HEAP_SIZE, verify: false });
    machine.strong.push(0, machine.newArray(machine.byteArray, 2 ** 31 - 3));
    expect(objectSize(machine.memory, machine.strong[1])).toBe(2 * GB + 16);
    prepend(machine);
    machine.heap.collect("System.gc()");
    expect(machine.strong[0]).toBe(machine.strong[1] + 2 * GB + 16);
  });
});

describe("giving memory back", () => {
  function withDroppedArray() {
    const machine = new MockMachine({ maxSize: 128 * MB, initialSize: 16 * MB });
    prepend(machine);
    machine.newArray(machine.byteArray, 60 * MB);
    return machine;
  }

  it("waits for a second collection, unless it is asked to shrink", () => {
    const [patient, eager] = [withDroppedArray(), withDroppedArray()];
    patient.heap.collect("test");
    expect(patient.releasedBytes).toBe(0);
    patient.heap.collect("test");
    eager.heap.collect("test", "shrinking");
    expect([patient, eager].map(({ releasedBytes }) => Math.round(releasedBytes / MB))).toEqual([50, 50]);
  });

  it("clears released pages before it uses them again", () => {
    const machine = withDroppedArray();
    machine.heap.collect("test", "shrinking");
    const array = machine.newArray(machine.byteArray, 70 * MB);
    expect(machine.memory.bytes(array + element(0), 70 * MB).includes(0xdd)).toBe(false);
  });

  it("shrinks a young generation that has grown", () => {
    const machine = new MockMachine({ maxSize: 128 * MB });
    const first = machine.heap.spaces.eden.capacity;
    machine.tick = 1;
    machine.fillEden();
    machine.fillEden();
    machine.heap.collect("test", "shrinking");
    expect(machine.heap.spaces.eden.capacity).toBe(first);
    expect(machine.releasedBytes).toBeGreaterThan(20 * MB);
  });
});

describe("ageing", () => {
  it("promotes an object once it reaches the threshold", () => {
    const machine = new MockMachine({ maxTenuringThreshold: 3 });
    prepend(machine);
    const ages = [1, 2, 3, 4].map(() => machine.fillEden().tenuring!.bytesByAge.indexOf(NODE.size));
    expect(ages).toEqual([1, 2, 3, -1]);
    expect(machine.heap.pools[2].usage.used).toBe(NODE.size);
  });

  it("lowers the threshold while survivors fill over half their space", () => {
    const machine = new MockMachine();
    machine.strong.push(machine.newArray(machine.byteArray, machine.heap.pools[1].usage.committed / 2));
    expect([1, 2].map(() => machine.fillEden().tenuring!.threshold)).toEqual([1, 15]);
  });
});

it("counts collections and remembers peaks", () => {
  const machine = new MockMachine();
  const [eden, survivor, old] = machine.heap.pools;
  machine.tick = 2;
  prepend(machine);
  const { before } = machine.fillEden();
  expect([eden.peakUsage.used, survivor.collectionUsage.used]).toEqual([before.used.eden, NODE.size]);
  machine.heap.collect("System.gc()");
  eden.resetPeakUsage();
  expect([eden.peakUsage.used, survivor.peakUsage.used, old.collectionUsage.used]).toEqual([0, NODE.size, NODE.size]);
  expect(machine.heap.collectors).toMatchObject([
    { name: "Copy", count: 1, time: 2 },
    { name: "MarkSweepCompact", count: 1, time: 2 },
  ]);
});

describe("stress", () => {
  it("collects at every nth allocation, now and then in full, and leaves generated code no room", () => {
    const machine = new MockMachine({ stressInterval: 3 });
    for (let i = 0; i < 606; i++) {
      prepend(machine);
      expect(machine.memory.word(HeapGlobals.edenLimit)).toBe(machine.memory.word(HeapGlobals.edenTop));
    }
    expect(machine.heap.collectors.map(({ count }) => count)).toEqual([200, 2]);
  });

  it("leaves poison behind a stale reference", () => {
    const machine = new MockMachine({ stressInterval: 1 });
    const stale = machine.new(machine.node);
    machine.new(machine.node);
    expect(machine.memory.word(stale)).toBeGreaterThan(machine.memory.buffer.byteLength);
  });
});

describe("the verifier", () => {
  it.each<[string, (machine: MockMachine, old: number, young: number) => unknown]>([
    ["its card is clean", ({ memory }, old, young) => memory.setWord(old + NODE.left, young)],
    ["which is no object", ({ memory }, old, young) => memory.setReference(young + NODE.left, old + 8)],
    ["for a class", ({ memory }, old) => memory.setWord(old, 0)],
    ["a strong root holds", ({ strong }, _, young) => strong.push(young + NODE.size)],
  ])("reports: %s", (message, corrupt) => {
    const machine = new MockMachine();
    prepend(machine);
    machine.heap.collect("System.gc()");
    corrupt(machine, machine.strong[0], machine.new(machine.node));
    expect(() => machine.heap.collect("System.gc()")).toThrow(message);
  });
});

describe("a full collection that finds next to nothing dead", () => {
  it("leaves the old generation in place, unless it was asked for", () => {
    const machine = new MockMachine({ maxSize: GB, youngSize: 8 * MB, verify: true });
    const { heap, strong, weak } = machine;
    for (const root of [0, 1, 2]) strong[root] = machine.new(machine.node);
    heap.collect("test");
    const [dead, kept] = [strong[1], strong[2]];
    [weak[0], strong[1]] = [dead, kept];
    strong[0] = machine.newArray(machine.objectArray, 1000);
    for (let i = 0; heap.collectors[1].count === 1; i++) {
      const block = machine.newArray(machine.byteArray, 100 * KB);
      machine.memory.setReference(strong[0] + element(i), block);
    }
    expect([strong[2], weak[0] ?? 0, machine.reports.at(-1)!.after.used.eden]).toEqual([kept, 0, 0]);
    heap.collect("test");
    expect(strong[2]).toBeLessThan(kept);
  });
});
