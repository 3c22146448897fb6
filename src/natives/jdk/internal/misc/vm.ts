import { isTrustedAccessor } from "../../../../classes/linking/access-control.js";
import { nativesOf } from "../../../native-method.js";

/** `Instant.now` picks a new origin when the clock is this many seconds from the old one. */
const MAX_ADJUSTMENT_SECONDS = 2 ** 32;

export const vmNatives = nativesOf("jdk/internal/misc/VM", {
  "static initialize()V"() {},

  // The host has one identity, real and effective.
  "static getuid()J": (env) => BigInt(env.host.system.user().uid),
  "static geteuid()J": (env) => BigInt(env.host.system.user().uid),
  "static getgid()J": (env) => BigInt(env.host.system.user().gid),
  "static getegid()J": (env) => BigInt(env.host.system.user().gid),

  "static getRuntimeArguments()[Ljava/lang/String;": (env) =>
    env.objects.arrayOf("java/lang/String", env.options.inputArguments),

  /** Nanoseconds since the given second of the epoch. A double holds today's time to the microsecond. */
  "static getNanoTimeAdjustment(J)J"(env, originSeconds) {
    const now = env.host.epochMs();
    if (Math.abs(Math.floor(now / 1000) - Number(originSeconds)) >= MAX_ADJUSTMENT_SECONDS) return -1n;
    return BigInt(Math.floor(now * 1000)) * 1000n - originSeconds * 1_000_000_000n;
  },

  "static latestUserDefinedLoader0()Ljava/lang/ClassLoader;"(env) {
    for (const frames = env.frames(); frames.next();) {
      const { holder } = frames.method;
      if (!holder.loader.isPrivileged && !isTrustedAccessor(holder)) return env.area.loaderObject(holder.loader);
    }
    return null;
  },
});
