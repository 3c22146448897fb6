import { JavaError } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { type ErrorCode, HostError } from "../../host/host-error.js";
import type { NativeEnv } from "../env.js";
import type { NativeClass } from "../native-method.js";

/** Gives the exception for a failure of the host, or a routine that makes and throws it. */
type Translation = (error: HostError, env: NativeEnv) => JavaError | Routine<never>;

function isRoutine(result: unknown): result is Routine<unknown> {
  return typeof result === "object" && result !== null && Symbol.iterator in result;
}

/** For natives that call the host: a `HostError` that escapes becomes a Java exception, and their time is counted. */
export function reporting(translate: Translation, { className, methods }: NativeClass): NativeClass {
  function fail(error: unknown, env: NativeEnv): Routine<never> {
    if (!(error instanceof HostError)) throw error;
    const outcome = translate(error, env);
    if (outcome instanceof JavaError) throw outcome;
    return outcome;
  }
  function* guard(routine: Routine<unknown>, env: NativeEnv): Routine<unknown> {
    try {
      return yield* routine;
    } catch (error) {
      return yield* fail(error, env);
    }
  }
  const guarded: Record<string, NativeClass["methods"][string]> = {};
  for (const [key, method] of Object.entries(methods)) {
    guarded[key] = (env, ...args) => {
      env.scheduler.slices.endIfOverdue();
      try {
        const result = method(env, ...args);
        return isRoutine(result) ? guard(result, env) : result;
      } catch (error) {
        return fail(error, env);
      }
    };
  }
  return { className, methods: guarded };
}

export function ioException({ message }: { message: string }): JavaError {
  return new JavaError("java/io/IOException", message);
}

const SOCKET_EXCEPTIONS: Partial<Record<ErrorCode, string>> = {
  EPROTO: "ProtocolException",
  ECONNREFUSED: "ConnectException",
  ETIMEDOUT: "ConnectException",
  ENOTCONN: "ConnectException",
  EHOSTUNREACH: "NoRouteToHostException",
  EADDRINUSE: "BindException",
  EADDRNOTAVAIL: "BindException",
  EACCES: "BindException",
};

export function socketException({ code, message }: HostError): JavaError {
  return new JavaError(`java/net/${SOCKET_EXCEPTIONS[code] ?? "SocketException"}`, message);
}

/** For the native methods that answer with `errno`, or 0, and do not throw. */
export function errnoOf(action: () => void): number {
  try {
    action();
    return 0;
  } catch (error) {
    if (error instanceof HostError) return error.errno;
    throw error;
  }
}
