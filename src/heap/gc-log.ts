/** Collections as HotSpot's `-Xlog` prints them. The tags are "gc", "gc+age" and "gc+heap". */
import { KB, MB } from "../memory/address-map.js";
import type { SpaceSizes } from "./sizing.js";
import { type CollectionReport, type Occupancy, total } from "./statistics.js";
import type { Tenuring } from "./tenuring.js";

interface Line {
  readonly level: "info" | "debug" | "trace";
  readonly tag: "gc" | "gc+age" | "gc+heap";
  readonly text: string;
}

export function formatHeapStart(uptimeMs: number, tags: ReadonlySet<string>): string[] {
  return tags.has("gc") ? [`[${seconds(uptimeMs)}][info][gc] Using Serial`] : [];
}

export function formatCollection(report: CollectionReport, tags: ReadonlySet<string>): string[] {
  const lines = [...(report.tenuring ? ageLines(report.tenuring) : []), ...heapLines(report), pauseLine(report)];

  // HotSpot pads each decoration to the widest that it has printed so far.
  const printedAges = tags.has("gc+age") && report.earlierMinorCount > 0;
  const printedHeap = tags.has("gc+heap") && report.id > 0;
  let levelWidth = printedAges ? "debug".length : 0;
  let tagWidth = printedHeap ? "gc+heap".length : printedAges ? "gc+age".length : 0;
  return lines
    .filter(({ tag }) => tags.has(tag))
    .map(({ level, tag, text }) => {
      levelWidth = Math.max(levelWidth, level.length);
      tagWidth = Math.max(tagWidth, tag.length);
      const decorations = [seconds(report.endTime), level.padEnd(levelWidth), tag.replace("+", ",").padEnd(tagWidth)];
      return `[${decorations.join("][")}] GC(${report.id}) ${text}`;
    });
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(3)}s`;
}

function pauseLine({ tenuring, cause, before, after, startTime, endTime }: CollectionReport): Line {
  const megabytes = (sizes: SpaceSizes) => `${Math.floor(total(sizes) / MB)}M`;
  const change = `${megabytes(before.used)}->${megabytes(after.used)}(${megabytes(after.capacities)})`;
  const text = `Pause ${tenuring ? "Young" : "Full"} (${cause}) ${change} ${(endTime - startTime).toFixed(3)}ms`;
  return { level: "info", tag: "gc", text };
}

function heapLines({ before, after }: CollectionReport): Line[] {
  const change = (...spaces: (keyof SpaceSizes)[]) => {
    const kilobytes = (sizes: SpaceSizes) => Math.floor(spaces.reduce((sum, space) => sum + sizes[space], 0) / KB);
    const state = ({ used, capacities }: Occupancy) => `${kilobytes(used)}K(${kilobytes(capacities)}K)`;
    return `${state(before)}->${state(after)}`;
  };
  return [
    `DefNew: ${change("eden", "survivor")} Eden: ${change("eden")} From: ${change("survivor")}`,
    `Tenured: ${change("old")}`,
  ].map((text) => ({ level: "info", tag: "gc+heap", text }));
}

function ageLines({ bytesByAge, desiredSurvivorSize, threshold, maxThreshold }: Tenuring): Line[] {
  const thresholds = `threshold ${threshold} (max threshold ${maxThreshold})`;
  const lines: Line[] = [
    { level: "debug", tag: "gc+age", text: `Desired survivor size ${desiredSurvivorSize} bytes, new ${thresholds}` },
    { level: "trace", tag: "gc+age", text: `Age table with ${thresholds}` },
  ];
  const column = (value: number, width: number) => String(value).padStart(width);
  let sum = 0;
  for (const [age, bytes] of bytesByAge.entries()) {
    if (bytes === 0) continue;
    sum += bytes;
    const text = `- age ${column(age, 3)}: ${column(bytes, 10)} bytes, ${column(sum, 10)} total`;
    lines.push({ level: "trace", tag: "gc+age", text });
  }
  return lines;
}
