import { orElse } from "../host-error.js";
import type { Libc } from "./libc.js";

const MADV_DONTNEED = 4;

/** `Host.releasePages`, for both hosts in Node. */
export function releasePages(libc: Libc, pages: Uint8Array): void {
  orElse(() => libc.call("madvise", pages, pages.length, MADV_DONTNEED), 0);
}
