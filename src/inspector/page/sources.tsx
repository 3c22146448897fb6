import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Editor } from "./editor.js";
import { type Props, size } from "./parts.js";
import type { Session } from "./state/session.js";

const MAX_BINARIES_LISTED = 200;

export function addFiles(session: Session, files: FileList): void {
  session.complain(null);
  void session.documents.add([...files], (name) => confirm(`Replace the ${name} that is in the editor?`));
}

/** The tabs of the files, and the editor. */
export function Sources({ session }: Props): JSX.Element {
  const { documents, view, diagnostics } = session;
  const {
    project: { sources },
    binaries,
  } = documents.work;
  const code = view?.status === "running" && !session.isPlaying ? null : view?.code;
  // Null is the tab of class files and jars.
  const [chosen, choose] = useState<string | null>("");
  const firstError =
    session.stage === "stopped" && !diagnostics.some(({ file }) => file === chosen)
      ? diagnostics.at(0)?.file
      : undefined;
  const wanted = session.lastMove || chosen === "" ? code && session.currentFile : undefined;
  useLayoutEffect(() => void (wanted && choose(wanted)), [wanted, view?.step]);
  useLayoutEffect(
    () => void (firstError && !document.activeElement?.closest(".editor") && choose(firstError)),
    [diagnostics],
  );
  const hasBinaries = Object.keys(binaries).length > 0;
  const file =
    chosen === null && hasBinaries ? undefined : (sources.find(({ name }) => name === chosen) ?? sources.at(0));

  const holder = useRef<HTMLDivElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const editor = useRef<Editor | null>(null);
  useLayoutEffect(() => {
    editor.current ??= new Editor(holder.current!, (name, change) => documents.edit(name, change));
    if (file)
      editor.current.show(
        documents.workspace.key,
        file,
        diagnostics,
        code && session.currentFile === file.name ? code.line : 0,
      );
  });

  const create = () => {
    const name = prompt("The name of the new class:");
    const created = name && documents.create(name);
    if (created) choose(created);
  };
  const remove = (name: string) => confirm(`Remove ${name}?`) && documents.remove(name);
  return (
    <section class="region sources" aria-label="Source">
      <header>
        <div role="tablist" aria-label="Files" class="tabs">
          {sources.map(({ name }) => (
            <button role="tab" aria-selected={name === file?.name} onClick={() => choose(name)}>
              {name}
              {diagnostics.some((each) => each.file === name && each.severity === "error") && (
                <span class="problem" title="It has errors">
                  {" "}
                  ⚠
                </span>
              )}
            </button>
          ))}
          {hasBinaries && (
            <button role="tab" aria-selected={!file} onClick={() => choose(null)}>
              Classes and jars
            </button>
          )}
        </div>
        <button class="quiet" title="Add a source file" onClick={create}>
          New
        </button>
        <button
          class="quiet"
          title="Add .java, .class or .jar files. You can also drop them on the page."
          onClick={() => picker.current!.click()}
        >
          Add…
        </button>
        {file && (
          <button class="quiet" title={`Remove ${file.name}`} onClick={() => remove(file.name)}>
            Remove
          </button>
        )}
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            addFiles(session, currentTarget.files!);
            currentTarget.value = "";
          }}
        />
      </header>
      <div class="editor" ref={holder} hidden={!file} />
      {!file && (
        <ul class="scroll binaries" aria-label="Classes and jars">
          {Object.entries(binaries)
            .slice(0, MAX_BINARIES_LISTED)
            .map(([name, bytes]) => (
              <li>
                {name} <span class="note">{size(bytes.length)}</span>{" "}
                <button class="quiet" onClick={() => remove(name)}>
                  Remove
                </button>
              </li>
            ))}
          <li class="note">
            {hasBinaries
              ? "These have no source here, so follow their bytecode. Add a source file to compile it in their place."
              : "Add a file to begin."}
          </li>
        </ul>
      )}
    </section>
  );
}
