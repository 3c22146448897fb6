import { en } from "./en.js";
import { type Phrase, wordsOf } from "./phrases.js";

/** Something wrong with what a user has given. Its message is in English, for the command line. */
export class Problem extends Error {
  readonly phrase: Phrase;

  constructor(...phrase: Phrase) {
    super(wordsOf(en, phrase));
    this.phrase = phrase;
  }
}
