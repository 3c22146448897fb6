const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** Calls back after `ms`, which may be `Infinity`, and keeps the program alive until then or until it is cancelled. */
export function setDeadline(ms: number, callback: () => void): () => void {
  const timer = setInterval(() => ms <= LONGEST_TIMEOUT_MS && callback(), Math.min(ms, LONGEST_TIMEOUT_MS));
  return () => clearInterval(timer);
}
