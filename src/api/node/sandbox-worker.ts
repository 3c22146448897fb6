// A worker thread that runs one program in the sandbox.
import { parentPort, workerData } from "node:worker_threads";
import { KB } from "../../memory/address-map.js";
import { DalgonaError } from "../errors.js";
import type { OutputListener, RunOptions } from "../options.js";
import { runProgram } from "../run-java.js";
import { nodePlatform } from "./node-platform.js";
import type { WorkerMessage } from "./worker-messages.js";

/** Output goes in batches, so that a guest which writes byte by byte cannot swamp the owner's event loop. */
const BATCH = { ms: 2, bytes: 64 * KB };

const post = (message: WorkerMessage) => parentPort!.postMessage(message);

class Batcher {
  private chunks: Uint8Array[] = [];
  private size = 0;
  private lastSent = -Infinity;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly fd: 1 | 2) {}

  readonly add: OutputListener = (_text, bytes) => {
    this.chunks.push(bytes);
    this.size += bytes.length;
    if (this.size >= BATCH.bytes || performance.now() - this.lastSent >= BATCH.ms) this.send();
    else this.timer ??= setTimeout(() => this.send(), BATCH.ms);
  };

  send(): void {
    clearTimeout(this.timer);
    if (this.size > 0) post({ kind: "output", fd: this.fd, bytes: new Uint8Array(Buffer.concat(this.chunks)) });
    [this.chunks, this.size, this.lastSent, this.timer] = [[], 0, performance.now(), undefined];
  }
}

async function run(options: RunOptions): Promise<WorkerMessage> {
  const [stdout, stderr] = [new Batcher(1), new Batcher(2)];
  try {
    const listened = { ...options, onStdout: stdout.add, onStderr: stderr.add };
    const { exitCode, files } = await runProgram(nodePlatform(), listened, () => post({ kind: "started" }));
    return { kind: "ended", exitCode, files };
  } catch (error) {
    const code = error instanceof DalgonaError ? error.code : error instanceof TypeError ? "TypeError" : "Error";
    return { kind: "failed", code, message: (error as Error).message };
  } finally {
    stdout.send();
    stderr.send();
  }
}

void run(workerData as RunOptions).then(post);
