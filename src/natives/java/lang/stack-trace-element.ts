import { initialize } from "../../../classes/initialization.js";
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
    describeFrame(env, element, { method: methodOfFrameInfo(info), bci: info.getInt("bci") }),
});

function describeBacktrace(env: NativeEnv, elements: Handle, backtrace: Handle, depth: number): void {
  if (elements.length !== depth) throw javaLang("IndexOutOfBoundsException");
  if (backtrace.isNull) return;
  readBacktrace(env.area, backtrace).frames.forEach((frame, i) => describeFrame(env, elements.getElement(i), frame));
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
    describeFrame(env, element, frame);
    trace.setElement(index, element);
    objects.releaseHandles(mark);
  });
  return trace;
}

export function lineNumberOf({ method, bci }: BacktraceFrame): number {
  return method.isNative ? NATIVE_LINE_NUMBER : lineNumberAt(method.holder.file, method.code, bci);
}

function describeFrame({ area, objects }: NativeEnv, element: Handle, frame: BacktraceFrame): void {
  const { holder, name } = frame.method;
  const mark = objects.handles.length;
  const setText = (field: string, text: string | null): void =>
    element.setObject(field, text === null ? null : objects.intern(text));
  element.setObject("declaringClassObject", holder.mirror);
  if (!holder.loader.isBootstrap)
    element.setObject("classLoaderName", area.loaderObject(holder.loader).getObject("name"));
  setText("moduleName", holder.module.name);
  setText("moduleVersion", holder.module.version);
  setText("declaringClass", holder.externalName);
  setText("methodName", name);
  setText("fileName", sourceFile(holder.file));
  element.setInt("lineNumber", lineNumberOf(frame));
  objects.releaseHandles(mark);
}
