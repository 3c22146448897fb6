import { orElse } from "../host-error.js";
import type { Libc } from "./libc.js";
import { Advice } from "./linux/abi.js";

/** `Host.releasePages`, for both hosts in Node. */
export function releasePages(libc: Libc, pages: Uint8Array): void {
  orElse(() => libc.call("madvise", pages, pages.length, Advice.dontNeed), 0);
}
