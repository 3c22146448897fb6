/** Windows' shells expand no wildcards, so `java` does, in the arguments whose `*` or `?` is not between quotes. */
export function unquotedPatterns(commandLine: string): string[] {
  const words = commandLine.match(/(?:\\[\\"]|"(?:\\[\\"]|[^"])*"?|[^\s"])+/gs) ?? [];
  return words.filter((word) => /[*?]/.test(word.replace(/"[^"]*"?/g, ""))).map((word) => word.replaceAll('"', ""));
}
