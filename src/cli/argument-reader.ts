import { readFileSync } from "node:fs";
import { launcherError } from "../vm/arguments/refusal.js";
import { splitArgumentFile } from "./words.js";

/** Hands out arguments one by one. An `@file` is expanded only when reached, so a program's own arguments never are. */
export class ArgumentReader {
  expandsFiles = true;
  /** Both are in reverse order. Words from a file are not expanded again. */
  private readonly given: string[];
  private fromFile: string[] = [];

  constructor(args: readonly string[]) {
    this.given = args.toReversed();
  }

  next(): string | undefined {
    while (this.fromFile.length === 0) {
      const word = this.given.pop();
      if (word === undefined || !this.expandsFiles || !word.startsWith("@") || word === "@") return word;
      if (word.startsWith("@@")) return word.slice(1);
      this.fromFile = splitArgumentFile(readArgumentFile(word.slice(1))).reverse();
    }
    return this.fromFile.pop();
  }

  rest(): string[] {
    return [...this.given, ...this.fromFile].reverse();
  }
}

function readArgumentFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    throw launcherError(`could not open \`${path}'`);
  }
}
