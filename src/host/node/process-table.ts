// What Linux's /proc says about a process. Other systems say nothing.
import { readText } from "./node-paths.js";

export interface ProcessFields {
  readonly name: string;
  /** By its number in proc(5). */
  readonly field: (number: number) => number;
}

export function readProcess(pid: number): ProcessFields | null {
  const line = readText(`/proc/${pid}/stat`);
  if (line === "") return null;
  // The name may hold anything, so fields are counted from its end. The next one is number 3.
  const end = line.lastIndexOf(")");
  const fields = line.slice(end + 2).split(" ");
  return { name: line.slice(line.indexOf("(") + 1, end), field: (number) => Number(fields[number - 3]) };
}
