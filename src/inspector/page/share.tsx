import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Dialog, type DialogProps } from "./dialogs.js";
import { text } from "./language.js";
import { encodeLink, pack, type Part, PARTS } from "./state/links.js";

/** `dalgona inspect` serves the page under a token, which must not get into a blog. */
const isOwnMachine = /^\/[0-9a-f]{32}\/$/.test(location.pathname);

function Copyable({ name, value }: { name: string; value: string }): JSX.Element {
  return (
    <label>
      {name}
      <input readOnly value={value} onFocus={({ currentTarget }) => currentTarget.select()} />
    </label>
  );
}

export function ShareDialog({ session, close }: DialogProps): JSX.Element {
  const { workspace, work } = session.documents;
  const { project, binaries } = work;
  const [fragment, setFragment] = useState("");
  const [site, setSite] = useState(isOwnMachine ? "https://example.org/inspector/" : new URL(".", location.href).href);
  const [step, setStep] = useState(Math.min(session.view?.step ?? 0, session.timeline?.lastStep ?? 0));
  const [parts, setParts] = useState<readonly Part[]>(["source", "bytecode", "console", session.focus.panel]);
  // Properties and arguments may come from a command line, and hold secrets.
  const shared = { ...project, settings: { ...project.settings, properties: {}, args: [] } };
  useEffect(() => void encodeLink(shared).then(setFragment), []);
  const [classes, setClasses] = useState("");
  const hasBinaries = Object.keys({ ...binaries, ...workspace.extras, ...workspace.modules }).length > 0;
  useEffect(() => {
    if (session.precompiled && !hasBinaries)
      void pack(session.precompiled()).then((packed) => setClasses(`&classes=${packed}`));
  }, []);
  const open = (event: SubmitEvent) => {
    event.preventDefault();
    location.hash = (new FormData(event.target as HTMLFormElement).get("link") as string).trim().replace(/^[^#]*#/, "");
    close();
  };
  const frame = Object.assign(document.createElement("iframe"), { title: text.title, width: "100%", height: "820" });
  frame.setAttribute("src", `${site.trim().split("#")[0]}#${fragment}${classes}&step=${step}&show=${parts.join(",")}`);
  return (
    <Dialog title={text.share} close={close}>
      <p>{text.shareHelp(hasBinaries)}</p>
      <Copyable name={text.link} value={fragment && new URL(`#${fragment}`, location.href).href} />
      <fieldset>
        <legend>{text.embedding}</legend>
        <label>
          {text.embedStep}
          <input
            type="number"
            min={0}
            value={step}
            onInput={({ currentTarget }) => setStep(Math.max(Math.floor(currentTarget.valueAsNumber) || 0, 0))}
          />
        </label>
        <div class="choices">
          {PARTS.map((part) => (
            <label>
              <input
                type="checkbox"
                checked={parts.includes(part)}
                onChange={() => setParts(PARTS.filter((each) => (each === part) !== parts.includes(each)))}
              />
              {part === "source" || part === "bytecode" || part === "console"
                ? text.parts[part]
                : text.actions[part][0]}
            </label>
          ))}
        </div>
        {isOwnMachine && (
          <>
            <p class="note">{text.embedNeedsSite}</p>
            <label>
              {text.siteAddress}
              <input type="url" value={site} onInput={({ currentTarget }) => setSite(currentTarget.value)} />
            </label>
          </>
        )}
        <Copyable name={text.embedCode} value={fragment && frame.outerHTML} />
      </fieldset>
      <p>{text.pasteHelp}</p>
      <form onSubmit={open}>
        <label>
          {text.paste}
          <input name="link" required pattern=".*#link=.*" />
        </label>
        <p>
          <button>{text.openLink}</button>
        </p>
      </form>
    </Dialog>
  );
}
