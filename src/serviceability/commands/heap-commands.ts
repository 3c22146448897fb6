import type { JavaClass } from "../../classes/java-class.js";
import { callStatic } from "../../classes/static-calls.js";
import { objectSize } from "../../heap/objects.js";
import { KB } from "../../memory/address-map.js";
import type { NativeEnv } from "../../natives/env.js";
import { dumpHeapAloud } from "../heap-dump/heap-dump.js";
import type { DiagnosticCommand, Parameter } from "./command.js";

const ALL: Parameter = { name: "-all", description: "Unreachable objects count too.", type: "BOOLEAN" };

export const heapCommands = (): Record<string, DiagnosticCommand> => ({
  "GC.class_histogram": {
    description: "Counts the instances and the bytes of each class.",
    impact: "High",
    parameters: [ALL],
    run(env, args) {
      if (!args.has("-all")) env.heap.collect("Heap Inspection Initiated GC");
      return classHistogram(env);
    },
  },

  "GC.heap_dump": {
    description: "Writes the heap to an HPROF file.",
    impact: "High",
    needsAttach: true,
    parameters: [
      { name: "filename", description: "The file. %p is the process id.", type: "STRING", isMandatory: true },
      ALL,
      { name: "-overwrite", description: "An existing file is replaced.", type: "BOOLEAN" },
    ],
    run(env, args) {
      let output = "";
      if (!args.has("-all")) env.heap.collect(HEAP_DUMP_CAUSE);
      dumpHeapAloud(env, withPid(env, args.get("filename")!), (text) => (output += text), args.has("-overwrite"));
      return output;
    },
  },

  "GC.heap_info": {
    description: "Shows how full each part of the heap is.",
    impact: "Medium",
    run: heapInfo,
  },

  "GC.run": {
    description: "Collects the whole heap.",
    impact: "Medium",
    run({ heap }) {
      heap.collect("Diagnostic Command");
      return "";
    },
  },

  "GC.run_finalization": {
    description: "Calls System.runFinalization().",
    impact: "Medium",
    *run({ area }) {
      yield* callStatic(area.bootClass("java/lang/System"), "runFinalization()V");
      return "";
    },
  },
});

export const HEAP_DUMP_CAUSE = "Heap Dump Initiated GC";

/** `%p` stands for the process id, and `%%` for itself. */
export function withPid({ host }: NativeEnv, text: string): string {
  return text.replace(/%([p%])/g, (_, code) => (code === "p" ? String(host.system.pid) : "%"));
}

/** In the columns that tools cut. */
function classHistogram({ area, heap, memory }: NativeEnv): string {
  const rows = new Map<JavaClass, { count: number; bytes: number }>();
  const total = { count: 0, bytes: 0 };
  heap.forEachObject((object) => {
    const type = area.classOfObject(object);
    const row = rows.get(type) ?? rows.set(type, { count: 0, bytes: 0 }).get(type)!;
    const size = objectSize(memory, object);
    row.count++;
    row.bytes += size;
    total.count++;
    total.bytes += size;
  });
  const figures = ({ count, bytes }: typeof total) => `${String(count).padStart(13)}  ${String(bytes).padStart(13)}`;
  const moduleOf = ({ module: { name, version } }: JavaClass) =>
    name === null ? "" : ` (${name}${version === null ? "" : `@${version}`})`;
  const lines = [...rows]
    .sort(([, one], [, other]) => other.bytes - one.bytes)
    .map(
      ([type, row], index) =>
        `${String(index + 1).padStart(4)}: ${figures(row)}  ${type.externalName}${moduleOf(type)}`,
    );
  const heading = " num     #instances         #bytes  class name (module)";
  return [heading, "-".repeat(heading.length), ...lines, `Total ${figures(total)}`, ""].join("\n");
}

/** With the names of the Serial collector's parts. */
function heapInfo({ heap, area }: NativeEnv): string {
  const { used, capacities } = heap.spaces;
  const kilobytes = (bytes: number) => `${Math.floor(bytes / KB)}K`;
  const generation = (name: string, capacity: number, bytes: number) =>
    ` ${name.padEnd(20)} total ${kilobytes(capacity)}, used ${kilobytes(bytes)}\n`;
  const space = (name: string, capacity: number, bytes: number) =>
    `  ${name} space ${kilobytes(capacity)}, ${String(Math.floor((100 * bytes) / (capacity || 1))).padStart(3)}% used\n`;
  return [
    generation("def new generation", capacities.eden + capacities.survivor, used.eden + used.survivor),
    space("eden", capacities.eden, used.eden),
    space("from", capacities.survivor, used.survivor),
    generation("tenured generation", capacities.old, used.old),
    space(" the", capacities.old, used.old),
    ` Metaspace       used ${kilobytes(area.allocator.usedBytes)}\n`,
  ].join("");
}
