import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { text } from "./language.js";
import type { Props } from "./parts.js";

/** In pixels. */
const HEIGHTS = { least: 90, usual: 180, most: 600, byKey: 20 };

/** How the library begins to report an exception that has ended a thread. */
const UNCAUGHT = /(?=Exception in thread ")/;

export function Console({ session }: Props): JSX.Element {
  const { view, timeline, build, stage } = session;
  const output = useRef<HTMLPreElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const [height, setHeight] = useState(HEIGHTS.usual);
  const parts = view?.console ?? [];
  useLayoutEffect(() => {
    const log = output.current!;
    const exception =
      parts.at(-1)?.stream === "stderr" ? [...log.querySelectorAll<HTMLElement>(".uncaught")].at(-1) : null;
    log.scrollTop = stage === "loaded" ? (exception?.offsetTop ?? log.scrollHeight) : 0;
  }, [stage, parts.length, parts.at(-1)?.text, timeline?.typedAhead]);
  const wantsInput = view?.status === "waiting" && view.wantsInput;
  useLayoutEffect(() => {
    // Not from under someone who is writing, or reading the page that this one is embedded in.
    const isElsewhere = !session.lastMove || document.querySelector("dialog[open]") !== null;
    if (wantsInput && !isElsewhere) input.current!.focus();
    if (
      !wantsInput &&
      view?.status === "paused" &&
      document.activeElement === input.current &&
      input.current!.value === ""
    )
      document.querySelector<HTMLElement>("[role=toolbar]")!.focus({ preventScroll: true });
  }, [wantsInput, view?.status]);

  const type = (event: KeyboardEvent) => {
    const field = input.current!;
    const isEnd = event.key === "d" && event.ctrlKey;
    if (event.isComposing || (event.key !== "Enter" && !isEnd)) return;
    event.preventDefault();
    session.tell({ kind: "input", text: field.value + (isEnd ? "" : "\n") });
    if (isEnd) session.tell({ kind: "input", text: null });
    field.value = "";
  };
  const resize = (wanted: number) => setHeight(Math.round(Math.min(Math.max(wanted, HEIGHTS.least), HEIGHTS.most)));
  return (
    <section class="region console" aria-label={text.parts.console} style={{ flexBasis: `${height}px` }}>
      <header>
        <h2>{text.parts.console}</h2>
        <div
          class="grip"
          role="separator"
          tabIndex={0}
          aria-label={text.consoleHeight}
          title={text.consoleHeight}
          aria-valuenow={height}
          aria-valuemin={HEIGHTS.least}
          aria-valuemax={HEIGHTS.most}
          onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
          onPointerMove={({ currentTarget, pointerId, clientY }) =>
            currentTarget.hasPointerCapture(pointerId) &&
            resize(
              currentTarget.closest("section")!.getBoundingClientRect().bottom -
                clientY +
                currentTarget.offsetHeight / 2,
            )
          }
          onKeyDown={({ key }) => resize(height + ({ ArrowUp: HEIGHTS.byKey, ArrowDown: -HEIGHTS.byKey }[key] ?? 0))}
        />
      </header>
      <pre class="scroll" role="log" aria-label={text.output} tabIndex={0} ref={output}>
        {stage === "stopped" &&
          build.diagnostics.map(({ file, line, severity, message }) => (
            <span class="stderr">{`${file && `${file}:${line}: `}${severity}: ${message}\n`}</span>
          ))}
        {parts.flatMap(({ stream, text: written }) =>
          written
            .split(UNCAUGHT)
            .map((piece) => <span class={UNCAUGHT.test(piece) ? `${stream} uncaught` : stream}>{piece}</span>),
        )}
        {timeline?.typedAhead && (
          <span class="stdin ahead" title={text.typedAhead}>
            {timeline.typedAhead}
          </span>
        )}
      </pre>
      <input
        ref={input}
        class={wantsInput ? "wanted" : undefined}
        aria-label={text.standardInput}
        placeholder={text.standardInputHelp}
        disabled={!view || view.status === "ended"}
        onKeyDown={type}
      />
    </section>
  );
}
