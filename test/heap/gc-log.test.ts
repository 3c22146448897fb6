import { expect, it } from "vitest";
import { collectionLines } from "../../src/heap/gc-log.js";
import type { CollectionReport } from "../../src/heap/heap.js";
import { adaptTenuring } from "../../src/heap/tenuring.js";
import type { Host } from "../../src/host/host.js";
import { KB } from "../../src/memory/address-map.js";
import { Log, newLogOutput, type TagSet } from "../../src/vm/log.js";

// The expected lines are as HotSpot 17 prints them with -XX:+UseSerialGC -Xmx32m.
const capacities = { eden: 8704 * KB, survivor: 1088 * KB, old: 21888 * KB };
const first: CollectionReport = {
  id: 0,
  cause: "Allocation Failure",
  startTime: 48,
  endTime: 49.177,
  before: { used: { eden: 8704 * KB, survivor: 0, old: 0 }, capacities },
  after: { used: { eden: 0, survivor: 659888, old: 0 }, capacities },
  tenuring: adaptTenuring([0, 659888], capacities.survivor, 15),
};

function logged(tagSets: TagSet[], ...reports: CollectionReport[]): string[] {
  const lines: string[] = [];
  const host = { print: (_fd, text) => void lines.push(text.trimEnd()) } as Host;
  const log = new Log(host, [{ ...newLogOutput(1), tagSets: new Set(tagSets) }], () => first.endTime);
  for (const line of reports.flatMap(collectionLines)) log.write(line);
  return lines;
}

it("prints the spaces and the pause", () => {
  expect(logged(["gc", "gc+heap"], first)).toEqual([
    "[0.049s][info][gc,heap] GC(0) DefNew: 8704K(9792K)->644K(9792K) Eden: 8704K(8704K)->0K(8704K) From: 0K(1088K)->644K(1088K)",
    "[0.049s][info][gc,heap] GC(0) Tenured: 0K(21888K)->0K(21888K)",
    "[0.049s][info][gc     ] GC(0) Pause Young (Allocation Failure) 8M->0M(30M) 1.177ms",
  ]);
});

it("prints the age table", () => {
  expect(logged(["gc+age"], first)).toEqual([
    "[0.049s][debug][gc,age] GC(0) Desired survivor size 557056 bytes, new threshold 1 (max threshold 15)",
    "[0.049s][trace][gc,age] GC(0) Age table with threshold 1 (max threshold 15)",
    "[0.049s][trace][gc,age] GC(0) - age   1:     659888 bytes,     659888 total",
  ]);
});

it("keeps the padding that earlier lines called for", () => {
  const full = { ...first, id: 4, cause: "System.gc()", tenuring: null };
  expect(logged(["gc", "gc+age"], first, full).slice(-1)).toEqual([
    "[0.049s][info ][gc    ] GC(4) Pause Full (System.gc()) 8M->0M(30M) 1.177ms",
  ]);
});
