import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { pressKey } from "./actions.js";
import { Console } from "./console.js";
import { say, text } from "./language.js";
import { ClassesPanel } from "./panels/classes.js";
import { CollectorPanel } from "./panels/collector.js";
import { DataAreas } from "./panels/data-areas.js";
import { JitPanel } from "./panels/jit.js";
import { Instructions, type Props, Region } from "./parts.js";
import { addFiles, Sources } from "./sources.js";
import { NO_BUILD } from "./state/build.js";
import type { Part } from "./state/links.js";
import type { Session } from "./state/session.js";
import { droppedFiles } from "./state/user-files.js";
import type { Workspace } from "./state/workspaces.js";
import { TimelineBar } from "./timeline.js";
import { Toolbar, TopBar } from "./toolbar.js";

const PANELS = { areas: DataAreas, classes: ClassesPanel, heap: CollectorPanel, jit: JitPanel };

export function App({ session, workspaces }: Props & { workspaces: readonly Workspace[] }): JSX.Element {
  const { view, focus, complaints } = session;
  const { parts } = session.documents.workspace;
  const shows = (part: Part) => parts?.includes(part) ?? true;
  // An embedded page, too, opens the panel that a click on an object or a class leads to.
  const offered = (Object.keys(PANELS) as (keyof typeof PANELS)[]).filter(shows);
  const tabs = offered.length === 0 ? [] : [...new Set([...offered, focus.panel])];
  const PanelPart = PANELS[focus.panel];
  useLayoutEffect(() => {
    const takeFiles = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") void droppedFiles(event.dataTransfer).then((files) => addFiles(session, files));
    };
    addEventListener("keydown", (event) => pressKey(session, event), true);
    addEventListener("dragover", takeFiles, true);
    addEventListener("drop", takeFiles, true);
  }, []);
  return (
    <div class={parts ? "page embedded" : "page"}>
      {parts ? <h1 class="unseen">{text.title}</h1> : <TopBar session={session} workspaces={workspaces} />}
      <section class="controls" aria-label={text.controls}>
        <Toolbar session={session} />
        <TimelineBar session={session} />
      </section>
      <main aria-busy={session.isBusy}>
        <div class="program">
          {(shows("source") || shows("bytecode")) && (
            <div class="code">
              {shows("source") && <Sources session={session} />}
              {shows("bytecode") && (
                <Region name={text.parts.bytecode} class="bytecode" note={view?.code?.method}>
                  {view?.code && <Instructions {...view.code} />}
                </Region>
              )}
            </div>
          )}
          <div class="narration" tabIndex={0}>
            <p class="status" role="status" title={text.stepsHelp}>
              {statusOf(session)}
            </p>
            <p class="sentence" aria-label={text.sentence} role="note" aria-live="polite">
              {sentenceOf(session)}
            </p>
          </div>
          {shows("console") && <Console session={session} />}
        </div>
        {tabs.length > 0 && (
          <div class="machine">
            <div role="tablist" aria-label={text.viewsOfVm} class="tabs">
              {tabs.map((panel) => (
                <button role="tab" aria-selected={panel === focus.panel} onClick={() => session.look({ panel })}>
                  {text.actions[panel][0]}
                </button>
              ))}
            </div>
            <div
              role="tabpanel"
              aria-busy={session.isBehind}
              aria-label={text.panelOf(text.actions[focus.panel][0])}
              class={`panel ${focus.panel}`}
            >
              {view ? <PanelPart session={session} view={view} /> : <p class="empty">{statusOf(session)}</p>}
            </div>
          </div>
        )}
      </main>
      {complaints.length > 0 && (
        <div class="complaints" role="alert">
          <div>
            {complaints.map((message) => (
              <p>{say(message)}</p>
            ))}
          </div>
          <button onClick={() => session.complain(null)}>{text.dismiss}</button>
        </div>
      )}
    </div>
  );
}

function statusOf({ stage, view, build, isBusy, isRunning, lastMove, wantsPause }: Session): string {
  if (stage === "compiling") return text.compiling;
  if (stage === "stopped") {
    if (build.diagnostics.some(({ severity }) => severity === "error")) return text.hasErrors;
    return build.program || build === NO_BUILD ? text.vmStopped : text.nothingToRun;
  }
  if (!view) return text.starting;
  if (isBusy && (lastMove?.kind === "back" || lastMove?.kind === "go to") && view.status !== "waiting")
    return text.replaying;
  const reason = view.reason && say(view.reason);
  const state =
    view.status === "waiting"
      ? text.waiting(reason!, wantsPause)
      : isRunning
        ? text.running
        : view.status === "ended"
          ? reason
          : text.paused(view.reason?.[0] === "atBreakpoint" ? reason : reason && text.after(reason));
  return `${state} · ${text.step(view.step)}`;
}

function sentenceOf({ view, timeline, isPlaying }: Session): JSX.Element | string | null {
  if (view?.status === "ended") return text.afterTheEnd(timeline!.canGoBack);
  const code = view?.status !== "running" || isPlaying ? view?.code : null;
  if (!code) return null;
  const sentences = code.sentences.map(say).join(" ");
  const instruction = code.instructions.find(({ bci }) => bci === code.bci);
  return code.sentences[0][0].startsWith("op") ? (
    <>
      <code>{instruction?.text}</code> {sentences}
    </>
  ) : (
    sentences
  );
}
