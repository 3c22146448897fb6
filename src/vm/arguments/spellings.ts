// How the launcher spells options: their other names, and values that are a word of their own.
import { launcherError } from "./refusal.js";

export const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ["-cp", "--class-path"],
  ["-classpath", "--class-path"],
  ["-p", "--module-path"],
  ["-m", "--module"],
  ["-d", "--describe-module"],
  ["-h", "-help"],
  ["-?", "-help"],
  ["-X", "-help"],
  ["--help-extra", "--help"],
  ["-verbosegc", "-verbose:gc"],
  ["-verify", "-Xverify:all"],
  ["-Xfuture", "-Xverify:all"],
  ["-verifyremote", "-Xverify:remote"],
  ["-noverify", "-Xverify:none"],
  ["-noclassgc", "-Xnoclassgc"],
  ["-Xdiag", "-Dsun.java.launcher.diag=true"],
]);

const MODULES = "modules to be specified";

/** Options whose value is the next word or follows `=`, and what `java` says they require. */
const VALUES: ReadonlyMap<string, string> = new Map([
  ["--class-path", "class path specification"],
  ["--module", "module name"],
  ["--describe-module", "module name"],
  ["--source", "source version"],
  ["--module-path", "module path specification"],
  ["--upgrade-module-path", "module path specification"],
  ["--add-modules", MODULES],
  ["--limit-modules", MODULES],
  ["--add-reads", MODULES],
  ["--add-exports", MODULES],
  ["--add-opens", MODULES],
  ["--patch-module", MODULES],
  ["--enable-native-access", MODULES],
]);

interface Option {
  readonly name: string;
  readonly value?: string;
}

export function readOption(word: string, reader: { next(): string | undefined }): Option {
  const name = SPELLINGS.get(word) ?? word.replace(/^-(?=(mx|ms|ss).)/, "-X");
  if (VALUES.has(name)) {
    const value = reader.next();
    // A class path may start with a dash, or be empty.
    if (value !== undefined && (name === "--class-path" || !value.startsWith("-"))) return { name, value };
    throw launcherError(`${word} requires ${VALUES.get(name)}`);
  }
  const [, prefix, value] = /^([^=]*)=(.*)$/s.exec(name) ?? [];
  if (!VALUES.has(prefix)) return { name };
  if (value === "" && prefix !== "--class-path") throw launcherError(`${word} requires ${MODULES}`);
  return { name: prefix, value };
}
