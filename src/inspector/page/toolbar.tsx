import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type ActionName, ACTIONS } from "./actions.js";
import { HelpDialog, SettingsDialog } from "./dialogs.js";
import { CATALOGUES, chooseLanguage, say, text } from "./language.js";
import { ActionButton, type Props } from "./parts.js";
import { ShareDialog } from "./share.js";
import { SPEEDS } from "./state/session.js";
import type { Workspace } from "./state/workspaces.js";

const DIALOGS = { settings: SettingsDialog, share: ShareDialog, keys: HelpDialog };

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

export function TopBar({ session, workspaces }: Props & { workspaces: readonly Workspace[] }): JSX.Element {
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const { workspace } = session.documents;
  const discard = () => confirm(text.confirmReset) && session.documents.reset();
  const Dialog = dialog && DIALOGS[dialog];
  return (
    <header class="top">
      <div class="identity">
        <h1>{text.title}</h1>
        {session.documents.isEdited && (
          <button class="quiet" title={text.editReset} onClick={discard}>
            {text.reset}
          </button>
        )}
        <select
          aria-label={text.program}
          value={workspace.fragment}
          onChange={({ currentTarget }) => (location.hash = currentTarget.value)}
        >
          {workspaces.map(({ fragment, title, example }) => (
            <option value={fragment}>{example ? text.guides[example].title : say(title!)}</option>
          ))}
        </select>
      </div>
      <p class="guide" role="note" aria-label={text.guide}>
        {workspace.example ? text.guides[workspace.example].claims.join(" ") : text.generalGuide}
      </p>
      <nav aria-label={text.page}>
        {(Object.keys(DIALOGS) as (keyof typeof DIALOGS)[]).map((name) => (
          <button onClick={() => setDialog(name)}>{text[name]}</button>
        ))}
        <button onClick={toggleTheme} title={text.themeHelp}>
          {text.theme}
        </button>
        <select
          aria-label={text.language}
          value={document.documentElement.lang}
          onChange={({ currentTarget }) => (chooseLanguage(currentTarget.value), session.render())}
        >
          {Object.entries(CATALOGUES).map(([language, { ownName }]) => (
            <option value={language} lang={language}>
              {ownName}
            </option>
          ))}
        </select>
      </nav>
      {Dialog && <Dialog session={session} close={() => setDialog(null)} />}
    </header>
  );
}

export function Toolbar({ session }: Props): JSX.Element {
  const button = (name: ActionName, primary = false) => (
    <ActionButton session={session} name={name} primary={primary} />
  );
  const { speed, unit, focus } = session;
  const speedText = text.speedOf(speed);
  const { parts } = session.documents.workspace;
  const setSpeed = (index: number) => {
    session.speed = SPEEDS[index];
    session.render();
  };
  return (
    <div class="toolbar" role="toolbar" aria-label={text.execution} tabIndex={-1}>
      <div class="group">
        {button("run", true)}
        {button("pause")}
        {button("restart")}
        <label class="optional">
          {text.speed}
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
        <select
          aria-label={text.actions.unit[0]}
          title={text.actions.unit[1]}
          value={unit}
          onChange={() => ACTIONS.unit.perform(session)}
        >
          <option value="instruction">{text.byInstruction}</option>
          <option value="line">{text.byLine}</option>
        </select>
        <label class="optional" title={text.actions.jdk[1]}>
          <input type="checkbox" checked={focus.showsJdk} onChange={() => ACTIONS.jdk.perform(session)} />
          {text.actions.jdk[0]}
        </label>
      </div>
      <div class="group">
        {(parts?.includes("classes") ?? true) && button("classLoad")}
        {(parts?.includes("heap") ?? true) && button("collection")}
        {(parts?.includes("jit") ?? true) && button("compilation")}
        {parts && (
          <a href={location.hash.replace(/&show=[^&]*/, "")} target="_blank">
            {text.openWhole}
          </a>
        )}
      </div>
    </div>
  );
}
