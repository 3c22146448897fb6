import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Props } from "./parts.js";

export function Console({ session }: Props): JSX.Element {
  const { view, diagnostics, stage } = session;
  const output = useRef<HTMLPreElement>(null);
  const parts = view?.console ?? [];
  useEffect(
    () => void (output.current!.scrollTop = stage === "loaded" ? output.current!.scrollHeight : 0),
    [parts.length, parts.at(-1)?.text],
  );
  const type = (event: KeyboardEvent) => {
    const field = event.target as HTMLInputElement;
    const isEnd = event.key === "d" && event.ctrlKey;
    if (event.isComposing || (event.key !== "Enter" && !isEnd)) return;
    event.preventDefault();
    session.tell({ kind: "input", text: field.value + (isEnd ? "" : "\n") });
    if (isEnd) session.tell({ kind: "input", text: null });
    field.value = "";
  };
  return (
    <section class="region console" aria-label="Console">
      <header>
        <h3>Console</h3>
      </header>
      <pre class="scroll" role="log" aria-label="Output" tabIndex={0} ref={output}>
        {stage === "stopped" &&
          diagnostics.map(({ file, line, severity, message }) => (
            <span class="stderr">{`${file && `${file}:${line}: `}${severity}: ${message}\n`}</span>
          ))}
        {parts.map(({ stream, text }) => (
          <span class={stream}>{text}</span>
        ))}
      </pre>
      <input
        aria-label="Standard input"
        placeholder="Standard input: Enter sends a line, Ctrl+D ends it"
        disabled={!view || view.status === "ended"}
        onKeyDown={type}
      />
    </section>
  );
}
