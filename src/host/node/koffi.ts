import type * as Koffi from "koffi";

/** Bun aborts when the handle of a library is collected, so this one is kept for as long as the thread. */
let loaded: { readonly koffi: typeof Koffi; readonly library: Koffi.LibraryHandle } | undefined;

/** The optional package koffi, and the libraries of the process itself. */
export function loadKoffi(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  const koffi = process.getBuiltinModule("node:module").createRequire(import.meta.filename)("koffi") as typeof Koffi;
  return (loaded = { koffi, library: koffi.load(null) });
}
