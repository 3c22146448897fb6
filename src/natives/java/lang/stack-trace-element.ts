import type { Field } from "../../../classes/field.js";
import { initialize } from "../../../classes/initialization.js";
import type { Method } from "../../../classes/method.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { lineNumberAt, sourceFile } from "../../../classfile/attributes.js";
import { javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { type BacktraceFrame, readBacktrace } from "../../../threads/backtrace.js";
import { methodOfFrameInfo } from "./stack-frame-info.js";

const STACK_TRACE_ELEMENT = "java/lang/StackTraceElement";
const NATIVE_LINE_NUMBER = -2;

export const stackTraceElementNatives = nativesOf(STACK_TRACE_ELEMENT, {
  "static initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V": (env, elements, throwable) =>
    describeBacktrace(env, elements, throwable.getObject("backtrace"), throwable.getInt("depth")),
  "static initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V": describeBacktrace,

  "static initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V": (env, element, info) =>
    env.state(ElementWriter).describe(element, { method: methodOfFrameInfo(info), bci: info.getInt("bci") }),
});

function describeBacktrace(env: NativeEnv, elements: Handle, backtrace: Handle, depth: number): void {
  if (elements.length !== depth) throw javaLang("IndexOutOfBoundsException");
  if (backtrace.isNull) return;
  const writer = env.state(ElementWriter);
  readBacktrace(env.area, backtrace).frames.forEach((frame, i) => writer.describe(elements.getElement(i), frame));
}

/** It may run Java code, so it must come before the stacks are read. */
export function prepareStackTraces({ area }: NativeEnv): Routine {
  return initialize(area.bootClass(STACK_TRACE_ELEMENT));
}

/** A new `StackTraceElement[]`, once `prepareStackTraces` has run. */
export function newStackTrace(env: NativeEnv, frames: readonly BacktraceFrame[]): Handle {
  const { area, objects } = env;
  const type = area.bootClass(STACK_TRACE_ELEMENT);
  const trace = objects.newArray(area.arrayOf(type), frames.length);
  frames.forEach((frame, index) => {
    const mark = objects.handles.length;
    const element = objects.newInstance(type);
    env.state(ElementWriter).describe(element, frame);
    trace.setElement(index, element);
    objects.releaseHandles(mark);
  });
  return trace;
}

export function lineNumberOf({ method, bci }: BacktraceFrame): number {
  return method.isNative ? NATIVE_LINE_NUMBER : lineNumberAt(method.file, method.code, bci);
}

const TEXT_FIELDS = ["moduleName", "moduleVersion", "declaringClass", "methodName", "fileName"];

/** Fills in elements. A logger asks for the same few methods again and again, so their texts are kept. */
class ElementWriter {
  /** In the order of `TEXT_FIELDS`. */
  private readonly texts = new WeakMap<Method, readonly (string | null)[]>();
  private readonly textFields: readonly Field[];
  private readonly classField: Field;
  private readonly lineField: Field;

  constructor(private readonly env: NativeEnv) {
    const type = env.area.bootClass(STACK_TRACE_ELEMENT);
    this.textFields = TEXT_FIELDS.map((name) => type.field(name));
    this.classField = type.field("declaringClassObject");
    this.lineField = type.field("lineNumber");
  }

  describe(element: Handle, frame: BacktraceFrame): void {
    const { area, objects } = this.env;
    const { holder } = frame.method;
    const mark = objects.handles.length;
    element.setObject(this.classField, holder.mirror);
    if (!holder.loader.isBootstrap)
      element.setObject("classLoaderName", area.loaderObject(holder.loader).getObject("name"));
    const texts = this.textsOf(frame.method);
    for (let index = 0; index < texts.length; index++) {
      const text = texts[index];
      if (text !== null) element.setObject(this.textFields[index], objects.intern(text));
    }
    element.setInt(this.lineField, lineNumberOf(frame));
    objects.releaseHandles(mark);
  }

  private textsOf(method: Method): readonly (string | null)[] {
    let texts = method.version ? undefined : this.texts.get(method);
    if (!texts) {
      const { module, externalName } = method.holder;
      this.texts.set(
        method,
        (texts = [module.name, module.version, externalName, method.name, sourceFile(method.file)]),
      );
    }
    return texts;
  }
}
