import { isSourceName, LIMITS, type Project, type Settings, type SourceFile } from "../../project.js";
import { withoutComments } from "../../source-paths.js";
import type { Phrase } from "../../text/phrases.js";
import { MB } from "../../../memory/address-map.js";
import { mainsOf, placeOf, replaces, type UserFile, withChange, withFiles, type Work } from "../../work.js";
import { phraseOf } from "../language.js";
import { loadSaved, saveBinaries, saveProject, watchOtherTabs } from "./saved-work.js";
import { type Offered, programFiles, readOffered } from "./user-files.js";
import { BUILT_IN, type Workspace } from "./workspaces.js";

/** A change of `breakpoints` needs no new run, and one of `text` may be followed by more. */
export type Change = "workspace" | "files" | "text" | "breakpoints";

export interface DocumentsListener {
  changed(what: Change): void;
  complain(message: Phrase): void;
}

/** A change of the files or the settings. The editor has its own history of the text. */
interface Edit {
  readonly name: Phrase;
  readonly before: Work;
  readonly after: Work;
}

/** The open workspace's files and settings. Every change is saved at once, unless the page is embedded. */
export class Documents {
  workspace: Workspace = BUILT_IN[0];
  work: Work = this.workspace.original;
  private readonly histories = new Map<string, { undo: Edit[]; redo: Edit[] }>();
  private openings = 0;

  constructor(private readonly listener: DocumentsListener) {
    watchOtherTabs((key, part) => void this.adopt(key, part));
  }

  get project(): Project {
    return this.work.project;
  }

  get isEdited(): boolean {
    const { project, binaries } = this.workspace.original;
    return this.work.project !== project || this.work.binaries !== binaries;
  }

  get isSaved(): boolean {
    return this.workspace.parts === null;
  }

  get history(): { readonly undo: Edit[]; readonly redo: Edit[] } {
    const { histories, workspace } = this;
    return histories.get(workspace.key) ?? histories.set(workspace.key, { undo: [], redo: [] }).get(workspace.key)!;
  }

  async open(workspace: Workspace): Promise<void> {
    const opening = ++this.openings;
    const work = workspace.parts ? workspace.original : await this.load(workspace);
    if (opening !== this.openings) return;
    [this.workspace, this.work] = [workspace, work];
    this.listener.changed("workspace");
  }

  reset(): void {
    this.perform(["editReset"], this.workspace.original);
  }

  edit(name: string, change: Partial<SourceFile>): void {
    const sources = this.project.sources.map((file) => (file.name === name ? { ...file, ...change } : file));
    this.update(this.withProject({ sources }), "text" in change ? "text" : "breakpoints");
  }

  configure(settings: Settings): void {
    this.perform(["editSettings"], this.withProject({ settings }));
  }

  /** Returns the file's name, or null if it cannot have the one given. A class's name may have a package. */
  create(given: string): string | null {
    const words = given
      .trim()
      .replace(/\.java$/, "")
      .split(/[./]/);
    const name = `${words.join("/")}.java`;
    const isTaken = this.project.sources.some((file) => file.name === name);
    if (isTaken || !isSourceName(name)) {
      this.listener.complain([isTaken ? "nameTaken" : "badName", name]);
      return null;
    }
    const type = `class ${words.pop()} {\n}\n`;
    const text = words.length > 0 ? `package ${words.join(".")};\n\npublic ${type}` : type;
    this.perform(
      ["editAdd", [name]],
      this.withProject({ sources: [...this.project.sources, { name, text, breakpoints: [] }] }),
    );
    return name;
  }

  remove(name: string): void {
    const { [name]: removed, ...binaries } = this.work.binaries;
    const { project } = this.withProject({ sources: this.project.sources.filter((file) => file.name !== name) });
    this.perform(["editRemove", name], { project, binaries: removed ? binaries : this.work.binaries });
  }

  /** A file that is refused leaves the others to be added. What is added becomes the program, if it can run. */
  async add(offered: readonly Offered[], mayReplace: (name: string) => boolean): Promise<void> {
    const complain = (error: unknown) => void this.listener.complain(phraseOf(error));
    const wanted = programFiles(offered);
    if (wanted.length > LIMITS.files) return this.listener.complain(["tooMuch", LIMITS.files, LIMITS.binaryBytes / MB]);
    const checked = (await Promise.all(wanted.map((each) => readOffered(each).catch(complain)))).filter(
      (file) => file !== undefined,
    );
    const places = checked.map(placeOf);
    const added = checked.filter((file, index) => {
      if (places.indexOf(places[index]) < index) return this.listener.complain(["givenTwice", places[index]]);
      const old =
        "text" in file && this.project.sources.find((each) => replaces(file, each) && each.text !== file.text);
      return !old || mayReplace(old.name);
    });
    if (added.length === 0) return;
    try {
      const { project, binaries } = withFiles(this.work, added);
      const settings = { ...project.settings, main: mainAmong(added) ?? project.settings.main };
      this.perform(["editAdd", added.map(({ name }) => name)], { binaries, project: { ...project, settings } });
    } catch (error) {
      complain(error);
    }
  }

  /** Takes back the latest edit, or the latest undoing. Other files keep what has been typed since. */
  travel(way: "undo" | "redo"): void {
    const { history, work } = this;
    const { name, before, after } = history[way].pop()!;
    const byName = ({ project }: Work) => Object.fromEntries(project.sources.map((file) => [file.name, file]));
    const sources = Object.values(withChange(byName(work), byName(after), byName(before)));
    const { settings } = (before.project.settings === after.project.settings ? work : before).project;
    const binaries =
      before.binaries === after.binaries ? work.binaries : withChange(work.binaries, after.binaries, before.binaries);
    const result = { binaries, project: { ...work.project, sources, settings } };
    history[way === "undo" ? "redo" : "undo"].push({ name, before: work, after: result });
    this.update(result, "files");
  }

  /** Another tab has saved. Keeping the older files would undo its edits at the next change. */
  private async adopt(key: string, part: keyof Work): Promise<void> {
    if (key !== this.workspace.key || !this.isSaved) return;
    const saved = await this.load(this.workspace);
    if (key !== this.workspace.key) return;
    this.work = { ...this.work, [part]: saved[part] };
    this.listener.changed("text");
  }

  private withProject(change: Partial<Project>): Work {
    return { ...this.work, project: { ...this.project, ...change } };
  }

  private async load({ key, original }: Workspace): Promise<Work> {
    const saved = await loadSaved(key).catch((error: unknown) => this.listener.complain(phraseOf(error)));
    return { ...original, ...saved };
  }

  private perform(name: Phrase, after: Work): void {
    this.history.undo.push({ name, before: this.work, after });
    this.update(after, "files");
  }

  private update(work: Work, what: Change): void {
    const { key, original } = this.workspace;
    const warn = () => this.listener.complain(["cannotSave"]);
    const before = this.work.binaries;
    this.work = work;
    if (this.isSaved) {
      if (work.binaries !== before) saveBinaries(key, before, work === original ? null : work.binaries).catch(warn);
      try {
        saveProject(key, work === original ? null : work.project);
      } catch {
        warn();
      }
    }
    this.listener.changed(what);
  }
}

/** The setting that makes added files the program, if one of them can run. Added sources come first. */
function mainAmong(files: readonly UserFile[]): string | undefined {
  if (files.some((file) => "text" in file && /\bvoid\s+main\s*\(/.test(withoutComments(file.text)))) return "";
  return mainsOf(Object.fromEntries(files.flatMap((file) => ("bytes" in file ? [[file.name, file.bytes]] : [])))).at(0);
}
