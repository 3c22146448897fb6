import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ACTIONS } from "./actions.js";
import { HelpDialog, SettingsDialog, ShareDialog } from "./dialogs.js";
import { ActionButton, type Props } from "./parts.js";
import { SPEEDS } from "./state/session.js";
import type { Workspace } from "./state/workspaces.js";

const DIALOGS = { Settings: SettingsDialog, Share: ShareDialog, Keys: HelpDialog };

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

export function TopBar({ session, workspaces }: Props & { workspaces: readonly Workspace[] }): JSX.Element {
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const { workspace } = session.documents;
  const discard = () => confirm("Discard your changes to this program?") && void session.documents.reset();
  const Dialog = dialog && DIALOGS[dialog];
  return (
    <header class="top">
      <div class="identity">
        <h1>Dalgona inspector</h1>
        {session.documents.isEdited && (
          <button class="quiet" title="Discard your changes to this program" onClick={discard}>
            Undo edits
          </button>
        )}
        <select
          aria-label="Program"
          value={workspace.fragment}
          onChange={({ currentTarget }) => (location.hash = currentTarget.value)}
        >
          {workspaces.map(({ fragment, title }) => (
            <option value={fragment}>{title}</option>
          ))}
        </select>
      </div>
      <p class="guide" role="note" aria-label="Guide">
        {workspace.guide}
      </p>
      <nav aria-label="Page">
        {Object.keys(DIALOGS).map((name) => (
          <button onClick={() => setDialog(name as keyof typeof DIALOGS)}>{name}</button>
        ))}
        <button onClick={toggleTheme} title="Light or dark">
          Theme
        </button>
      </nav>
      {Dialog && <Dialog session={session} close={() => setDialog(null)} />}
    </header>
  );
}

export function Toolbar({ session }: Props): JSX.Element {
  const button = (name: keyof typeof ACTIONS, primary = false) => (
    <ActionButton session={session} action={ACTIONS[name]} primary={primary} />
  );
  const { speed, unit, focus } = session;
  const speedText = speed === Infinity ? "full" : `${speed}/s`;
  const setSpeed = (index: number) => {
    session.speed = SPEEDS[index];
    session.render();
  };
  return (
    <div class="toolbar" role="toolbar" aria-label="Execution" tabIndex={-1}>
      <div class="group">
        {button("run", true)}
        {button("pause")}
        {button("restart")}
        <label>
          Speed
          <input
            type="range"
            max={SPEEDS.length - 1}
            value={SPEEDS.indexOf(speed)}
            aria-valuetext={speedText}
            onInput={({ currentTarget }) => setSpeed(currentTarget.valueAsNumber)}
          />
          <span class="speed">{speedText}</span>
        </label>
      </div>
      <div class="group">
        {button("back")}
        {button("step", true)}
        {button("over")}
        {button("out")}
        <select aria-label="Unit" title={ACTIONS.unit.help} value={unit} onChange={() => ACTIONS.unit.perform(session)}>
          <option value="instruction">by instruction</option>
          <option value="line">by line</option>
        </select>
        <label title={ACTIONS.jdk.help}>
          <input type="checkbox" checked={focus.showsJdk} onChange={() => ACTIONS.jdk.perform(session)} />
          JDK code too
        </label>
      </div>
      <div class="group">
        {button("classLoad")}
        {button("collection")}
        {button("compilation")}
      </div>
    </div>
  );
}
