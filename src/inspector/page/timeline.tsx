import type { JSX } from "preact";
import type { VmEvent } from "../view.js";
import { say, text } from "./language.js";
import type { Props } from "./parts.js";

const SIGNS: Readonly<Record<VmEvent, string>> = { "class load": "▲", collection: "●", compilation: "◆" };

/** The run so far, by steps. Dragging it, or clicking a mark, goes to that moment. */
export function TimelineBar({ session }: Props): JSX.Element {
  const { view, timeline, wantedStep, canLeave } = session;
  const { lastStep = 0, marks = [] } = timeline ?? {};
  const canReplay = lastStep > 0 && (timeline!.canGoBack || view!.step === 0);
  const isEnabled = canReplay && (canLeave || wantedStep !== null);
  const step = Math.min(wantedStep ?? view?.step ?? 0, lastStep);
  return (
    <div class="timeline">
      <div class="track">
        <input
          type="range"
          aria-label={text.timeline}
          aria-valuetext={text.step(step)}
          max={lastStep}
          value={step}
          disabled={!isEnabled}
          onInput={({ currentTarget }) => session.goTo(currentTarget.valueAsNumber)}
        />
        <div class="marks">
          {marks.map((mark) => {
            const name = `${say(mark.what)} · ${text.step(mark.step)}`;
            return (
              <button
                class={`mark ${mark.event.replace(" ", "-")}`}
                style={{ left: `${(100 * Math.min(mark.step, lastStep)) / (lastStep || 1)}%` }}
                tabIndex={-1}
                aria-label={name}
                title={name}
                onClick={() => isEnabled && session.goTo(mark.step)}
              >
                {SIGNS[mark.event]}
              </button>
            );
          })}
        </div>
      </div>
      <p class="note">
        {(Object.keys(SIGNS) as VmEvent[]).map((event) => (
          <span>
            <span class={event.replace(" ", "-")}>{SIGNS[event]}</span> {text.events[event]}{" "}
          </span>
        ))}
      </p>
    </div>
  );
}
