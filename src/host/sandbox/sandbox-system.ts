import type { Clock } from "../event-loop.js";
import { HostError } from "../host-error.js";
import { type ProcessSettings, type System, variablesOf } from "../system.js";
import { GUEST_ID } from "./inodes.js";
import { GUEST_PID } from "./refusals.js";
import { WORKING_DIRECTORY } from "./sandbox-file-system.js";

export const MAX_DESCRIPTORS = 1024;
/** The most that `getRandomValues` gives at once. */
const RANDOM_BYTES_AT_ONCE = 65536;

/** The machine that a guest sees. It is the same everywhere, and says nothing of the real one. */
export function sandboxSystem(
  clock: Clock,
  memorySize: number,
  { cwd = WORKING_DIRECTORY, env = {} }: ProcessSettings = {},
): System {
  const variables = variablesOf(env);
  const started = clock.monotonicMs();
  return {
    pid: GUEST_PID,
    regionalSettings: new Map([["LANG", "en_US.UTF-8"], ["TZ", "UTC"], ...variables]),
    cwd: () => cwd,
    environment: () => variables,
    user: () => ({ uid: GUEST_ID, gid: GUEST_ID, name: "guest", home: WORKING_DIRECTORY }),
    groups: () => [GUEST_ID],
    account: (_kind, key) => (key === GUEST_ID || key === "guest" ? { id: GUEST_ID, name: "guest" } : undefined),
    platform: () => ({ name: "Linux", version: "sandbox", arch: "amd64" }),
    hostName: () => "sandbox",
    utcOffset: () => 0,
    processorCount: () => 1,
    physicalMemory: () => memorySize,
    freeMemory: () => memorySize,
    // Java's value for a load that is not known.
    loadAverage: () => [-1, -1, -1],
    cpuTimeMs: () => clock.monotonicMs() - started,
    descriptorLimit: () => MAX_DESCRIPTORS,
    setEcho() {
      throw new HostError("ENOTTY");
    },
    fillRandom(bytes) {
      for (let at = 0; at < bytes.length; at += RANDOM_BYTES_AT_ONCE)
        bytes.set(crypto.getRandomValues(new Uint8Array(Math.min(RANDOM_BYTES_AT_ONCE, bytes.length - at))), at);
    },
  };
}
