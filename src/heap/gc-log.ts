/** Collections as HotSpot's `-Xlog` prints them. */
import { KB, MB } from "../memory/address-map.js";
import type { SpaceSizes } from "./sizing.js";
import { type CollectionReport, type Occupancy, total } from "./statistics.js";
import type { Tenuring } from "./tenuring.js";

interface Line {
  readonly level: "info" | "debug" | "trace";
  readonly tagSet: "gc" | "gc+age" | "gc+heap";
  readonly text: string;
}

export const HEAP_START_LINE: Line = { level: "info", tagSet: "gc", text: "Using Serial" };

export function collectionLines(report: CollectionReport): Line[] {
  const lines = [...(report.tenuring ? ageLines(report.tenuring) : []), ...heapLines(report), pauseLine(report)];
  return lines.map((line) => ({ ...line, text: `GC(${report.id}) ${line.text}` }));
}

function pauseLine({ tenuring, cause, before, after, startTime, endTime }: CollectionReport): Line {
  const megabytes = (sizes: SpaceSizes) => `${Math.floor(total(sizes) / MB)}M`;
  const change = `${megabytes(before.used)}->${megabytes(after.used)}(${megabytes(after.capacities)})`;
  const text = `Pause ${tenuring ? "Young" : "Full"} (${cause}) ${change} ${(endTime - startTime).toFixed(3)}ms`;
  return { level: "info", tagSet: "gc", text };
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
  ].map((text) => ({ level: "info", tagSet: "gc+heap", text }));
}

function ageLines({ bytesByAge, desiredSurvivorSize, threshold, maxThreshold }: Tenuring): Line[] {
  const thresholds = `threshold ${threshold} (max threshold ${maxThreshold})`;
  const lines: Line[] = [
    { level: "debug", tagSet: "gc+age", text: `Desired survivor size ${desiredSurvivorSize} bytes, new ${thresholds}` },
    { level: "trace", tagSet: "gc+age", text: `Age table with ${thresholds}` },
  ];
  const column = (value: number, width: number) => String(value).padStart(width);
  let sum = 0;
  for (const [age, bytes] of bytesByAge.entries()) {
    if (bytes === 0) continue;
    sum += bytes;
    const text = `- age ${column(age, 3)}: ${column(bytes, 10)} bytes, ${column(sum, 10)} total`;
    lines.push({ level: "trace", tagSet: "gc+age", text });
  }
  return lines;
}
