import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "./editor.js";
import { say, text } from "./language.js";
import { type Props, size } from "./parts.js";
import type { Session } from "./state/session.js";
import { chosenFiles, type Offered } from "./state/user-files.js";

export function addFiles(session: Session, files: readonly Offered[]): void {
  session.complain(null);
  void session.documents.add(files, (name) => confirm(text.confirmReplace(name)));
}

/** The tabs of the files, and the editor. */
export function Sources({ session }: Props): JSX.Element {
  const { documents, view, build, shownFile } = session;
  const { sources } = documents.project;
  const { binaries } = documents.work;
  const { extras, modules } = documents.workspace;
  const code = view?.status === "running" && !session.isPlaying ? null : view?.code;
  const fixed = [...Object.entries(extras), ...Object.entries(modules)];
  const hasBinaries = Object.keys(binaries).length + fixed.length > 0;
  const file =
    shownFile === null && hasBinaries ? undefined : (sources.find(({ name }) => name === shownFile) ?? sources.at(0));

  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor | null>(null);
  useLayoutEffect(() => {
    editor.current ??= new Editor(holder.current!, (name, change) => documents.edit(name, change));
    const line = code && session.currentFile === file?.name ? code.line : 0;
    const isWriting = !session.lastMove && holder.current!.contains(document.activeElement);
    if (file) editor.current.show(documents.workspace.key, file, build.diagnostics, line, !isWriting);
  });

  const create = () => {
    const name = prompt(text.newClassName);
    const created = name && documents.create(name);
    if (!created) return;
    session.showFile(created);
    editor.current!.focus();
  };
  const remove = (name: string) => confirm(text.confirmRemove(name)) && documents.remove(name);
  return (
    <section class="region sources" aria-label={text.parts.source}>
      <header>
        <div role="tablist" aria-label={text.files} class="tabs">
          {sources.map(({ name }) => (
            <button role="tab" aria-selected={name === file?.name} onClick={() => session.showFile(name)}>
              {name}
              {build.diagnostics.some((each) => each.file === name && each.severity === "error") && (
                <span class="problem" title={text.fileHasErrors}>
                  {" ⚠"}
                </span>
              )}
            </button>
          ))}
          {hasBinaries && (
            <button role="tab" aria-selected={!file} onClick={() => session.showFile(null)}>
              {text.binaries}
            </button>
          )}
        </div>
        <div class="file-actions" hidden={!documents.isSaved}>
          <button class="quiet" title={text.newFileHelp} onClick={create}>
            {text.newFile}
          </button>
          <Picker session={session} name={text.addFiles} help={text.addFilesHelp} />
          <Picker session={session} name={text.addFolder} help={text.addFolderHelp} takesFolder />
          {file && (
            <button class="quiet" title={say(["editRemove", file.name])} onClick={() => remove(file.name)}>
              {text.remove}
            </button>
          )}
          {(["undo", "redo"] as const).map((way) => {
            const edit = documents.history[way].at(-1);
            const name = edit && text[way](say(edit.name));
            return (
              name && (
                <button class="quiet" aria-label={name} title={name} onClick={() => documents.travel(way)}>
                  {way === "undo" ? "↶" : "↷"}
                </button>
              )
            );
          })}
        </div>
      </header>
      <div class="editor" ref={holder} hidden={!file} onFocusIn={() => session.expectEdits()} />
      {!file && (
        <ul class="scroll binaries" aria-label={text.binaries} tabIndex={0}>
          <li class="note">{hasBinaries ? text.binariesHelp : text.noFiles}</li>
          {[...Object.entries(binaries), ...fixed].map(([name, bytes]) => (
            <li>
              {name} <span class="note">{size(bytes.length)}</span>{" "}
              {build.shadowed.includes(name) && <span class="problem">{text.notUsed}</span>}
              {binaries[name] === bytes && (
                <button class="quiet" onClick={() => remove(name)}>
                  {text.remove}
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function Picker({
  session,
  name,
  help,
  takesFolder,
}: Props & { name: string; help: string; takesFolder?: boolean }): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (picker.current!.webkitdirectory = takesFolder === true), []);
  return (
    <>
      <button class="quiet" title={help} onClick={() => picker.current!.click()}>
        {name}
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          addFiles(session, chosenFiles(currentTarget.files!));
          currentTarget.value = "";
        }}
      />
    </>
  );
}
