#!/usr/bin/env node
// Where a wrapper would spawn `java -jar`, this one calls `runJava`.
import { fileURLToPath } from "node:url";
import { runJava } from "dalgona";

const { exitCode } = await runJava({
  jar: fileURLToPath(new URL("word-count.jar", import.meta.url)),
  args: process.argv.slice(2),
  // The tool reads its user's files, which the sandbox would hide.
  host: "node",
  onStdout: (_text, bytes) => process.stdout.write(bytes),
  onStderr: (_text, bytes) => process.stderr.write(bytes),
});
process.exitCode = exitCode;
