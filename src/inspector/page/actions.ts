// What the toolbar and the keyboard can do.
import type { Move, Panel, VmEvent } from "../messages.js";
import { type Session, SPEEDS } from "./state/session.js";

export interface Action {
  readonly name: string;
  readonly key: string;
  readonly help: string;
  isEnabled(session: Session): boolean;
  perform(session: Session): unknown;
}

const always = () => true;
const canMove = (session: Session) =>
  session.stage !== "stopped" && !session.isRunning && session.view?.status !== "ended";

function moving(name: string, key: string, help: string, move: (session: Session) => Move): Action {
  return { name, key, help, isEnabled: canMove, perform: (session) => session.move(move(session)) };
}

function runningTo(event: VmEvent, key: string, panel: Panel): Action {
  return moving(`Next ${event}`, key, `Goes on until the next ${event}`, (session) => {
    session.look({ panel, classKey: undefined, compilation: undefined });
    return { kind: "run to", event };
  });
}

function setting(name: string, key: string, help: string, change: (session: Session) => void): Action {
  return { name, key, help, isEnabled: always, perform: (session) => (change(session), session.render()) };
}

const faster = (by: number) => (session: Session) =>
  (session.speed = SPEEDS[SPEEDS.indexOf(session.speed) + by] ?? session.speed);

export const PANELS: Readonly<Record<Panel, string>> = {
  areas: "Data areas",
  classes: "Classes",
  heap: "Heap and collector",
  jit: "JIT",
};

export const ACTIONS = {
  run: {
    name: "Run",
    key: "R",
    help: "Goes on until a breakpoint or the end",
    isEnabled: (session) => session.stage !== "stopped" && !session.isRunning,
    perform: (session) => session.run(),
  },
  pause: {
    name: "Pause",
    key: "P",
    help: "Stops at the next instruction",
    isEnabled: (session) => session.isRunning,
    perform: (session) => session.pause(),
  },
  back: {
    ...moving("Back", "B", "Undoes the last step, or goes to the instruction before", () => ({ kind: "back" })),
    isEnabled: ({ view, isRunning, isPlaying }) =>
      view?.canGoBack === true && (!isRunning || (view.status === "waiting" && !isPlaying)),
  },
  step: moving("Step", "S", "Executes one instruction or line, and goes into calls", ({ unit }) => ({
    kind: "into",
    unit,
  })),
  over: moving("Over", "O", "Like Step, but lets a call finish", ({ unit }) => ({ kind: "over", unit })),
  out: moving("Out", "U", "Lets this method finish", () => ({ kind: "out" })),
  switchThread: moving("Switch thread", "T", "Lets another thread that is ready have its turn", () => ({
    kind: "switch thread",
  })),
  classLoad: runningTo("class load", "C", "classes"),
  collection: runningTo("collection", "G", "heap"),
  compilation: runningTo("compilation", "J", "jit"),
  restart: {
    name: "Restart",
    key: "A",
    help: "Starts again, at the first instruction of main",
    isEnabled: always,
    perform: (session) => session.restart(),
  },
  unit: setting(
    "Unit",
    "L",
    "Steps by line, or by instruction",
    (session) => (session.unit = session.unit === "line" ? "instruction" : "line"),
  ),
  jdk: setting("JDK", "D", "Goes into the JDK's code too, or over it", (session) =>
    session.look({ showsJdk: !session.focus.showsJdk }),
  ),
  slower: setting("Slower", "-", "Makes Run slower", faster(-1)),
  faster: setting("Faster", "=", "Makes Run faster", faster(1)),
  ...Object.fromEntries(
    Object.entries(PANELS).map(([panel, name], index) => [
      panel,
      setting(name, String(index + 1), `Shows the panel "${name}"`, (session) =>
        session.look({ panel: panel as Panel }),
      ),
    ]),
  ),
} satisfies Record<string, Action>;

/** A letter counts only outside a field that takes text. It is found by its place too, for layouts such as Hangul. */
export function pressKey(session: Session, event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const isTyping = target.isContentEditable || target.matches("select, input:not([type=checkbox], [type=range])");
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape" && isTyping) return document.querySelector<HTMLElement>("[role=toolbar]")?.focus();
  const key = /^[ -~]$/.test(event.key)
    ? event.key.toUpperCase().replace("+", "=")
    : event.code.replace(/^(Key|Digit)/, "");
  const isRun = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  const action: Action | undefined = isRun
    ? ACTIONS.run
    : isTyping || hasModifier
      ? undefined
      : Object.values(ACTIONS).find((each) => each.key === key);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  if (action.isEnabled(session)) action.perform(session);
}
