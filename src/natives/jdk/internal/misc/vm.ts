import { isTrustedAccessor } from "../../../../classes/linking/access-control.js";
import { nativesOf } from "../../../native-method.js";

export const vmNatives = nativesOf("jdk/internal/misc/VM", {
  "static initialize()V"() {},

  // The host has one identity, real and effective.
  "static getuid()J": (env) => BigInt(env.host.system.user().uid),
  "static geteuid()J": (env) => BigInt(env.host.system.user().uid),
  "static getgid()J": (env) => BigInt(env.host.system.user().gid),
  "static getegid()J": (env) => BigInt(env.host.system.user().gid),

  "static getRuntimeArguments()[Ljava/lang/String;": (env) =>
    env.objects.arrayOf("java/lang/String", env.options.inputArguments),

  "static latestUserDefinedLoader0()Ljava/lang/ClassLoader;"(env) {
    for (const frames = env.frames(); frames.next();) {
      const { holder } = frames.method;
      if (!holder.loader.isPrivileged && !isTrustedAccessor(holder)) return env.area.loaderObject(holder.loader);
    }
    return null;
  },
});
