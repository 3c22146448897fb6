// A class file knows its source by a package and a file name, which is how breakpoints and the editor find each other.
import { sourceFile } from "../classfile/attributes.js";
import type { ClassFile } from "../classfile/class-file.js";

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Such as `app/Main.java`. Null if the class file names no source. */
export function sourcePathOf(file: ClassFile): string | null {
  const name = sourceFile(file);
  return name && file.name.slice(0, file.name.lastIndexOf("/") + 1) + name;
}

export const withoutComments = (text: string): string => text.replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g, " ");

/** What `sourcePathOf` will give for the classes of a source. */
export function pathOfSource({ name, text }: { readonly name: string; readonly text: string }): string {
  const declared = /(?:^|\s)package\s+([^;{]+);/.exec(withoutComments(text))?.[1].replace(/\s/g, "");
  return [...(declared?.split(".") ?? []), baseName(name)].join("/");
}
