// At random pauses with the JIT on, the frames must be those of an interpreted run, and garbage must be what a collection frees.
import { beforeAll, expect, test, vi } from "vitest";
import { Understudies } from "../../src/inspector/machine/understudies.js";
import type { Cell, View } from "../../src/inspector/view.js";
import { scratchFolder } from "../support/scratch.js";
import { Subjects } from "./subject.js";

/** The interpreted run must cover all that compiled code did, which takes about two seconds for each pause. */
const PAUSES = process.env.MODE === "long" ? 50 : 12;

const subjects = new Subjects(scratchFolder(), "Judged.java");

beforeAll(() => {
  // The collections that this test makes are in no journal, so the runs cannot be replayed.
  vi.spyOn(Understudies.prototype, "follow").mockReturnValue();
  return subjects.prepare();
});

const ticksOf = (view: View) => Number(view.classes.items.find(({ name }) => name === "Clock")?.statics[0].text ?? 0);
const placesOf = (view: View) => view.thread!.frames.items.map(({ method, bci }) => `${method} ${bci}`).join("\n");

/** Objects that compiled code does without take no numbers, and show only their classes. */
function valuesOf(view: View, compiled: View): string[][] {
  const cellsOf = ({ thread }: View) =>
    thread!.frames.items.map(({ slots }) => [...(slots?.locals ?? []), ...(slots?.operands ?? [])]);
  const describe = ({ name, text, contents }: Cell, isVirtual?: boolean) =>
    `${name} = ${isVirtual ? text.replace(/\d+\]/, "]") : `${text} ${contents}`}`.replace(/ #\d+/g, "");
  const others = cellsOf(compiled);
  return cellsOf(view).map((cells, depth) =>
    cells.map((cell, index) => describe(cell, others[depth][index]?.isVirtual)),
  );
}

/** Gives the views, and how the objects in them could be reached. */
async function pauseAtRandom(main: string): Promise<{ views: View[]; reaches: Set<unknown> }> {
  const { worker, go, look, tell } = await subjects.inspect(main, { panel: "jit" });
  const [views, reaches] = [[] as View[], new Set()];
  subjects.slownessMs = 101;
  while (views.length < PAUSES) {
    let turns = 2 + Math.floor(Math.random() * 8);
    subjects.onTurn = () => --turns === 0 && tell({ kind: "pause" });
    const view = await go(Math.random() < 0.5 ? { kind: "run" } : { kind: "run to", event: "collection" });
    subjects.onTurn = () => {};
    if (ticksOf(view) > ticksOf(views.at(-1) ?? view) || (views.length === 0 && ticksOf(view) > 0)) views.push(view);
    worker["execution"]!.vm.heap.collect("System.gc()");
    for (const { id, label, reach } of view.heap.objects) {
      reaches.add(reach);
      const isFreed = (await look({ object: id })).object!.now === null;
      if (reach !== "soft") expect(isFreed, `${label}: ${reach}`).toBe(reach === "none" || reach === "weak");
    }
    await look({});
  }
  subjects.slownessMs = 0;
  expect(views.at(-1)!.jitPanel!.compilations.total).toBeGreaterThan(0);
  return { views, reaches };
}

test.each(["Kinds", "Shapes", "Throwing", "Referents"])("%s", async (main) => {
  const { views, reaches } = await pauseAtRandom(main);
  if (main === "Referents") expect([...reaches].sort()).toEqual(["finalizer", "none", "soft", "strong", "weak"]);

  // Inside a tick, only a run with an alarm goes through `ring`. The finalizer's thread does not tick.
  const comparable = views.filter((view) => !/Clock\.|Finalizer/.test(placesOf(view)));
  expect(comparable.length).toBeGreaterThan(0);
  const properties = { alarms: comparable.map(ticksOf).join() };
  const { go, tell } = await subjects.inspect(main, { panel: "areas" }, { jit: false, properties });
  tell(subjects.breakpointAt("alarm = ALARMS[++next"));
  for (const compiled of comparable) {
    let view = await go({ kind: "run" });
    while (placesOf(view) !== placesOf(compiled) && ticksOf(view) === ticksOf(compiled))
      view = await go({ kind: "into", unit: "instruction" });
    expect([ticksOf(view), placesOf(view)]).toEqual([ticksOf(compiled), placesOf(compiled)]);
    expect(valuesOf(compiled, compiled)).toEqual(valuesOf(view, compiled));
  }
});
