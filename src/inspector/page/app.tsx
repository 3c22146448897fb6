import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Panel } from "../messages.js";
import { PANELS, pressKey } from "./actions.js";
import { Console } from "./console.js";
import { ClassesPanel } from "./panels/classes.js";
import { CollectorPanel } from "./panels/collector.js";
import { DataAreas } from "./panels/data-areas.js";
import { JitPanel } from "./panels/jit.js";
import { count, Instructions, type Props, Region } from "./parts.js";
import { addFiles, Sources } from "./sources.js";
import type { Session } from "./state/session.js";
import type { Workspace } from "./state/workspaces.js";
import { Toolbar, TopBar } from "./toolbar.js";

const PANEL_PARTS = { areas: DataAreas, classes: ClassesPanel, heap: CollectorPanel, jit: JitPanel };

export function App({ session, workspaces }: Props & { workspaces: readonly Workspace[] }): JSX.Element {
  const { view, focus, complaints } = session;
  const PanelPart = PANEL_PARTS[focus.panel];
  useEffect(() => {
    const takeFiles = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") addFiles(session, event.dataTransfer.files);
    };
    addEventListener("keydown", (event) => pressKey(session, event), true);
    addEventListener("dragover", takeFiles, true);
    addEventListener("drop", takeFiles, true);
  }, []);
  return (
    <>
      <TopBar session={session} workspaces={workspaces} />
      <Toolbar session={session} />
      <main aria-busy={session.isBusy}>
        <div class="program">
          <Sources session={session} />
          <Region name="Bytecode" class="bytecode" note={view?.code?.method}>
            {view?.code && <Instructions {...view.code} />}
          </Region>
          <div class="narration">
            <p
              class="status"
              role="status"
              title="Steps count the interpreted instructions of the program, without the JDK's"
            >
              {statusOf(session)}
            </p>
            <p class="sentence" aria-label="What the instruction does" role="note" aria-live="polite">
              {sentenceOf(session)}
            </p>
          </div>
          <Console session={session} />
        </div>
        <div class="machine">
          <div role="tablist" aria-label="Views of the VM" class="tabs">
            {Object.entries(PANELS).map(([panel, name]) => (
              <button
                role="tab"
                aria-selected={panel === focus.panel}
                onClick={() => session.look({ panel: panel as Panel })}
              >
                {name}
              </button>
            ))}
          </div>
          <div role="tabpanel" aria-label={`${PANELS[focus.panel]} panel`} class={`panel ${focus.panel}`}>
            {view ? <PanelPart session={session} view={view} /> : <p class="empty">{statusOf(session)}</p>}
          </div>
        </div>
      </main>
      {complaints.length > 0 && (
        <div class="complaints" role="alert">
          <div>
            {complaints.map((message) => (
              <p>{message}</p>
            ))}
          </div>
          <button onClick={() => session.complain(null)}>Dismiss</button>
        </div>
      )}
    </>
  );
}

function statusOf({ stage, view, diagnostics, isBusy, isRunning, lastMove, wantsPause }: Session): string {
  if (stage === "compiling") return "Compiling with javac…";
  if (stage === "stopped")
    return diagnostics.some(({ severity }) => severity === "error") ? "The program has errors." : "The VM has stopped.";
  if (!view) return "Starting the VM…";
  const steps = `step ${count(view.step)}`;
  if (isBusy && lastMove?.kind === "back" && view.status !== "waiting")
    return "Going back: replaying the run from its start…";
  if (view.status === "waiting")
    return `Waiting: every thread is blocked or asleep${wantsPause ? ". It will pause when one wakes" : ""} · ${steps}`;
  if (isRunning) return `Running · ${steps}`;
  return `${`${view.status === "ended" ? "Ended" : "Paused"} ${view.reason}`.trim()} · ${steps}`;
}

function sentenceOf({ view, isPlaying }: Session): JSX.Element | string | null {
  if (view?.status === "ended")
    return `${view.canGoBack ? "Back goes to the last instruction, and " : ""}Run starts again.`;
  const code = view?.status === "paused" || isPlaying ? view?.code : null;
  const instruction = code?.instructions.find(({ bci }) => bci === code.bci);
  return code ? (
    <>
      <code>{instruction?.text}</code> {code.sentence}
    </>
  ) : null;
}
