import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { u2, u4 } from "../../test/support/assembler.js";
import { compile, dalgona, hotSpot } from "../../test/support/processes.js";

export interface NamedClass {
  /** In internal form. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Starts the verdict on a class that ended the VM's process. */
export const CRASHED = "crashed";

export function compileJudge(folder: string): Promise<void> {
  return compile(folder, [join(import.meta.dirname, "Judge.java")]);
}

/** What a VM says to each class. `folder` is where `compileJudge` wrote, and `companions` holds the classes they need. */
export async function judge(
  vm: "HotSpot" | "Dalgona",
  classes: readonly NamedClass[],
  folder: string,
  companions = folder,
): Promise<string[]> {
  const batch = join(folder, `${vm}.batch`);
  const args = ["-cp", folder, "Judge", batch, companions];
  const verdicts: string[] = [];
  while (verdicts.length < classes.length) {
    const waiting = classes.slice(verdicts.length);
    const records = waiting.flatMap(({ name, bytes }) => {
      const text = Buffer.from(name);
      return [Uint8Array.from([...u2(text.length), ...text, ...u4(bytes.length)]), bytes];
    });
    writeFileSync(batch, Buffer.concat([Uint8Array.from(u4(waiting.length)), ...records]));
    const quietly = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:+SuppressFatalErrorMessage"];
    const { status, stdout, stderr } = await (vm === "HotSpot"
      ? hotSpot("java", [...quietly, ...args])
      : dalgona(args));
    verdicts.push(...stdout.split("\n").slice(0, -1));
    if (verdicts.length < classes.length) verdicts.push(`${CRASHED} with ${status}: ${stderr.slice(0, 1000)}`);
  }
  return verdicts;
}
