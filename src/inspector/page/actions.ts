// What the toolbar and the keyboard can do.
import type { Move, Panel } from "../messages.js";
import type { Catalogue } from "../text/phrases.js";
import type { VmEvent } from "../view.js";
import { type Session, SPEEDS } from "./state/session.js";

export interface Action {
  readonly key: string;
  isEnabled(session: Session): boolean;
  perform(session: Session): unknown;
}

const always = () => true;
const canMove = (session: Session) =>
  session.stage !== "stopped" && !session.isRunning && session.view?.status !== "ended";

function moving(key: string, move: (session: Session) => Move): Action {
  return { key, isEnabled: canMove, perform: (session) => session.move(move(session)) };
}

function runningTo(event: VmEvent, key: string, panel: Panel): Action {
  return moving(key, (session) => {
    session.look({ panel, classKey: undefined, compilation: undefined });
    return { kind: "run to", event };
  });
}

function setting(key: string, change: (session: Session) => void): Action {
  return { key, isEnabled: always, perform: (session) => (change(session), session.render()) };
}

const faster = (by: number) => (session: Session) =>
  (session.speed = SPEEDS[SPEEDS.indexOf(session.speed) + by] ?? session.speed);

const showing = (key: string, panel: Panel): Action => setting(key, (session) => session.look({ panel }));

/** The catalogues have each one's name and help. */
export type ActionName = keyof Catalogue["actions"];

export const ACTIONS: Readonly<Record<ActionName, Action>> = {
  run: {
    key: "R",
    isEnabled: (session) => session.stage !== "stopped" && !session.isRunning,
    perform: (session) => session.run(),
  },
  pause: { key: "P", isEnabled: (session) => session.isRunning, perform: (session) => session.pause() },
  back: {
    ...moving("B", () => ({ kind: "back" })),
    isEnabled: ({ timeline, canLeave }) => timeline?.canGoBack === true && canLeave,
  },
  step: moving("S", ({ unit }) => ({ kind: "into", unit })),
  over: moving("O", ({ unit }) => ({ kind: "over", unit })),
  out: moving("U", () => ({ kind: "out" })),
  switchThread: moving("T", () => ({ kind: "switch thread" })),
  classLoad: runningTo("class load", "C", "classes"),
  collection: runningTo("collection", "G", "heap"),
  compilation: runningTo("compilation", "J", "jit"),
  restart: { key: "A", isEnabled: always, perform: (session) => session.restart() },
  unit: setting("L", (session) => (session.unit = session.unit === "line" ? "instruction" : "line")),
  jdk: setting("D", (session) => session.look({ showsJdk: !session.focus.showsJdk })),
  slower: setting("-", faster(-1)),
  faster: setting("=", faster(1)),
  areas: showing("1", "areas"),
  classes: showing("2", "classes"),
  heap: showing("3", "heap"),
  jit: showing("4", "jit"),
};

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
