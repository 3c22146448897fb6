// The inspector's worker, without a page.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { nodePlatform } from "../../src/api/node/node-platform.js";
import { Debugger } from "../../src/inspector/machine/debugger.js";
import { Follower } from "../../src/inspector/machine/follower.js";
import { FollowerLink } from "../../src/inspector/machine/follower-link.js";
import { Launcher } from "../../src/inspector/machine/launcher.js";
import type { Command, Focus } from "../../src/inspector/messages.js";
import { DEFAULT_SETTINGS, type Settings } from "../../src/inspector/project.js";
import { en } from "../../src/inspector/text/en.js";
import { wordsOf } from "../../src/inspector/text/phrases.js";
import type { Timeline, View } from "../../src/inspector/view.js";
import { built } from "../../src/installation/installation.js";
import { captureSnapshot } from "../../src/vm/snapshot/capture.js";
import { compile } from "../support/processes.js";

export const localsOf = (view: View, depth = 0) =>
  view.thread!.frames.items[depth].slots!.locals.map(({ type, name, text }) => `${type} ${name} = ${text}`);
export const outputOf = (view: View) => view.console.map(({ text }) => text).join("");
export const sentenceOf = (view: View) => view.code!.sentences.map((each) => wordsOf(en, each)).join(" ");
export const reasonOf = (view: View) => view.reason && wordsOf(en, view.reason);

/** The programs of one source file. */
export class Subjects {
  /** Added to the clock at each reading. Above 100, the event loop turns at each of a thread's polls. */
  slownessMs = 0;
  onTurn = () => {};
  hasFollower = false;
  private launcher!: Launcher;

  constructor(
    private readonly folder: string,
    private readonly name: string,
  ) {}

  async prepare(): Promise<void> {
    await compile(this.folder, ["-g", "-encoding", "UTF-8", join(import.meta.dirname, this.name)]);
    const steppingCore = new WebAssembly.Module(built("inspector/stepping-core.wasm"));
    const platform = nodePlatform();
    let lagMs = 0;
    const clock = Object.assign(Object.create(platform.clock), {
      monotonicMs: () => performance.now() + (lagMs += this.slownessMs),
      setTimer: (ms: number, callback: () => void) => platform.clock.setTimer(ms, () => (this.onTurn(), callback())),
    });
    this.launcher = new Launcher({ ...platform, clock }, steppingCore, (variant) =>
      captureSnapshot(platform, variant, built("WarmUp.class")),
    );
  }

  breakpointAt(text: string): Command {
    const lines = readFileSync(join(import.meta.dirname, this.name), "utf8").split("\n");
    return {
      kind: "breakpoints",
      breakpoints: [{ file: this.name, line: lines.findIndex((each) => each.includes(text)) + 1 }],
    };
  }

  async inspect(main: string, focus: Partial<Focus> = {}, settings: Partial<Settings> = {}) {
    const latest = {
      view: null as unknown as View,
      timeline: null as unknown as Timeline,
      moves: 0,
      error: null as unknown,
    };
    let changed = () => {};
    const fail = (error: unknown) => ((latest.error = error), changed());
    const link = new FollowerLink((hear, giveUp) => {
      if (!this.hasFollower) return () => queueMicrotask(giveUp);
      const follower = new Follower(this.launcher, (answer) => setImmediate(hear, structuredClone(answer)), fail);
      return (order) => void setImmediate((copy) => follower.obey(copy), structuredClone(order));
    });
    const worker = new Debugger(this.launcher, link, (report) => (Object.assign(latest, report), changed()), fail);
    let moves = 0;
    const until = async (condition: (view: View) => boolean) => {
      // The VM's timers do not keep the process alive.
      const life = setInterval(() => {}, 1000);
      while (!latest.error && !(latest.view && condition(latest.view)))
        await new Promise<void>((resolve) => (changed = resolve));
      clearInterval(life);
      if (latest.error) throw latest.error;
      return latest.view;
    };
    const tell = (command: Command) => worker.obey(command);
    const begin = (move: Command) => (moves++, tell(move));
    const settled = () => until(() => latest.moves === moves);
    const go = (...list: Command[]) => (list.forEach(begin), settled());
    const look = (more: Partial<Focus>) => {
      const before = latest.view;
      tell({ kind: "focus", focus: { panel: "heap", showsJdk: false, ...focus, ...more } });
      return until((view) => view !== before);
    };
    const classes = Object.fromEntries(
      readdirSync(this.folder).map((name) => [name, readFileSync(join(this.folder, name))]),
    );
    tell({ kind: "focus", focus: { panel: "heap", showsJdk: false, ...focus } });
    await go({
      kind: "load",
      program: {
        classes,
        jars: {},
        modules: {},
        main,
        settings: { ...DEFAULT_SETTINGS, youngSize: 1 << 20, ...settings },
      },
    });
    return { worker, latest, go, begin, settled, until, look, tell };
  }
}
