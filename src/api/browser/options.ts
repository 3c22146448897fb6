import { describeValue } from "../errors.js";

/** How much of the class library one VM has got so far. Bytes are compressed ones. */
export interface Progress {
  readonly loadedBytes: number;
  /** What it is known to need. It grows when the program reaches a further part of the library. */
  readonly totalBytes: number;
  /** The part of `loadedBytes` that was not in Cache Storage. */
  readonly downloadedBytes: number;
}

/** The options that only a browser has. */
export interface PageOptions {
  /** The folder that `dalgona web-assets` filled, on the page's own origin. */
  assets?: string | URL;
  onProgress?: (progress: Progress) => void;
}

/** Checks the browser's own options, and gives the others. */
export function withoutPageOptions<Options extends PageOptions>(options: Options): Omit<Options, keyof PageOptions> {
  if (typeof options !== "object" || options === null || Array.isArray(options)) return options;
  const { assets, onProgress, ...others } = options;
  if (assets !== undefined && typeof assets !== "string" && !(assets instanceof URL))
    throw new TypeError(`The option "assets" must be a string or a URL, not ${describeValue(assets)}`);
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw new TypeError(`The option "onProgress" must be a function, not ${describeValue(onProgress)}`);
  return others;
}
