import { setDeadline } from "./deadline.js";
import { ASYNC_DISPOSE, DISPOSE } from "./disposal.js";
import type { RunOptions } from "./options.js";
import type { Run } from "./run.js";
import type { RunningJava } from "./running-java.js";
import type { OutputReader } from "./streams/output.js";

/** How long the shutdown hooks may take at the end of `await using`. */
const GRACE_MS = 5000;

export function checkNoInput({ stdin }: RunOptions): void {
  if (stdin !== undefined) throw new TypeError('startJava has no option "stdin". Write to the stdin of its result');
}

export function handleOf<Writable, Readable>(
  run: Run,
  stdin: Writable,
  toStream: (reader: OutputReader) => Readable,
): RunningJava<Writable, Readable> {
  const outputs: Readable[] = [];
  const output = (index: number) => (outputs[index] ??= toStream(run.streams.outputs[index].reader()));
  // A failure is for whoever waits, or reads a stream, to see.
  const ended = run.result.catch(() => {});
  return {
    stdin,
    get stdout() {
      return output(0);
    },
    get stderr() {
      return output(1);
    },
    wait: () => run.result,
    kill: (signal) => run.kill(signal),
    [DISPOSE]: () => run.kill("SIGKILL"),
    async [ASYNC_DISPOSE]() {
      const cancel = setDeadline(GRACE_MS, () => run.kill("SIGKILL"));
      run.kill();
      await ended;
      cancel();
    },
  };
}
