/** The names of the page's files, relative to it. The build puts them in `dist/inspector`, but for the class library's. */
export const SITE = {
  page: "index.html",
  worker: "worker.js",
  steppingCore: "stepping-core.wasm",
  library: "dalgona",
} as const;

/** The server adds this attribute to the page's body if it has a `GivenProgram`. */
export const HAS_GIVEN_PROGRAM = "data-given";
