import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { MB } from "../../memory/address-map.js";
import { settingsProblem } from "../project.js";
import { ACTIONS } from "./actions.js";
import type { Props } from "./parts.js";
import { encodeLink } from "./state/links.js";

type DialogProps = Props & { close: () => void };

function Dialog({
  title,
  close,
  children,
}: {
  title: string;
  close: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={close}>
      <h2>{title}</h2>
      {children}
      <button class="close" onClick={() => dialog.current!.close()}>
        Close
      </button>
    </dialog>
  );
}

export function SettingsDialog({ session, close }: DialogProps): JSX.Element {
  const { documents, mains } = session;
  const { settings } = documents.project;
  const [problem, setProblem] = useState<string | null>(null);
  const apply = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const text = (name: string) => (form.get(name) as string).replaceAll("\r", "");
    const next = {
      ...settings,
      main: text("main"),
      args: text("args") === "" ? [] : text("args").split("\n"),
      youngSize: Math.round(Number(text("young")) * MB),
      maxHeapSize: Math.round(Number(text("max")) * MB),
      tenuringThreshold: Number(text("threshold")),
      jit: form.has("jit"),
      assertions: form.has("assertions"),
    };
    setProblem(settingsProblem(next));
    if (settingsProblem(next)) return;
    documents.configure(next);
    close();
  };

  return (
    <Dialog title="Settings" close={close}>
      <form onSubmit={apply}>
        <label>
          Main class or jar
          <select name="main" defaultValue={settings.main}>
            {[...new Set(["", settings.main, ...mains])].map((main) => (
              <option value={main} selected={main === settings.main}>
                {main || "The first with a main method"}
              </option>
            ))}
          </select>
        </label>
        <label>
          Arguments, one on each line
          <textarea name="args" rows={2} defaultValue={settings.args.join("\n")} />
        </label>
        <label>
          Young generation, in MB (-Xmn)
          <input name="young" type="number" step="any" required defaultValue={String(settings.youngSize / MB)} />
        </label>
        <label>
          Whole heap, in MB (-Xmx)
          <input name="max" type="number" step="any" required defaultValue={String(settings.maxHeapSize / MB)} />
        </label>
        <label>
          Tenuring threshold
          <input name="threshold" type="number" required defaultValue={String(settings.tenuringThreshold)} />
        </label>
        <label>
          Compile hot methods (the JIT)
          <input name="jit" type="checkbox" defaultChecked={settings.jit} />
        </label>
        <label>
          Check assertions (-ea)
          <input name="assertions" type="checkbox" defaultChecked={settings.assertions} />
        </label>
        {problem && (
          <p role="alert" class="problem">
            {problem}
          </p>
        )}
        <p>
          <button class="primary">Apply and start again</button>
        </p>
      </form>
    </Dialog>
  );
}

export function ShareDialog({ session, close }: DialogProps): JSX.Element {
  const { project, binaries } = session.documents.work;
  const [link, setLink] = useState("");
  // Properties and arguments may come from a command line, and hold secrets.
  const shared = { ...project, settings: { ...project.settings, properties: {}, args: [] } };
  useEffect(() => void encodeLink(shared).then((fragment) => setLink(new URL(`#${fragment}`, location.href).href)), []);
  const open = (event: SubmitEvent) => {
    event.preventDefault();
    location.hash = (new FormData(event.target as HTMLFormElement).get("link") as string).trim().replace(/^[^#]*#/, "");
    close();
  };
  return (
    <Dialog title="Share" close={close}>
      <p>
        The link holds the sources, their breakpoints and the VM's settings, but no arguments or properties.
        {Object.keys(binaries).length > 0 && " Class files and jars are left out."} Nothing is uploaded.
      </p>
      <label>
        Link
        <input readOnly value={link} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      <p>A link from an inspector at another address, such as someone's own machine, opens here too:</p>
      <form onSubmit={open}>
        <label>
          Paste it here
          <input name="link" required pattern=".*#link=.*" />
        </label>
        <p>
          <button>Open it</button>
        </p>
      </form>
    </Dialog>
  );
}

export function HelpDialog({ close }: DialogProps): JSX.Element {
  const inEditor = [
    { key: "F9", help: "In the editor: sets or clears a breakpoint, as a click in the margin does" },
    { key: "Ctrl+Enter", help: "Run, from anywhere" },
    { key: "Esc", help: "Leaves the editor or a field, so that the keys below work" },
  ];
  return (
    <Dialog title="Keys" close={close}>
      <dl class="keys">
        {[...inEditor, ...Object.values(ACTIONS)].map(({ key, help }) => (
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
