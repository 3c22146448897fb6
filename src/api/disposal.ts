/// <reference lib="esnext.disposable" preserve="true" />
// Where the engine lacks these symbols, compilers of `using` look for the registered ones.
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");
export const ASYNC_DISPOSE: typeof Symbol.asyncDispose = Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose");
