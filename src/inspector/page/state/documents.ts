import { isSourceName, parseProject, type Project, type Settings, type SourceFile } from "../../project.js";
import { forgetSaved, loadSaved, saveBinaries, saveProject, storageKey } from "./saved-work.js";
import { checkedFile, checkSize, mainsOf, type UserFile, withFiles, type Work } from "../../work.js";
import { BUILT_IN, type Workspace } from "./workspaces.js";

export interface DocumentsListener {
  /** A change of `breakpoints` needs no new run, and one of `text` may be followed by more. */
  changed(what: "workspace" | "files" | "text" | "breakpoints"): void;
  complain(message: string): void;
}

/** The open workspace's files and settings. Every change is saved at once. */
export class Documents {
  workspace: Workspace = BUILT_IN[0];
  work: Work = this.workspace.original;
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

  get isEdited(): boolean {
    const { project, binaries } = this.workspace.original;
    return this.work.project !== project || this.work.binaries !== binaries;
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

  configure(settings: Settings): void {
    this.update({ ...this.work, project: { ...this.project, settings } }, "files");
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
    const complain = (error: Error) => void this.listener.complain(error.message);
    const read = async (file: File): Promise<UserFile> => {
      checkSize(file.name, file.size);
      const bytes = await file
        .arrayBuffer()
        .catch(() => Promise.reject(new Error(`${file.name} cannot be read as a file.`)));
      return checkedFile(file.name, new Uint8Array(bytes));
    };
    const overwrites = (file: UserFile) =>
      "text" in file && this.project.sources.some(({ name, text }) => name === file.name && text !== file.text);
    const checked = await Promise.all(files.map((file) => read(file).catch(complain)));
    const added = checked
      .filter((file) => file !== undefined)
      .filter((file) => !overwrites(file) || mayReplace(file.name));
    if (added.length === 0) return;
    try {
      const { project, binaries } = withFiles(this.work, added);
      const mains = mainsOf(
        Object.fromEntries(added.flatMap((file) => ("bytes" in file ? [[file.name, file.bytes]] : []))),
      );
      const main = added.some((file) => "text" in file) ? "" : (mains.at(0) ?? project.settings.main);
      this.update({ binaries, project: { ...project, settings: { ...project.settings, main } } }, "files");
    } catch (error) {
      complain(error as Error);
    }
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
