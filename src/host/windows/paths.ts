// Windows' names for the files of a POSIX file system, which is its drive C.
import { Win32Error, WinError } from "./win32-error.js";

export const DRIVE = "C:";

/** For an absolute path. */
export const toWindowsPath = (path: string): string => DRIVE + path.replaceAll("/", "\\");

/** Like `GetFullPathName`: it goes by the names alone. */
export function fullPath(path: string, workingFolder: string): string {
  const plain = path.replaceAll("/", "\\").replace(/^\\\\\?\\(?=[a-z]:)/i, "");
  if (plain.startsWith("\\\\")) return plain;
  const [, drive = DRIVE, rest] = /^([a-z]:)?(.*)$/is.exec(plain) as (string | undefined)[];
  const names = rest!.startsWith("\\") || drive.toUpperCase() !== DRIVE ? [] : workingFolder.split("/").filter(Boolean);
  for (const name of rest!.split("\\")) {
    if (name === "..") names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return `${drive}\\${names.join("\\")}`;
}

export function toPosixPath(path: string, workingFolder: string): string {
  const full = fullPath(path, workingFolder);
  if (path === "" || full.slice(0, DRIVE.length).toUpperCase() !== DRIVE) throw new Win32Error(WinError.pathNotFound);
  const rest = full.slice(DRIVE.length);
  if (/[<>:"|?*]/.test(rest)) throw new Win32Error(WinError.invalidName);
  return rest.replaceAll("\\", "/");
}
