/** Makes HotSpot a fair reference: the collector that ours is modelled on, and a trace for every exception. */
export const REFERENCE_OPTIONS = ["-XX:+UseSerialGC", "-XX:-OmitStackTraceInFastThrow"];

/** The ways to run a program, which must all give one result. */
export const MODES: Readonly<Record<string, readonly string[]>> = {
  default: [],
  "-Xint": ["-Xint"],
  "-Xcomp": ["-Xcomp", "-XX:+VerifyIR"],
  // A prime, so that the collections fall on each of a loop's allocations in turn.
  "GC stress": ["-XX:StressGCInterval=499"],
};

/** The slower two have a script of their own. */
export const TESTED_MODES = process.env.MODE === "stress" ? ["-Xcomp", "GC stress"] : ["default", "-Xint"];
