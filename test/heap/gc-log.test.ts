import { expect, it } from "vitest";
import { formatCollection, formatHeapStart } from "../../src/heap/gc-log.js";
import type { CollectionReport } from "../../src/heap/heap.js";
import { adaptTenuring } from "../../src/heap/tenuring.js";
import { KB } from "../../src/memory/address-map.js";

// The expected lines are as HotSpot 17 prints them with -XX:+UseSerialGC -Xmx32m.
const capacities = { eden: 8704 * KB, survivor: 1088 * KB, old: 21888 * KB };
const first: CollectionReport = {
  id: 0,
  earlierMinorCount: 0,
  cause: "Allocation Failure",
  startTime: 48,
  endTime: 49.177,
  before: { used: { eden: 8704 * KB, survivor: 0, old: 0 }, capacities },
  after: { used: { eden: 0, survivor: 659888, old: 0 }, capacities },
  tenuring: adaptTenuring([0, 659888], capacities.survivor, 15),
};

it("names the collector", () => {
  expect(formatHeapStart(3.2, new Set(["gc"]))).toEqual(["[0.003s][info][gc] Using Serial"]);
  expect(formatHeapStart(3.2, new Set(["gc+age"]))).toEqual([]);
});

it("prints the spaces and the pause", () => {
  expect(formatCollection(first, new Set(["gc", "gc+heap"]))).toEqual([
    "[0.049s][info][gc,heap] GC(0) DefNew: 8704K(9792K)->644K(9792K) Eden: 8704K(8704K)->0K(8704K) From: 0K(1088K)->644K(1088K)",
    "[0.049s][info][gc,heap] GC(0) Tenured: 0K(21888K)->0K(21888K)",
    "[0.049s][info][gc     ] GC(0) Pause Young (Allocation Failure) 8M->0M(30M) 1.177ms",
  ]);
});

it("prints the age table", () => {
  expect(formatCollection(first, new Set(["gc+age"]))).toEqual([
    "[0.049s][debug][gc,age] GC(0) Desired survivor size 557056 bytes, new threshold 1 (max threshold 15)",
    "[0.049s][trace][gc,age] GC(0) Age table with threshold 1 (max threshold 15)",
    "[0.049s][trace][gc,age] GC(0) - age   1:     659888 bytes,     659888 total",
  ]);
});

it("keeps the padding that earlier lines called for", () => {
  const full = { ...first, id: 4, earlierMinorCount: 4, cause: "System.gc()", tenuring: null };
  expect(formatCollection(full, new Set(["gc", "gc+age"]))).toEqual([
    "[0.049s][info ][gc    ] GC(4) Pause Full (System.gc()) 8M->0M(30M) 1.177ms",
  ]);
});
