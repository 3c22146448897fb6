import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { MB } from "../../memory/address-map.js";
import { settingsProblem } from "../project.js";
import type { Phrase } from "../text/phrases.js";
import { type ActionName, ACTIONS } from "./actions.js";
import { say, text } from "./language.js";
import type { Props } from "./parts.js";

export type DialogProps = Props & { close: () => void };

export function Dialog({
  title,
  close,
  children,
}: {
  title: string;
  close: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={close}>
      <h2>{title}</h2>
      {children}
      <button class="close" onClick={() => dialog.current!.close()}>
        {text.close}
      </button>
    </dialog>
  );
}

export function SettingsDialog({ session, close }: DialogProps): JSX.Element {
  const { documents, build } = session;
  const { settings } = documents.project;
  const [problem, setProblem] = useState<Phrase | null>(null);
  const apply = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const field = (name: string) => (form.get(name) as string).replaceAll("\r", "");
    const next = {
      ...settings,
      main: field("main"),
      args: field("args") === "" ? [] : field("args").split("\n"),
      youngSize: Math.round(Number(field("young")) * MB),
      maxHeapSize: Math.round(Number(field("max")) * MB),
      tenuringThreshold: Number(field("threshold")),
      jit: form.has("jit"),
      assertions: form.has("assertions"),
    };
    setProblem(settingsProblem(next)?.phrase ?? null);
    if (settingsProblem(next)) return;
    documents.configure(next);
    close();
  };

  return (
    <Dialog title={text.settings} close={close}>
      <form onSubmit={apply}>
        <label>
          {text.mainSetting}
          <select name="main" defaultValue={settings.main}>
            {[...new Set(["", settings.main, ...build.mains])].map((main) => (
              <option value={main} selected={main === settings.main}>
                {main || text.firstMain}
              </option>
            ))}
          </select>
        </label>
        <label>
          {text.argumentsSetting}
          <textarea name="args" rows={2} defaultValue={settings.args.join("\n")} />
        </label>
        <label>
          {text.youngSetting}
          <input name="young" type="number" step="any" required defaultValue={String(settings.youngSize / MB)} />
        </label>
        <label>
          {text.heapSetting}
          <input name="max" type="number" step="any" required defaultValue={String(settings.maxHeapSize / MB)} />
        </label>
        <label>
          {text.thresholdSetting}
          <input name="threshold" type="number" required defaultValue={String(settings.tenuringThreshold)} />
        </label>
        <label>
          {text.jitSetting}
          <input name="jit" type="checkbox" defaultChecked={settings.jit} />
        </label>
        <label>
          {text.assertionsSetting}
          <input name="assertions" type="checkbox" defaultChecked={settings.assertions} />
        </label>
        {problem && (
          <p role="alert" class="problem">
            {say(problem)}
          </p>
        )}
        <p>
          <button class="primary">{text.apply}</button>
        </p>
      </form>
    </Dialog>
  );
}

export function HelpDialog({ close }: DialogProps): JSX.Element {
  const ofActions = (Object.keys(ACTIONS) as ActionName[]).map((name) => [ACTIONS[name].key, text.actions[name][1]]);
  return (
    <Dialog title={text.keys} close={close}>
      <dl class="keys">
        {[...Object.entries(text.editorKeys), ...ofActions].map(([key, help]) => (
          <>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{help}</dd>
          </>
        ))}
      </dl>
    </Dialog>
  );
}
