import {
  isSourceName,
  parseProject,
  type Project,
  type Settings,
  settingsProblem,
  type SourceFile,
} from "../../project.js";
import { forgetSaved, loadSaved, saveBinaries, saveProject, storageKey } from "./saved-work.js";
import { checkSize, mainsOf, withFile, type Work } from "./work.js";
import { BUILT_IN, type Workspace } from "./workspaces.js";

export interface DocumentsListener {
  /** A change of `breakpoints` needs no new run, and one of `text` may be followed by more. */
  changed(what: "workspace" | "files" | "text" | "breakpoints"): void;
  complain(message: string): void;
}

/** The open workspace's files and settings. Every change is saved at once. */
export class Documents {
  workspace: Workspace = BUILT_IN[0];
  work: Work = { ...this.workspace.original, project: { ...this.workspace.original.project, sources: [] } };
  private openings = 0;

  constructor(private readonly listener: DocumentsListener) {
    // Another tab has saved the same workspace. Keeping the older text would undo its edits at the next keystroke.
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== storageKey(this.workspace.key) || newValue === null) return;
      this.work = { ...this.work, project: parseProject(newValue) };
      listener.changed("text");
    });
  }

  get project(): Project {
    return this.work.project;
  }

  async open(workspace: Workspace): Promise<void> {
    const opening = ++this.openings;
    const saved = await loadSaved(workspace.key).catch((error: Error) => {
      this.listener.complain(`Your saved work cannot be opened: ${error.message}.`);
      return {};
    });
    if (opening !== this.openings) return;
    [this.workspace, this.work] = [workspace, { ...workspace.original, ...saved }];
    this.listener.changed("workspace");
  }

  async reset(): Promise<void> {
    await forgetSaved(this.workspace.key);
    await this.open(this.workspace);
  }

  edit(name: string, change: Partial<SourceFile>): void {
    const sources = this.project.sources.map((file) => (file.name === name ? { ...file, ...change } : file));
    this.update({ ...this.work, project: { ...this.project, sources } }, "text" in change ? "text" : "breakpoints");
  }

  /** Returns whether they were accepted. */
  configure(change: Partial<Settings>): boolean {
    const settings = { ...this.project.settings, ...change };
    const problem = settingsProblem(settings);
    if (problem) this.listener.complain(problem);
    else this.update({ ...this.work, project: { ...this.project, settings } }, "files");
    return !problem;
  }

  /** Returns the file's name, or null if it cannot have the one given. */
  create(given: string): string | null {
    const type = given.trim().replace(/\.java$/, "");
    const name = `${type}.java`;
    const isTaken = this.project.sources.some((file) => file.name === name);
    if (isTaken || !isSourceName(name)) {
      this.listener.complain(isTaken ? `There is a file ${name} already.` : `A file cannot be called ${name}.`);
      return null;
    }
    const sources = [...this.project.sources, { name, text: `class ${type} {\n}\n`, breakpoints: [] }];
    this.update({ ...this.work, project: { ...this.project, sources } }, "files");
    return name;
  }

  remove(name: string): void {
    const { [name]: removed, ...binaries } = this.work.binaries;
    const sources = this.project.sources.filter((file) => file.name !== name);
    this.update({ project: { ...this.project, sources }, binaries: removed ? binaries : this.work.binaries }, "files");
  }

  /** A file that is refused leaves the others to be added. What is added becomes the program, if it can run. */
  async add(files: readonly File[], mayReplace: (name: string) => boolean): Promise<void> {
    let { work } = this;
    for (const file of files.toReversed()) {
      try {
        checkSize(file.name, file.size);
        const bytes = await file
          .arrayBuffer()
          .catch(() => Promise.reject(new Error(`${file.name} cannot be read as a file.`)));
        const next = withFile(work, file.name, new Uint8Array(bytes));
        const [old, fresh] = [work, next].map(({ project }) => project.sources.find(({ name }) => name === file.name));
        if (!old || old.text === fresh!.text || mayReplace(file.name)) work = next;
      } catch (error) {
        this.listener.complain((error as Error).message);
      }
    }
    if (work === this.work) return;
    const { project } = work;
    const added = Object.keys(work.binaries).filter((name) => work.binaries[name] !== this.work.binaries[name]);
    const [newMain = project.settings.main] = mainsOf(
      Object.fromEntries(added.map((name) => [name, work.binaries[name]])),
    );
    const main = project.sources === this.project.sources ? newMain : "";
    this.update({ ...work, project: { ...project, settings: { ...project.settings, main } } }, "files");
  }

  private update(work: Work, what: "files" | "text" | "breakpoints"): void {
    const { key } = this.workspace;
    const warn = () =>
      this.listener.complain(
        "The browser would not save your work, so a reload would lose it. Its storage may be full or turned off.",
      );
    if (work.binaries !== this.work.binaries) saveBinaries(key, work.binaries).catch(warn);
    this.work = work;
    try {
      saveProject(key, work.project);
    } catch {
      warn();
    }
    this.listener.changed(what);
  }
}
