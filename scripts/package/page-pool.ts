import { ZEROS } from "../../src/installation/shipped-snapshots.js";
import { readSnapshot } from "../../src/vm/snapshot/snapshot.js";

const PAGE = 4096;

/** Writes the form that `installation/shipped-snapshots.ts` reads. */
export class PagePool {
  readonly pages: Buffer[] = [];
  private readonly positions = new Map<string, number>();
  private end = 0;

  /** Gives the snapshot's own file. */
  add(snapshot: Uint8Array): Uint8Array {
    const runs: number[] = [];
    let at = 0;
    readSnapshot((into) => {
      into.set(snapshot.subarray(at, (at += into.length)));
      runs.push(...this.runsOf(Buffer.from(into)).flat());
    });
    return new Uint8Array(Int32Array.from(runs).buffer);
  }

  private runsOf(part: Buffer): [position: number, length: number][] {
    const runs: [number, number][] = [];
    for (let at = 0; at < part.length; at += PAGE) {
      const page = part.subarray(at, at + PAGE);
      const position = this.positionOf(page);
      const last = runs.at(-1);
      if (last && position === (last[0] === ZEROS ? ZEROS : last[0] + last[1])) last[1] += page.length;
      else runs.push([position, page.length]);
    }
    return runs;
  }

  private positionOf(page: Buffer): number {
    if (page.every((byte) => byte === 0)) return ZEROS;
    const key = page.toString("latin1");
    if (!this.positions.has(key)) {
      this.positions.set(key, this.end);
      this.pages.push(page);
      this.end += page.length;
    }
    return this.positions.get(key)!;
  }
}
