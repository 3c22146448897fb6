import { initialize } from "../../../classes/initialization.js";
import type { Method } from "../../../classes/method.js";
import type { Handle } from "../../../classes/objects/handle.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";

/** The locals of `executePrivileged(action, context, caller)`. */
const PrivilegedLocal = { context: 1, caller: 2 } as const;

export const accessControllerNatives = nativesOf("java/security/AccessController", {
  "static getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;": (_env, mirror) =>
    mirror.getObject("protectionDomain"),

  /** The call itself is the point: it keeps its argument alive in the caller's frame. */
  "static ensureMaterializedForStackWalk(Ljava/lang/Object;)V"() {},

  "static getInheritedAccessControlContext()Ljava/security/AccessControlContext;": (env) =>
    env.objects.handle(env.thread.object).getObject("inheritedAccessControlContext"),

  /** Null means a privileged stack of system code, which may do anything. */
  *"static getStackAccessControlContext()Ljava/security/AccessControlContext;"(env) {
    const { domains, privilegedContext } = inspectStack(env);
    if (domains.length === 0 && privilegedContext?.isNull) return null;
    const type = env.area.bootClass("java/security/AccessControlContext");
    yield* initialize(type);
    const result = env.objects.newInstance(type);
    if (domains.length > 0) result.setObject("context", env.objects.arrayOf("java/security/ProtectionDomain", domains));
    result.setObject("privilegedContext", privilegedContext);
    result.setBoolean("isPrivileged", privilegedContext !== null);
    result.setBoolean("isAuthorized", true);
    return result;
  },
});

/** The distinct domains down to the nearest `doPrivileged`, and the context given to it if there is such a call. */
function inspectStack(env: NativeEnv): { domains: Handle[]; privilegedContext: Handle | null } {
  const { objects } = env;
  const domains: Handle[] = [];
  const noteDomain = (mirror: Handle): void => {
    const domain = mirror.getObject("protectionDomain");
    if (!domain.isNull && !domains.some(({ address }) => address === domain.address)) domains.push(domain);
  };
  for (const frames = env.frames(); frames.next();) {
    if (isExecutePrivileged(frames.method)) {
      const caller = objects.handle(frames.referenceInLocal(PrivilegedLocal.caller));
      if (!caller.isNull) noteDomain(caller);
      return { domains, privilegedContext: objects.handle(frames.referenceInLocal(PrivilegedLocal.context)) };
    }
    if (!frames.method.holder.loader.isBootstrap) noteDomain(frames.method.holder.mirror);
  }
  return { domains, privilegedContext: null };
}

function isExecutePrivileged({ name, holder }: Method): boolean {
  return name === "executePrivileged" && holder.name === "java/security/AccessController";
}
