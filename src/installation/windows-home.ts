// A Java home on Windows, where a symbolic link takes a privilege. Its files are hard links, or copies on another volume.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { GRAPHICS_FOLDER } from "../natives/graphics/graphics-folder.js";
import { type ClassLibrary, holderOf, libraryParts } from "./class-library.js";
import { built } from "./installation.js";
import { TOOLS } from "./tools.js";
import { windowsLauncher } from "./windows-launcher.js";

/** The last file to be written. Its lines are the library's home, and the build that made the rest. */
const ORIGIN = "origin";

export const libraryOfWindowsHome = (home: string): string =>
  fs.readFileSync(join(home, ORIGIN), "utf8").split("\n")[0];

/** `command` is what each launcher runs, before its own path. A file appears whole, however many processes do this at once. */
export function mendWindowsHome(home: string, library: ClassLibrary, command: readonly string[]): void {
  const origin = Buffer.from(`${library.home}\n${built("build-id").toString()}\n`);
  const holds = (name: string, content: Uint8Array) =>
    fs.existsSync(join(home, name)) && fs.readFileSync(join(home, name)).equals(content);
  if (
    holds(ORIGIN, origin) &&
    ["release", "lib/modules", "bin/java.exe"].every((name) => fs.existsSync(join(home, name)))
  )
    return;

  const ensure = (name: string, isRight: () => boolean, make: (draft: string) => void) => {
    if (isRight()) return;
    const draft = join(home, `.${process.pid}-${Math.random().toString(36).slice(2)}`);
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    try {
      make(draft);
      fs.renameSync(draft, join(home, name));
    } catch (error) {
      // Another process has been quicker, and is using the file.
      if (!isRight()) throw error;
    } finally {
      fs.rmSync(draft, { force: true });
    }
  };
  const write = (name: string, content: Uint8Array) =>
    ensure(
      name,
      () => holds(name, content),
      (draft) => fs.writeFileSync(draft, content),
    );
  const mirror = (name: string) => {
    const source = join(holderOf(library.home, name), name);
    const status = fs.statSync(source, { throwIfNoEntry: false });
    if (status?.isDirectory()) for (const entry of fs.readdirSync(source)) mirror(`${name}/${entry}`);
    else if (status) {
      const isRight = () => fs.statSync(join(home, name), { throwIfNoEntry: false })?.size === status.size;
      ensure(name, isRight, (draft) => linkOrCopy(source, draft));
    }
  };

  for (const part of [...libraryParts(library.home), GRAPHICS_FOLDER]) mirror(part);
  for (const name of [...TOOLS.keys(), "java"].map((tool) => `bin/${tool}.exe`))
    write(name, windowsLauncher([...command, join(home, name)]));
  write(ORIGIN, origin);
}

function linkOrCopy(source: string, target: string): void {
  try {
    fs.linkSync(source, target);
  } catch {
    fs.copyFileSync(source, target);
  }
}
