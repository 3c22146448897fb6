// Grades Java programs that nobody has vetted. The task: read two integers and print their sum.
// Run: node examples/grader/grader.js [Submission.java ...]
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { DalgonaError, runJava } from "dalgona";

const TASK = { stdin: "3 4\n", answer: "7" };
const LIMITS = { timeoutMs: 2000, maxHeap: "64m", maxThreads: 16, maxOutput: "64k", maxFileSpace: 0 };
const VERDICTS = { TIMEOUT: "too slow", OUTPUT_LIMIT: "too much output", CRASHED: "crashed" };

async function grade(source) {
  try {
    const { exitCode, stdout, stderr } = await runJava({ source, stdin: TASK.stdin, ...LIMITS });
    if (exitCode !== 0) return `failed: ${stderr.split("\n")[0]}`;
    return stdout.trim() === TASK.answer ? "accepted" : "wrong answer";
  } catch (error) {
    if (error instanceof DalgonaError && error.code in VERDICTS) return VERDICTS[error.code];
    throw error;
  }
}

const samples = join(import.meta.dirname, "submissions");
const given = process.argv.slice(2);
const paths = given.length > 0 ? given : readdirSync(samples).map((name) => join(samples, name));
for (const path of paths) console.log(`${basename(path)}: ${await grade(readFileSync(path, "utf8"))}`);
