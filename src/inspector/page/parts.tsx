// Small pieces that several panels use. A program's strings and names only ever become text nodes.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { KB, MB } from "../../memory/address-map.js";
import type { Cell, InstructionView, SpaceName } from "../view.js";
import type { Action } from "./actions.js";
import type { Session } from "./state/session.js";

export interface Props {
  readonly session: Session;
}

export const SPACE_NAMES: Readonly<Record<SpaceName, string>> = {
  eden: "Eden",
  survivor: "Survivor space",
  old: "Old generation",
};

export const count = (number: number): string => number.toLocaleString("en");
export const plural = (number: number, noun: string, many = `${noun}s`): string =>
  `${count(number)} ${number === 1 ? noun : many}`;

export function size(bytes: number): string {
  return bytes >= MB ? `${(bytes / MB).toFixed(1)} MB` : bytes >= KB ? `${Math.round(bytes / KB)} KB` : `${bytes} B`;
}

/** It stays focusable when it cannot be used, so that the keyboard keeps its place. */
export function ActionButton({ session, action, primary }: Props & { action: Action; primary?: boolean }): JSX.Element {
  return (
    <button
      class={primary ? "primary" : undefined}
      aria-disabled={!action.isEnabled(session)}
      aria-keyshortcuts={action.key}
      title={`${action.help} (${action.key})`}
      onClick={() => action.isEnabled(session) && action.perform(session)}
    >
      {action.name}
    </button>
  );
}

export function Region(props: {
  name: string;
  note?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class={`region ${props.class ?? ""}`} aria-label={props.name}>
      <header>
        <h3>{props.name}</h3>
        {props.note && <span class="note">{props.note}</span>}
      </header>
      <div class="scroll">{props.children}</div>
    </section>
  );
}

/** A reference is a button that shows its object. */
export function Value({ session, cell }: Props & { cell: Cell }): JSX.Element {
  const { object, text } = cell;
  if (object === undefined) return <span class="value">{text}</span>;
  const show = () => session.look({ panel: "heap", object, asksWhy: false });
  return (
    <button class="value reference" title={`Show ${text} on the heap`} onClick={show}>
      {text}
    </button>
  );
}

export function ChangeMark({ isChanged }: { isChanged?: boolean }): JSX.Element {
  return isChanged ? (
    <span class="change-mark" role="img" aria-label="changed" title="Changed by the last move" />
  ) : (
    <span class="no-mark" />
  );
}

export function Variables({ session, name, cells }: Props & { name: string; cells: readonly Cell[] }): JSX.Element {
  return (
    <ul class="variables" aria-label={name}>
      {cells.map((cell) => (
        <li class={cell.isChanged ? "changed" : undefined}>
          <ChangeMark isChanged={cell.isChanged} />
          <span class="type">{cell.type}</span> {cell.name && <span class="name">{`${cell.name} = `}</span>}
          <Value session={session} cell={cell} />
        </li>
      ))}
    </ul>
  );
}

export function Meter({ name, used, capacity }: { name: string; used: number; capacity: number }): JSX.Element {
  return (
    <span class="meter" role="meter" aria-label={name} aria-valuenow={used} aria-valuemin={0} aria-valuemax={capacity}>
      <span style={{ width: `${Math.min(100, (100 * used) / (capacity || 1))}%` }} />
    </span>
  );
}

/** Keeps the element that matches `selector` in view whenever `trigger` changes. */
export function useKeptInView<Parent extends HTMLElement>(selector: string, trigger: unknown) {
  const parent = useRef<Parent>(null);
  useEffect(() => void parent.current?.querySelector(selector)?.scrollIntoView({ block: "nearest" }), [trigger]);
  return parent;
}

export function Instructions({
  instructions,
  bci,
  line,
  method,
}: {
  instructions: readonly InstructionView[];
  bci?: number;
  line?: number;
  method: string;
}): JSX.Element {
  const list = useKeptInView<HTMLOListElement>("[aria-current]", `${method} ${bci}`);
  return (
    <ol class="instructions" ref={list}>
      {instructions.map((each, index) => (
        <li
          key={each.bci}
          class={`${each.line === line && each.line >= 0 ? "same-line" : ""} ${each.line !== instructions[index - 1]?.line ? "new-line" : ""}`}
          aria-current={each.bci === bci ? "step" : undefined}
          title={each.comment}
        >
          <span class="bci">{each.bci}</span> {each.text} <span class="note">{each.comment}</span>
        </li>
      ))}
    </ol>
  );
}

/** Text that takes a while to make. It is asked for again when `trigger` changes. */
export function Awaited({
  name,
  trigger,
  make,
}: {
  name: string;
  trigger: unknown;
  make: () => Promise<string>;
}): JSX.Element {
  const [text, setText] = useState<string | null>(null);
  useEffect(() => {
    let isWanted = true;
    setText(null);
    make().then(
      (made) => isWanted && setText(made),
      (error: Error) => isWanted && setText(error.message),
    );
    return () => void (isWanted = false);
  }, [trigger]);
  return (
    <pre aria-label={name} aria-busy={text === null} tabIndex={0}>
      {text ?? "Working…"}
    </pre>
  );
}
