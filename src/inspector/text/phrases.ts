// The worker and the checks of a user's files say things as phrases, and whoever shows one chooses its language.
import type { en } from "./en.js";

/** All the text of one language. */
export type Catalogue = typeof en;

/** The name of an entry of the catalogues, then its arguments. */
export type Phrase = {
  [Name in keyof Catalogue]: Catalogue[Name] extends (...args: infer Args) => string
    ? readonly [Name, ...Args]
    : Catalogue[Name] extends string
      ? readonly [Name]
      : never;
}[keyof Catalogue];

export function wordsOf(catalogue: Catalogue, [name, ...args]: Phrase): string {
  const entry = catalogue[name] as string | ((...args: unknown[]) => string);
  return typeof entry === "string" ? entry : entry(...args);
}
