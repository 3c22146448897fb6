// Times the collectors on mock objects. Bundle it first, as the VM is bundled: see docs/heap.md.
import { total } from "../src/heap/statistics.js";
import { GB, MB } from "../src/memory/address-map.js";
import { element, MockMachine, NODE } from "../test/heap/mock-machine.js";

/** Builds in Eden, which must have room. */
function buildTree(machine: MockMachine, depth: number): number {
  const node = machine.new(machine.node);
  if (depth === 1) return node;
  machine.memory.setReference(node + NODE.left, buildTree(machine, depth - 1));
  machine.memory.setReference(node + NODE.right, buildTree(machine, depth - 1));
  return node;
}

function report(name: string, pauses: number[], objects: number): void {
  const best = Math.min(...pauses);
  const perObject = objects > 0 ? `, ${((best * 1e6) / objects).toFixed(1)} ns an object` : "";
  console.log(`${name}: first ${pauses[0].toFixed(2)} ms, best ${best.toFixed(2)} ms${perObject}`);
}

function pauseOf(machine: MockMachine, collect: () => unknown): number {
  collect();
  const { startTime, endTime } = machine.reports.at(-1)!;
  return endTime - startTime;
}

function newMachine(maxTenuringThreshold: number, stressInterval = 0): MockMachine {
  const options = { maxSize: 2 * GB, initialSize: 2 * GB, youngSize: 96 * MB, survivorRatio: 1, verify: false };
  return new MockMachine({ ...options, maxTenuringThreshold, stressInterval }, () => performance.now());
}

function timeTree(name: string, machine: MockMachine, depth: number, collect: () => unknown): void {
  const pauses = Array.from({ length: 12 }, () => {
    machine.strong[0] = 0;
    machine.heap.collect("System.gc()");
    machine.strong[0] = buildTree(machine, depth);
    return pauseOf(machine, collect);
  });
  report(name, pauses, 2 ** depth - 1);
}

const ageing = newMachine(15);
const promoting = newMachine(0);
timeTree("Copy 4,095 nodes", ageing, 12, () => ageing.fillEden());
timeTree("Copy a million nodes", ageing, 20, () => ageing.fillEden());
timeTree("Promote a million nodes", promoting, 20, () => promoting.fillEden());
timeTree("Mark and move a million nodes", ageing, 20, () => ageing.heap.collect("System.gc()"));

const grafted = Array.from({ length: 12 }, () => {
  for (let i = 0; i < 20_000; i++) {
    const leaf = promoting.heap.spaces.old.start + 50 * i * NODE.size;
    promoting.memory.setReference(leaf + NODE.left, promoting.new(promoting.node));
  }
  return pauseOf(promoting, () => promoting.fillEden());
});
report("Minor pause with 20,000 dirty cards", grafted, 0);

const table = promoting.newArray(promoting.objectArray, 375_000_000);
promoting.strong[0] = table;
const sparsePauses = Array.from({ length: 12 }, (_, round) => {
  const node = promoting.new(promoting.node);
  promoting.memory.setReference(promoting.strong[0] + element(round * 30_000_000), node);
  return pauseOf(promoting, () => promoting.fillEden());
});
report(`Minor pause with ${Math.round(total(promoting.reports.at(-1)!.after.used) / MB)} MB old`, sparsePauses, 0);

const stressed = newMachine(15, 1);
const start = performance.now();
for (let i = 0; i < 100_000; i++) stressed.strong[i % 16] = stressed.new(stressed.node);
console.log(`Stress: ${((performance.now() - start) / 100).toFixed(1)} µs a collection`);
