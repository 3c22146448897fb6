// Linux's status files, each line of which has a label and some numbers.
import { decodeSystemText } from "../../host/system-text.js";
import { KB } from "../../memory/address-map.js";
import type { NativeEnv } from "../env.js";

/** What the library takes for a figure that the system does not give. */
export const UNAVAILABLE = -1;

/** Empty if there is no such file. */
export function kernelFigures({ host }: NativeEnv, path: string): Map<string, number[]> {
  const lines = decodeSystemText(host.readFile(path) ?? new Uint8Array()).split("\n");
  return new Map(lines.map((line) => line.split(/\s+/)).map(([label, ...figures]) => [label, figures.map(Number)]));
}

export function kernelSize(env: NativeEnv, path: string, label: string): bigint {
  const figures = kernelFigures(env, path).get(`${label}:`);
  return BigInt(figures ? figures[0] * KB : UNAVAILABLE);
}
