import { en } from "../text/en.js";
import { ko } from "../text/ko.js";
import { type Catalogue, type Phrase, wordsOf } from "../text/phrases.js";
import { Problem } from "../text/problem.js";

export const CATALOGUES: Readonly<Record<string, Catalogue>> = { en, ko };
const CHOICE = "dalgona-inspector-language";

export let text: Catalogue = en;

export const say = (phrase: Phrase): string => wordsOf(text, phrase);

export const phraseOf = (error: unknown): Phrase =>
  error instanceof Problem ? error.phrase : ["verbatim", (error as Error).message];

/** A browser may refuse its storage to a page in a frame. */
function inStorage<Result>(action: (storage: Storage) => Result): Result | undefined {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

/** Takes `wanted` if there is such a catalogue, or else the user's earlier choice, or else the browser's. */
export function settleLanguage(wanted?: string | null): void {
  const candidates = [wanted, inStorage((storage) => storage.getItem(CHOICE)), ...navigator.languages];
  const language =
    candidates.map((each) => each?.split("-")[0] ?? "").find((each) => Object.hasOwn(CATALOGUES, each)) ?? "en";
  text = CATALOGUES[language];
  document.documentElement.lang = language;
  document.title = text.title;
}

export function chooseLanguage(language: string): void {
  inStorage((storage) => storage.setItem(CHOICE, language));
  settleLanguage(language);
}
