/** The two syntaxes in which arguments arrive as text: environment variables and argument files. */

/** Splits at white space outside quotes; there are no escapes. Gives null if a quote is not closed. */
export function splitQuoted(text: string): string[] | null {
  const word = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
  if (text.replace(word, "").trim() !== "") return null;
  return (text.match(word) ?? []).map((quoted) => quoted.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", f: "\f" };

const isLineEnd = (char: string) => char === "\n" || char === "\r";
const isBlank = (char: string) => char === " " || char === "\t" || char === "\f" || isLineEnd(char);

/**
 * Splits an `@file`. Outside quotes, `#` starts a comment. Inside them, a backslash escapes the next character or joins
 * the next line. The end of a line closes an open quote.
 */
export function splitArgumentFile(text: string): string[] {
  const words: string[] = [];
  let word: string | null = null;
  let quote: string | null = null;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (quote === null ? isBlank(char) : isLineEnd(char)) {
      if (word !== null) words.push(word);
      word = quote = null;
    } else if (quote === null && char === "#") {
      // As in `java`, a word that touches the comment goes with it.
      word = null;
      while (at < text.length && !isLineEnd(text[at])) at++;
    } else if (quote === null ? char === '"' || char === "'" : char === quote) {
      quote = quote === null ? char : null;
      word ??= "";
    } else if (quote !== null && char === "\\") {
      const escaped = text.charAt(++at);
      if (isLineEnd(escaped)) while (isBlank(text[at + 1])) at++;
      else word += ESCAPES[escaped] ?? escaped;
    } else {
      word = (word ?? "") + char;
    }
  }
  if (word) words.push(word);
  return words;
}
