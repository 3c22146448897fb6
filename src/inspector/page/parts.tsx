// Small pieces that several panels use. A program's strings and names only ever become text nodes.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { KB, MB } from "../../memory/address-map.js";
import type { ListName } from "../messages.js";
import { type Cell, type InstructionView, type Page, PAGE_SIZE } from "../view.js";
import { type ActionName, ACTIONS } from "./actions.js";
import { text } from "./language.js";
import { reveal } from "./reveal.js";
import type { Session } from "./state/session.js";

export interface Props {
  readonly session: Session;
}

export function size(bytes: number): string {
  return bytes >= MB ? `${(bytes / MB).toFixed(1)} MB` : bytes >= KB ? `${Math.round(bytes / KB)} KB` : `${bytes} B`;
}

/** It stays focusable when it cannot be used, so that the keyboard keeps its place. */
export function ActionButton({ session, name, primary }: Props & { name: ActionName; primary?: boolean }): JSX.Element {
  const [action, [label, help]] = [ACTIONS[name], text.actions[name]];
  return (
    <button
      class={primary ? "primary" : undefined}
      aria-disabled={!action.isEnabled(session)}
      aria-keyshortcuts={action.key}
      title={`${help} (${action.key})`}
      onClick={() => action.isEnabled(session) && action.perform(session)}
    >
      {label}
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
        <h2>{props.name}</h2>
        {props.note && <span class="note">{props.note}</span>}
      </header>
      <div class="scroll" tabIndex={0}>
        {props.children}
      </div>
    </section>
  );
}

/** A reference is a button that shows its object. */
export function Value({ session, cell }: Props & { cell: Cell }): JSX.Element {
  const { object, contents, isVirtual } = cell;
  return (
    <>
      {object === undefined ? (
        <span class="value">{cell.text}</span>
      ) : (
        <button class="value reference" title={text.showOnHeap(cell.text)} onClick={() => session.showObject(object)}>
          {cell.text}
        </button>
      )}
      {contents && <span class="contents">{` ${contents}`}</span>}
      {isVirtual && <span class="note">{` ${text.notAllocated}`}</span>}
    </>
  );
}

/** Leads to the rest of a list that does not fit on one page. */
export function Pager({ session, list, page }: Props & { list: ListName; page: Page<unknown> }): JSX.Element | null {
  const { first, total, items } = page;
  const input = useRef<HTMLInputElement>(null);
  // Not at every new view, which would undo what is being typed.
  useLayoutEffect(() => void (input.current && (input.current.valueAsNumber = first)), [first, total > PAGE_SIZE]);
  const turn = (to: number) => session.turnPage(list, Math.max(0, Math.min(Math.floor(to) || 0, total - 1)));
  return first === 0 && total <= PAGE_SIZE ? null : (
    <p class="pager note">
      <button aria-label={text.previousPage} aria-disabled={first === 0} onClick={() => turn(first - PAGE_SIZE)}>
        ‹
      </button>
      <input
        type="number"
        aria-label={text.firstShown}
        min={0}
        max={total - 1}
        ref={input}
        onChange={({ currentTarget }) => turn(currentTarget.valueAsNumber)}
      />
      {text.pageEnd(first + items.length - 1, total)}
      <button
        aria-label={text.nextPage}
        aria-disabled={first + PAGE_SIZE >= total}
        onClick={() => first + PAGE_SIZE < total && turn(first + PAGE_SIZE)}
      >
        ›
      </button>
    </p>
  );
}

export function ChangeMark({ isChanged }: { isChanged?: boolean }): JSX.Element {
  return isChanged ? (
    <span class="change-mark" role="img" aria-label={text.changed} title={text.changedHelp} />
  ) : (
    <span class="no-mark" />
  );
}

export function Variables({
  session,
  name,
  cells,
}: Props & { name: string; cells: readonly (Cell & { key?: Cell })[] }): JSX.Element {
  return (
    <ul class="variables" aria-label={name}>
      {cells.map((cell) => (
        <li class={cell.isChanged ? "changed" : undefined}>
          <ChangeMark isChanged={cell.isChanged} />
          {cell.key ? (
            <>
              <Value session={session} cell={cell.key} />
              {" → "}
            </>
          ) : (
            <>
              <span class="type">{cell.type}</span>{" "}
              {(cell.name || cell.slot !== undefined) && (
                <span class="name">{`${cell.name || text.slot(cell.slot!)} = `}</span>
              )}
            </>
          )}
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

/** Keeps the element that matches `selector` in view whenever `trigger` or its region's size changes. */
export function useKeptInView<Parent extends HTMLElement>(selector: string, trigger: unknown) {
  const parent = useRef<Parent>(null);
  useLayoutEffect(() => {
    const element = parent.current?.querySelector(selector);
    const region = element?.closest(".scroll");
    if (!element || !region) return undefined;
    const show = () => reveal(region, element.getBoundingClientRect());
    const observer = new ResizeObserver(show);
    show();
    observer.observe(region);
    return () => observer.disconnect();
  }, [trigger]);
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
  const [result, setText] = useState<string | null>(null);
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
    <pre aria-label={name} aria-busy={result === null} tabIndex={0}>
      {result ?? text.working}
    </pre>
  );
}
