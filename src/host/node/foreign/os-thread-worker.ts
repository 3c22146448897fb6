// The script of a worker that is an `OsThread` on Windows. It knows nothing of Java: it calls what it is told to, and asks the VM about each callback.
import { workerData } from "node:worker_threads";
import type * as Koffi from "koffi";
import type { CResult, CSignature, CValue } from "../../foreign-code.js";
import { loadKoffi } from "../koffi.js";
import { CCalls, WINDOWS_PLACES } from "./c-calls.js";
import { Mailbox, Message, Side } from "./mailbox.js";
import type { ThreadSettings } from "./node-os-thread.js";

/** During a call, Windows takes koffi's stack for the thread's. */
function onWindows(koffi: typeof Koffi) {
  const kernel = koffi.load("kernel32.dll");
  const setEvent = kernel.func("int SetEvent(int64 event)");
  const [bottom, top] = [0, 1].map(() => new BigInt64Array(1));
  kernel.func("void GetCurrentThreadStackLimits(void *bottom, void *top)")(bottom, top);
  return {
    errnoAddress: koffi.load("ucrtbase.dll").func("void *_errno()")() as bigint,
    ring: (bell: number) => void setEvent(bell),
    // Nothing is mapped above it, and the words after a call's frames are searched too.
    top: Number(top[0]) - 8 * WINDOWS_PLACES,
  };
}

function serve(mailbox: Mailbox, { bell, callbacks }: ThreadSettings): void {
  const { koffi } = loadKoffi();
  const calls = new CCalls(koffi);
  const functions: ((...args: CValue[]) => CResult)[] = [];
  const { errnoAddress, ring, top } = onWindows(koffi);
  const errno = new Int32Array(koffi.view(errnoAddress, 4));

  /** Sends a message, and makes the calls that the VM asks for until it answers. */
  const ask = (kind: number, subject: number, values: readonly CValue[]): CValue => {
    for (let error = 0; ; kind = Message.return) {
      mailbox.post(kind, subject, values, error);
      if (mailbox.exchangeWantsBell(false)) ring(bell);
      mailbox.receive(Infinity);
      if (mailbox.kind === Message.answer) return mailbox.values[0];
      const call = (functions[mailbox.subject] ??= calls.functionAt(
        ...(JSON.parse(mailbox.text) as [number, CSignature]),
      ));
      const args = mailbox.values;
      errno[0] = mailbox.errno;
      const result = call(...args) ?? 0;
      error = errno[0];
      values = typeof result === "object" ? result : [result];
    }
  };

  const addresses = callbacks.map((signature, index) =>
    calls.callback(signature, (...args) => {
      const error = errno[0];
      const result = ask(Message.callback, index, args);
      errno[0] = error;
      return result;
    }),
  );
  const isComplete = !addresses.includes(0);
  if (!isComplete) for (const address of addresses) if (address !== 0) calls.freeCallback(address);

  ask(Message.ready, 0, [top - koffi.config().sync_stack_size!, top, ...(isComplete ? addresses : [])]);
}

const settings = workerData as ThreadSettings;
const mailbox = new Mailbox(Side.thread, settings.buffer);
try {
  serve(mailbox, settings);
} catch (error) {
  // The VM may be waiting without its event loop.
  mailbox.post(Message.failed, 0, []);
  throw error;
}
