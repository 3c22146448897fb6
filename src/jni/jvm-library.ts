// What libraries take from HotSpot's `libjvm.so`.
import type { CValue } from "../host/foreign-code.js";
import { bytesOf, pointerBytes } from "./c-memory.js";
import type { JniEnv } from "./jni-env.js";

const JNI_OK = 0;
const JNI_ERR = -1;
const JNI_EEXIST = -5;

export function provideJvmLibrary(env: JniEnv): void {
  const { code, tables } = env;
  const define = (body: (...args: CValue[]) => number) =>
    env.define(
      { result: "int32", parameters: ["pointer", "int32", "pointer"] },
      body,
      {
        *serve(args) {
          return body(...args);
        },
        greet: (_, args) => body(...args),
      },
      JNI_ERR,
    );
  code.provide("libjvm.so", "SUNWprivate_1.1", {
    JNI_GetCreatedJavaVMs: define((vms, room, count) => {
      if (room > 0) code.write(Number(vms), pointerBytes([tables.vm]));
      if (count !== 0) code.write(Number(count), bytesOf(Int32Array.of(1)));
      return JNI_OK;
    }),
    JNI_CreateJavaVM: define(() => JNI_EEXIST),
    JNI_GetDefaultJavaVMInitArgs: define(() => JNI_OK),
  });
}
