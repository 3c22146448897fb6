/**
 * By V8's version. Node 20's spends a quarter of a short run's processor time on optimising the VM's JavaScript, and half
 * of that goes on inlining. It also ignores the JIT's branch hints. Node 24's lets its young generation grow by over 100 MB.
 */
const SETTINGS: Partial<Record<string, string>> = {
  "11.3": "--max-inlined-bytecode-size-cumulative=200 --experimental-wasm-branch-hinting",
  "13.6": "--semi-space-growth-factor=1",
};

/** Node can no longer use the code cache of its own modules afterwards, so the shortest runs are better off without. */
const DELAY_MS = 50;

/** Only for a process that is Dalgona's own. None of the settings changes what code does. */
export function tuneV8(): void {
  const settings = SETTINGS[process.versions.v8.split(".", 2).join(".")];
  // V8 would refuse a code cache that the build wrote under other settings than those of a start.
  if (!settings || process.env.DALGONA_WRITE_CODE_CACHE) return;
  setTimeout(() => process.getBuiltinModule("node:v8").setFlagsFromString(settings), DELAY_MS).unref();
}
