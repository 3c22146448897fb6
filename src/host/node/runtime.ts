// Bun and Deno have Node's modules, but not its libuv.

export const RUNTIME = process.versions.bun ? "bun" : process.versions.deno ? "deno" : "node";

/** What `process.execPath` needs before a script to run it as Node would: with all rights, and the environment as it is. */
export const RUNTIME_OPTIONS = { node: [], bun: ["--no-env-file"], deno: ["run", "-A"] }[RUNTIME];
