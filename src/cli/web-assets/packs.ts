import { type Pack, type Span, type Stage, STAGES } from "../../api/browser/manifest.js";
import { KB } from "../../memory/address-map.js";

/** Before compression, which gains from larger packs. But a program that needs one class of the compiler's gets its whole pack. */
const PACK_SIZES: Record<Stage, number> = { launch: Infinity, boot: 1024 * KB, index: Infinity, compiler: 256 * KB };

/** Divides what each stage reads of the archive into packs. What two stages read goes to the earlier one. */
export function planPacks(
  archiveLength: number,
  reads: Readonly<Record<Stage, readonly Span[]>>,
): Omit<Pack, "compressedSize">[] {
  const owners = new Uint8Array(archiveLength);
  const markOf = (stage: Stage) => STAGES.indexOf(stage) + 1;
  for (const stage of STAGES.toReversed()) {
    for (const [start, length] of reads[stage]) owners.fill(markOf(stage), start, start + length);
  }
  return STAGES.flatMap((stage) =>
    divide(runsOf(owners, markOf(stage)), PACK_SIZES[stage]).map((spans) => ({ stage, spans })),
  );
}

function* runsOf(owners: Uint8Array, mark: number): Generator<Span> {
  for (let start = owners.indexOf(mark), end; start >= 0; start = owners.indexOf(mark, end)) {
    for (end = start; owners[end] === mark;) end++;
    yield [start, end - start];
  }
}

function divide(spans: Iterable<Span>, packSize: number): Span[][] {
  const packs: Span[][] = [];
  let room = 0;
  for (let [start, length] of spans) {
    while (length > 0) {
      if (room === 0) {
        packs.push([]);
        room = packSize;
      }
      const part = Math.min(length, room);
      packs.at(-1)!.push([start, part]);
      [start, length, room] = [start + part, length - part, room - part];
    }
  }
  return packs;
}
