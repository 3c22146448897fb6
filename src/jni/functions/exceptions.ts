import { callVirtual } from "../../classes/calls.js";
import { isJavaException } from "../../classes/objects/exceptions.js";
import { construct } from "../../classes/static-calls.js";
import { describeMethod } from "../../classes/method.js";
import { javaLang } from "../../control/java-error.js";
import { jboolean, jclass, jniFunction, type JniFunctions, jobject, nothing, status, text } from "../types.js";

export function exceptionFunctions(): JniFunctions {
  return {
    Throw: jniFunction(status, [jobject], (env, throwable) => void (env.frame.exception = throwable.target)),

    ThrowNew: jniFunction(status, [jclass, text], function* (env, type, message) {
      const [descriptor, ...args] = message === null ? ["()V"] : ["(Ljava/lang/String;)V", message];
      if (!type.declaredMethod("<init>", descriptor)) {
        const missing = describeMethod(null, "<init>", descriptor);
        throw javaLang("NoSuchMethodError", `${type.externalName}: method '${missing}' not found`);
      }
      const throwable = yield* construct(type, descriptor, ...args);
      env.frame.exception = throwable.address;
    }),

    ExceptionOccurred: jniFunction(jobject, [], (env) => env.objects.handle(env.frame.exception)),
    ExceptionCheck: jniFunction(jboolean, [], (env) => env.frame.exception !== 0),
    ExceptionClear: jniFunction(nothing, [], (env) => void (env.frame.exception = 0)),

    /** It also clears the exception. */
    ExceptionDescribe: jniFunction(nothing, [], function* ({ frame, objects, vm }) {
      const throwable = objects.handle(frame.exception);
      if (throwable.isNull) return;
      frame.exception = 0;
      const thread = objects.handle(vm.scheduler.current.object);
      vm.host.print(2, `Exception in thread "${thread.getObject("name").text}" `);
      try {
        yield* callVirtual(throwable, "printStackTrace()V");
      } catch (error) {
        if (!isJavaException(error)) throw error;
      }
    }),

    FatalError: jniFunction(nothing, [text], (env, message) => env.abort(message ?? "")),
  };
}
